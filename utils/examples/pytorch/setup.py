"""Builds the operators ahead of time, as a package's setup.py would."""

# mypy: disable-error-code="import-not-found,import-untyped"
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(
    name="operators",
    py_modules=[],
    ext_modules=[CUDAExtension("operators", ["operators.cu"])],
    cmdclass={"build_ext": BuildExtension},
)

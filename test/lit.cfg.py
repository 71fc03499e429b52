"""The lit suite. docs/testing.md lists its substitutions and features."""

import ctypes
import glob
import importlib.util
import os
import shutil
import sys

import lit.formats

config.name = "jitspec"
config.suffixes = [".cu", ".ll", ".test", ".c"]
config.excludes = ["Inputs"]
config.test_source_root = f"{config.source_root}/test"
config.test_exec_root = f"{config.build_root}/test"

# Each test starts with an empty cache of its own, and never sees the user's.
config.test_format = lit.formats.ShTest(
    execute_external=True,
    preamble_commands=["rm -rf %t.cache", "export JITSPEC_CACHE_DIR=%t.cache"],
)
config.environment["HOME"] = f"{config.test_exec_root}/home"
config.environment["CUDA_PATH"] = config.cuda_root

path = os.pathsep.join(
    [
        f"{config.build_root}/bin",
        config.llvm_tools,
        f"{config.llvm_tools}/../libexec/llvm",  # conda-forge's FileCheck.
        f"{config.cuda_root}/bin",
        f"{config.build_root}/venv/bin",
        config.environment["PATH"],
    ]
)
for name in ("CUDA_VISIBLE_DEVICES", "LD_LIBRARY_PATH"):
    if name in os.environ:
        config.environment[name] = os.environ[name]
config.environment["PATH"] = path

plugin = f"{config.build_root}/lib/jitspec/JitSpecPlugin.so"
stock_clang = f"{config.llvm_tools}/clang++"
programs = f"{config.test_exec_root}/gpu/programs"
check = f"{sys.executable} {config.test_source_root}/gpu/Inputs/check.py"
narrow = lit_config.params.get("only", "")
config.substitutions += [
    ("%check", f"{check} --programs {programs} --narrow '{narrow}'"),
    ("%programs", programs),
    ("%double", f"env LD_LIBRARY_PATH={config.test_exec_root}/double/lib"),
    ("%jitspec-cxx", "clang++ -fjit-specialize"),
    (
        "%stock-cuda",
        f"{stock_clang} --cuda-path={config.cuda_root} -Wno-unknown-cuda-version",
    ),
    ("%stock-clang", stock_clang),
    ("%opt", f"opt -load-pass-plugin={plugin}"),
    ("%plugin", plugin),
    ("%worker", f"{config.build_root}/libexec/jitspec/jitspec-worker"),
    ("%cuda", config.cuda_root),
    ("%build", config.build_root),
    ("%root", config.source_root),
    ("%python", sys.executable),
]


def gpu_arch():
    """Returns the arch of the first GPU, or None."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    device, major, minor = (ctypes.c_int() for _ in range(3))
    if driver.cuInit(0) or driver.cuDeviceGet(ctypes.byref(device), 0):
        return None
    for number, attribute in ((major, 75), (minor, 76)):  # The compute capability.
        driver.cuDeviceGetAttribute(ctypes.byref(number), attribute, device)
    return f"sm_{major.value}{minor.value}"


if arch := gpu_arch():
    config.available_features |= {"gpu", arch}
# The programs that need sm_90 are not built for an older GPU.
if os.path.exists(f"{programs}/native/kernel-attributes"):
    config.available_features.add("gpu-clusters")
if os.path.exists(f"{config.build_root}/bin/jitspec-cuda"):  # A bundle has none.
    config.available_features.add("jitspec-cuda")
for tool in ("nvcc", "cuobjdump", "compute-sanitizer", "redis-server", "ccache"):
    if shutil.which(tool, path=path):
        config.available_features.add(tool)
if glob.glob(f"{config.build_root}/venv/lib/*/site-packages/matplotlib"):
    config.available_features.add("matplotlib")
if os.path.exists(f"{config.build_root}/toolkits/13.5"):  # The last to be installed.
    config.available_features.add("toolkits")
# PyTorch is optional, and is looked for in the Python that runs lit.
if importlib.util.find_spec("torch"):
    config.available_features.add("torch")
if os.geteuid() != 0:
    config.available_features.add("non-root")
if os.path.isdir(f"{config.llvm_tools}/../conda-meta"):
    config.available_features.add("conda")

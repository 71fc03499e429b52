"""Stands in for what CMake configures, wherever the bundle is unpacked."""

import os
from pathlib import Path

config.source_root = str(Path(__file__).resolve().parents[2])
config.build_root = f"{config.source_root}/build"
config.llvm_tools = f"{config.build_root}/bin"
config.cuda_root = os.environ["CUDA_PATH"]

lit_config.load_config(config, f"{config.source_root}/test/lit.cfg.py")
if "gpu" not in config.available_features:
    lit_config.fatal("found no GPU")

"""Where things are. A packed bundle has the layout of the source tree."""

import os
import re
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
SOURCES = ROOT / "utils/benchmark"
OUTPUT = BUILD / "bench"


class BenchError(Exception):
    """Ends the command with one message."""


def configured(name: str) -> str:
    """Returns a value from CMake's cache."""
    cache = BUILD / "CMakeCache.txt"
    text = cache.read_text() if cache.exists() else ""
    if found := re.search(rf"^{name}:\w+=(.*)$", text, re.MULTILINE):
        return found[1]
    raise BenchError(f"{cache} does not define {name}; run utils/setup")


def toolkit() -> Path:
    """Returns the configured toolkit or, in a bundle, the host's."""
    if (BUILD / "CMakeCache.txt").exists():
        return Path(configured("JITSPEC_CUDA_ROOT"))
    if "CUDA_PATH" in os.environ:
        return Path(os.environ["CUDA_PATH"])
    if ptxas := shutil.which("ptxas"):
        return Path(ptxas).resolve().parents[1]
    raise BenchError("found no CUDA toolkit; set CUDA_PATH")


def stock_clang() -> Path:
    return Path(configured("JITSPEC_STOCK_CLANG"))

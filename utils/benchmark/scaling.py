"""How time and memory grow with the number of kernels in one module."""

import os
import subprocess
import tempfile
from collections.abc import Iterator

from .report import line
from .tree import BUILD, SOURCES, BenchError, stock_clang, toolkit

SIZES = [1000, 10000]
# Steps that take less than this many seconds are repeated, and the best is kept.
SHORT = 2


def steps(kernels: int) -> dict[str, list[str]]:
    source = [f"{SOURCES}/probes/ManyKernels.cu", f"-DKERNELS={kernels}"]
    source += ["-O3", "-w", "--offload-arch=sm_80", f"--cuda-path={toolkit()}"]
    jitspec = f"{BUILD}/bin/jitspec"
    fits, unfit = ["env", "DOUBLE_GPUS=80"], ["env", "DOUBLE_GPUS=90"]
    one = ["--kernel=fill<7>", "--arch=sm_90", "-o", "one.cubin"]
    return {
        "build, stock clang": [str(stock_clang()), *source, "-c"],
        "build": [f"{BUILD}/bin/clang++", "-fjit-specialize", *source],
        "`inspect`": [jitspec, "inspect", "a.out"],
        "`compile` one kernel": [jitspec, "compile", "a.out", *one],
        "`warm`": [jitspec, "warm", "a.out", "--arch=sm_90", "--quiet"],
        "`cache verify`": [jitspec, "cache", "verify"],
        "`cache export`": [jitspec, "cache", "export", "-o", "bundle"],
        "launch each from the cache": [*unfit, "./a.out", str(kernels)],
        "launch each from SASS": [*fits, "./a.out", str(kernels)],
        "`report`": [jitspec, "report"],
    }


def usage(command: list[str], folder: str) -> tuple[float, float]:
    """Returns CPU seconds with its children's, and MB of the largest process."""
    settings = {
        "JITSPEC_CACHE_DIR": f"{folder}/cache",
        "LD_LIBRARY_PATH": f"{BUILD}/test/double/lib",
        "DOUBLE_QUIET": "1",
        "DOUBLE_TIMES": "fill 5",  # Too short to earn a variant.
    }
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | settings, stdout=subprocess.DEVNULL
    ) as process:
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise BenchError(f"{' '.join(command)} failed")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def measure(kernels: int) -> dict[str, tuple[float, float]]:
    results = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for title, command in steps(kernels).items():
            best = usage(command, folder)
            if best[0] < SHORT:
                best = min(best, *(usage(command, folder) for _ in range(2)))
            results[title] = best
    return results


def table() -> Iterator[str]:
    few, many = map(measure, SIZES)
    heads = [f"{unit}, {size:,}" for unit in ("CPU s", "MB") for size in SIZES]
    yield line(["step", *heads])
    yield line(["---", *["---:"] * len(heads)])
    for title in few:
        seconds, megabytes = zip(few[title], many[title], strict=True)
        cells = [f"{s:.3g}" for s in seconds] + [f"{m:.0f}" for m in megabytes]
        yield line([title, *cells])

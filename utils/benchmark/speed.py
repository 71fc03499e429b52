"""GPU time of each program in each build, side by side in one run."""

import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from .execute import CUPTI, Executable, Run, gpu_name
from .programs import Program
from .tree import BenchError

COLUMNS = ["stock", "nvcc", "nvrtc", "cold", "third", "tuned", "always"]


def measure_program(
    program: Program,
    folder: Path,
    columns: list[str],
    timeout: float,
    shared: dict[str, str],
) -> dict[str, Run]:
    def built(compiler: str, **settings: str) -> Executable:
        path = folder / program.binary / compiler
        return Executable(program, path, timeout, shared | settings)

    runs: dict[str, Run] = {}
    for compiler in ("stock", "nvcc"):
        if compiler in columns:
            runs[compiler] = built(compiler).time()
    if program.nvrtc and "nvrtc" in columns:
        runs["nvrtc"] = built("stock").time("--nvrtc")

    # A worker may still be writing to the cache when it is removed.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        if "always" in columns:
            forced = {"JITSPEC_CACHE_DIR": f"{cache}/a", "JITSPEC_POLICY": "always"}
            runs["always"] = built("jitspec", **forced).time()
        ours = built("jitspec", JITSPEC_CACHE_DIR=f"{cache}/b")
        if "cold" in columns or "third" in columns:
            runs["cold"] = ours.time()
        if "third" in columns:
            ours.time()
            runs["third"] = ours.time()
        if "tuned" in columns:
            tuning = ours.tune(**CUPTI)
            runs["tuned"] = ours.time()
            progress = re.findall(r"^jitspec: run .*\n", tuning.log, re.MULTILINE)
            runs["tuned"].log += "".join(progress) + ours.report("--detail")
    return runs


def measure(
    programs: list[Program], folder: Path, columns: list[str], timeout: float, jobs: int
) -> dict[str, Any]:
    results: dict[str, Any] = {"gpu": gpu_name(), "programs": {}, "failures": {}}
    results["jobs"] = jobs
    shared = {"JITSPEC_LOG": "info"}
    if jobs > 1:
        shared["GPU_TURNS_FILE"] = str(folder / "programs.toml")
    pool = ThreadPoolExecutor(jobs)
    futures = [
        pool.submit(measure_program, program, folder, columns, timeout, shared)
        for program in programs
    ]
    for program, future in zip(programs, futures, strict=True):
        try:
            runs = future.result()
        except BenchError as error:
            results["failures"][program.name] = str(error)
            print(f"bench: error: {error}", file=sys.stderr)
            continue
        results["programs"][program.name] = {
            column: {
                "gpu_ms": run.gpu_ms,
                "wall_s": run.wall_s,
                "kernels": run.kernels,
                "log": run.log,
            }
            for column, run in runs.items()
        }
        times = (f"{c} {r.gpu_ms:.1f} ms in {r.wall_s:.2f} s" for c, r in runs.items())
        print(f"{program.name}: {', '.join(times)}", file=sys.stderr)
    return results

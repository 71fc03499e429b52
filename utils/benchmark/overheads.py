"""What jitspec costs at run time. Each figure is the median of several runs."""

import re
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from .execute import Executable
from .programs import Program
from .tree import BUILD, BenchError

# What was measured, then the figure of the stock build and ours.
Row = tuple[str, float, float]
Figures = dict[str, float]


def samples(
    probe: Executable, count: int, *extra: str, cold: bool = False, **settings: str
) -> Iterator[Figures]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as caches:
        for index in range(count + (not cold)):
            cache = f"{caches}/{index * cold}"
            settings |= {"JITSPEC_CACHE_DIR": cache, "CUDA_CACHE_PATH": f"{cache}.nv"}
            run = probe.run(*extra, **settings)
            if cold or index:
                lines = re.findall(r"^(\w+) ([\d.]+)$", run.output, re.M)
                yield {name: float(value) for name, value in lines}


def median_of(runs: Sequence[Figures]) -> Figures:
    return {name: statistics.median(run[name] for run in runs) for name in runs[0]}


def medians(
    probe: Executable, count: int, *extra: str, cold: bool = False, **settings: str
) -> Figures:
    return median_of(list(samples(probe, count, *extra, cold=cold, **settings)))


def in_turns(
    stock: Executable,
    ours: Executable,
    count: int,
    *extra: str,
    cold: bool = False,
    **settings: str,
) -> tuple[Figures, Figures]:
    """Alternates the two builds, so that a host's drift falls on both alike."""
    both = (samples(p, count, *extra, cold=cold, **settings) for p in (stock, ours))
    base, got = zip(*zip(*both, strict=True), strict=True)
    return median_of(base), median_of(got)


def launch(stock: Executable, ours: Executable) -> Iterator[Row]:
    double = {
        "LD_LIBRARY_PATH": f"{BUILD}/test/double/lib:{BUILD}/lib",
        "DOUBLE_QUIET": "1",
        "DOUBLE_TIMES": "loaded 500",  # So that a variant wins.
    }
    for threads in ("1", "8"):
        base = medians(stock, 3, threads, cold=True, **double)
        for policy in ("mismatch", "adaptive"):
            got = medians(ours, 3, threads, cold=True, JITSPEC_POLICY=policy, **double)
            title = f"steady launch, `{policy}`, {threads} thread(s)"
            yield f"{title}: ns", base["launch_ns"], got["launch_ns"]
            if threads == "1":
                yield f"{title}: CUDA calls", base["cuda_calls"], got["cuda_calls"]


def cold_run(stock: Executable, ours: Executable) -> Iterator[Row]:
    # Other recipes gain even here, which would hide what is lost.
    base, got = in_turns(stock, ours, 5, cold=True, JITSPEC_RECIPE="early")
    yield "cold run that cannot gain, SASS fitting: ms", base["wall_ms"], got["wall_ms"]


def unused_kernels(stock: Executable, ours: Executable) -> Iterator[Row]:
    base, got = in_turns(stock, ours, 31)
    title = "5,000 unused kernels"
    yield f"{title}: ms before `main`", base["before_main_ms"], got["before_main_ms"]
    yield f"{title}: MB at `main`", base["resident_mb"], got["resident_mb"]
    base, got = in_turns(stock, ours, 15, "run")
    yield f"{title}: ms of a launch", base["first_result_ms"], got["first_result_ms"]
    yield f"{title}: MB after it", base["resident_mb"], got["resident_mb"]


def first_launch(stock: Executable, ours: Executable) -> Iterator[Row]:
    for state, count in (("cold", 3), ("warm", 9)):
        base, got = in_turns(stock, ours, count, cold=state == "cold")
        title = f"one-line kernel, no fitting SASS, {state}: ms to the result"
        yield title, base["first_result_ms"], got["first_result_ms"]


def cub_kernels(stock: Executable, ours: Executable) -> Iterator[Row]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        log = ours.run(JITSPEC_CACHE_DIR=cache, JITSPEC_LOG="info").log
    if len(re.findall(r"^jitspec: compiled .*blockKernel", log, re.M)) != 1:
        raise BenchError(f"not exactly one CUB kernel was compiled:\n{log}")
    base, got = medians(stock, 1, cold=True), medians(ours, 3, cold=True)
    title = "1 of 500 CUB kernels, no fitting SASS, cold: ms to the result"
    yield title, base["first_result_ms"], got["first_result_ms"]


PROBES = {
    "launch": launch,
    "cold-run": cold_run,
    "unused-kernels": unused_kernels,
    "first-launch": first_launch,
    "cub-kernels": cub_kernels,
}


def measure(probes: list[Program], folder: Path, timeout: float) -> Iterator[Row]:
    for probe in probes:
        stock, ours = (
            Executable(probe, folder / probe.binary / compiler, timeout)
            for compiler in ("stock", "jitspec")
        )
        yield from PROBES[probe.name](stock, ours)

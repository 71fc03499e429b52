"""Wall time of each program's GPU phase, as its own clock gives it.

Nothing is attached to the program. Each round runs every column once, so that a
host's drift falls on all alike, and every other round runs backwards.
"""

import json
import re
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .execute import Executable, gpu_name
from .programs import Program
from .report import line
from .tree import BenchError

# Each column's title, and the column whose time it is compared with.
COLUMNS = {
    "nvcc": ("nvcc", "off"),
    "first": ("first run", "off"),
    "second": ("second run", "off"),
    "tuned": ("tuned", "off"),
    "frozen": ("frozen", "off"),
    "resized": ("new size", "resized-off"),
    "long": ("long first run", "long-off"),
}
# A smaller gain when tuned is not worth a long run.
SMALLEST_GAIN = 1.03

Samples = dict[str, list[float]]


@dataclass
class Limits:
    """In seconds."""

    run: float
    search: int


class Runner:
    """The runs of one program, and the caches that they leave."""

    def __init__(self, program: Program, folder: Path, limits: Limits, scratch: Path):
        self.program, self.folder, self.limits = program, folder, limits
        self.scratch = scratch
        self.seconds: Samples = {}
        self.reported: Samples = {}
        self.reports: dict[str, str] = {}

    def build(self, column: str, cache: str) -> Executable:
        program = self.program
        if column.startswith("resized"):
            program = replace(program, args=program.resized_args)
        elif column.startswith("long"):
            program = replace(program, args=program.long_args)
        policy = column.rpartition("-")[2]
        settings = {
            "JITSPEC_CACHE_DIR": str(self.scratch / cache),
            "JITSPEC_POLICY": policy if policy in ("off", "frozen") else "adaptive",
        }
        compiler = "nvcc" if column == "nvcc" else "jitspec"
        path = self.folder / program.binary / compiler
        return Executable(program, path, self.limits.run, settings)

    def run(self, column: str, turn: int) -> None:
        cache = f"{'first' if column == 'second' else column}-{turn}"
        if column in ("tuned", "frozen", "resized"):
            if not (self.scratch / "tuned").exists():
                (self.scratch / "tuned").mkdir()
                self.build("tuned", "tuned").tune(self.limits.search)
            shutil.copytree(self.scratch / "tuned", self.scratch / cache)
        program = self.build(column, cache)
        done = program.run()
        seconds = done.wall_s
        if self.program.clock:
            times = re.findall(self.program.clock, done.output)
            if not times:
                raise BenchError(f"{self.program.name} printed no time")
            seconds = float(times[-1])
        self.seconds.setdefault(column, []).append(seconds)
        if column in COLUMNS and column not in ("nvcc", "frozen"):
            kernels = json.loads(program.report("--json"))
            net = kernels[0]["last_run"]["net_microseconds"] if kernels else 0
            self.reported.setdefault(column, []).append(net / 1e6)
            self.reports[column] = program.report("--detail")

    def rounds(self, groups: list[list[str]], count: int) -> None:
        for turn in range(count):
            for group in groups[:: -1 if turn % 2 else 1]:
                for column in group:
                    self.run(column, turn)

    def measure(self, columns: list[str], count: int) -> None:
        alone = ["nvcc", "tuned", "frozen"]
        groups = [[column] for column in alone if column in columns]
        groups.insert(len(groups) // 2, ["off"])
        if "second" in columns:
            groups.append(["first", "second"])
        elif "first" in columns:
            groups.append(["first"])
        if "resized" in columns and self.program.resized_args:
            groups += [["resized"], ["resized-off"]]
        self.rounds(groups, count)
        gains = "tuned" not in columns or (
            speed_up(self.seconds, "tuned") >= SMALLEST_GAIN
        )
        if "long" in columns and self.program.long_args and gains:
            self.rounds([["long-off"], ["long"]], count)


def measure(
    programs: list[Program],
    folder: Path,
    columns: list[str],
    limits: Limits,
    rounds: int,
) -> dict[str, Any]:
    results: dict[str, Any] = {"gpu": gpu_name(), "programs": {}, "failures": {}}
    for program in programs:
        # A worker may still be writing to a cache when it is removed.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            runner = Runner(program, folder, limits, Path(scratch))
            try:
                runner.measure(columns, rounds)
            except BenchError as error:
                results["failures"][program.name] = str(error)
                print(f"bench: error: {error}", file=sys.stderr)
                continue
        results["programs"][program.name] = {
            "seconds": runner.seconds,
            "reported": runner.reported,
            "reports": runner.reports,
        }
        times = (f"{c} {statistics.median(s):.3f}" for c, s in runner.seconds.items())
        print(f"{program.name}: {', '.join(times)} s", file=sys.stderr)
    return results


def speed_up(seconds: Samples, column: str) -> float:
    base = seconds[COLUMNS[column][1]]
    return statistics.median(base) / statistics.median(seconds[column])


def spread(samples: list[float]) -> float:
    return (max(samples) - min(samples)) / 2 / statistics.median(samples)


def speed_cell(seconds: Samples, column: str) -> str:
    gain = speed_up(seconds, column)
    return f"{gain:.3f} ±{gain * spread(seconds[column]):.3f}"


def gain_cell(program: dict[str, Any], column: str) -> str:
    seconds = program["seconds"]
    measured = statistics.median(seconds[COLUMNS[column][1]])
    measured -= statistics.median(seconds[column])
    reported = statistics.median(program["reported"][column])
    return f"{reported * 1000:.0f} / {measured * 1000:.0f}"


def tables(results: dict[str, Any]) -> Iterator[str]:
    programs = results["programs"]

    def present(key: str) -> list[str]:
        return [c for c in COLUMNS if any(c in p[key] for p in programs.values())]

    columns = present("seconds")
    yield f"Wall time as a speed-up over the policy `off`, on {results['gpu']}."
    yield "Each figure is a median, with half the range of its runs.\n"
    yield line(["program", "off, s", *(COLUMNS[c][0] for c in columns)])
    yield line(["---", *["---:"] * (len(columns) + 1)])
    for name, program in programs.items():
        seconds = program["seconds"]
        off = statistics.median(seconds["off"])
        cells = (speed_cell(seconds, c) if c in seconds else "" for c in columns)
        yield line([name, f"{off:.3f} ±{off * spread(seconds['off']):.3f}", *cells])

    if columns := present("reported"):
        yield "\nThe net gain in ms, as `jitspec report` gives it / as measured.\n"
        yield line(["program", *(COLUMNS[c][0] for c in columns)])
        yield line(["---", *["---:"] * len(columns)])
        for name, p in programs.items():
            cells = (gain_cell(p, c) if c in p["reported"] else "" for c in columns)
            yield line([name, *cells])
    for name in results["failures"]:
        yield f"\n{name} failed and is left out."

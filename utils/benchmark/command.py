"""Measures jitspec against stock clang, nvcc and NVRTC.

With no subcommand: build, then wall, then speed. A suite is a folder with a
programs.toml; results go to build/bench/<name of the folder>.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from . import build, cost, overheads, programs, replacing, report, scaling, speed, wall
from .tree import BUILD, OUTPUT, ROOT, SOURCES, BenchError

RESULTS_VERSION = 1
# With the compilers that can build each.
OWN_SUITES = {
    "applications": ["nvcc", "jitspec"],
    "workloads": build.COMPILERS,
    "probes": ["stock", "jitspec"],
    "replacing": ["jitspec"],
}
STEPS = {
    "build": "build the suite with each compiler; needs no GPU",
    "wall": "measure the wall time of what was built; by default `applications`",
    "speed": "measure its kernels' time, then report; by default `workloads`",
    "report": "write the table and the chart of the last `speed`",
    "overheads": "measure launches, start-up and first results; build `probes` first",
    "replacing": "compare ways to supply a function; build `replacing` first",
    "cost": "measure build time and fatbinary size; needs no GPU",
    "scaling": "compare modules of 1,000 and 10,000 kernels; needs no GPU",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="utils/bench",
        description=__doc__,
        epilog="\n".join(f"{name:10} {text}" for name, text in STEPS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("step", nargs="?", choices=STEPS)
    add("--suite", help=f"{', '.join(OWN_SUITES)} or a folder")
    add("--filter", default="", metavar="REGEX", help="only these programs")
    add("--arch", default="sm_90", help="the GPU to build for (default: sm_90)")
    add("--compilers", nargs="+", choices=build.COMPILERS, default=build.COMPILERS)
    add("--columns", nargs="+", choices=dict.fromkeys([*wall.COLUMNS, *speed.COLUMNS]))
    add("--rounds", type=int, default=3, help="how often `wall` runs each column")
    add("--timeout", type=float, default=60, help="seconds for one run")
    add("--tune-time", type=int, default=600, help="seconds for each search of `wall`")
    add("--jobs", type=int, default=os.cpu_count(), help="compilers to run at once")
    add("--at-once", type=int, default=1, help="programs that take turns on the GPU")
    add("--output", type=Path, help="instead of build/bench/<suite>")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    return options


def publish(lines: Iterable[str], path: Path) -> None:
    text = ""
    for line in lines:
        print(line, flush=True)
        text += line + "\n"
    path.write_text(text)


def build_tools() -> None:
    targets = ["jitspec-product", "jitspec-gpu-time", "jitspec-double"]
    for command in (
        [f"{ROOT}/utils/setup", "bench"],
        ["cmake", "--build", str(BUILD), "--target", *targets],
    ):
        if subprocess.run(command).returncode:
            raise BenchError("jitspec did not build")


def write_report(output: Path) -> None:
    try:
        results = json.loads((output / "results.json").read_text())
    except (OSError, ValueError) as error:
        raise BenchError(f"no results to report: {error}") from error
    if results.get("version") != RESULTS_VERSION:
        raise BenchError(f"{output}/results.json has an unknown version")
    publish(report.speed_table(results), output / "table.md")
    report.draw_chart(results, output / "chart.png")
    if results["failures"]:
        raise BenchError(f"failed: {', '.join(results['failures'])}")


def measure_wall(
    chosen: list[programs.Program], output: Path, options: argparse.Namespace
) -> None:
    columns = options.columns or list(wall.COLUMNS)
    limits = wall.Limits(options.timeout, options.tune_time)
    results = wall.measure(chosen, output, columns, limits, options.rounds)
    results["version"] = RESULTS_VERSION
    (output / "wall.json").write_text(json.dumps(results, indent=1))
    publish(wall.tables(results), output / "wall.md")
    if results["failures"]:
        raise BenchError(f"failed: {', '.join(results['failures'])}")


def run(step: str, name: str, options: argparse.Namespace) -> None:
    if step == "scaling":
        build_tools()
        OUTPUT.mkdir(exist_ok=True)
        publish(scaling.table(), OUTPUT / "scaling.md")
        return
    name = {"overheads": "probes", "replacing": "replacing"}.get(step, name)
    suite = SOURCES / name if name in OWN_SUITES else Path(name).resolve()
    output = (options.output or OUTPUT / suite.name).resolve()
    # What is built can be measured where the sources are not.
    listed = suite if step in ("build", "cost") else output
    chosen = programs.load(listed, options.filter)

    if step == "build":
        usable = OWN_SUITES.get(name, build.COMPILERS)
        compilers = [c for c in options.compilers if c in usable]
        if "jitspec" in compilers:
            build_tools()
        build.build(suite, chosen, compilers, options.arch, output, options.jobs)
    elif step == "cost":
        build_tools()
        output.mkdir(parents=True, exist_ok=True)
        rows = cost.measure(chosen, suite, options.arch)
        publish(report.comparison_table(rows), output / "cost.md")
    elif step == "wall":
        measure_wall(chosen, output, options)
    elif step == "replacing":
        lines = replacing.table(chosen[0], output, options.timeout)
        publish(lines, output / "replacing.md")
    elif step == "overheads":
        rows = overheads.measure(chosen, output, options.timeout)
        publish(report.comparison_table(rows), output / "overheads.md")
    else:
        if step == "speed":
            columns = ["stock", *(options.columns or speed.COLUMNS[:-1])]
            results = speed.measure(
                chosen, output, columns, options.timeout, options.at_once
            )
            results["version"] = RESULTS_VERSION
            (output / "results.json").write_text(json.dumps(results, indent=1))
        write_report(output)


def plan(options: argparse.Namespace) -> list[tuple[str, str]]:
    """Returns the steps to take, each with its suite."""
    steps = [options.step] if options.step else ["build", "wall", "speed"]
    if options.suite:
        return [(step, options.suite) for step in steps]
    suites = {"build": ["applications", "workloads"], "wall": ["applications"]}
    # Two suites share neither their programs' names nor a folder.
    if (options.filter or options.output) and options.step != "wall":
        suites = {"wall": []}
    return [(s, suite) for s in steps for suite in suites.get(s, ["workloads"])]


def main() -> int:
    options = parse_arguments()
    try:
        for step, suite in plan(options):
            run(step, suite, options)
    except BenchError as error:
        print(f"bench: error: {error}", file=sys.stderr)
        return 1
    return 0

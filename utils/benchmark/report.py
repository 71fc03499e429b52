"""Turns measurements into Markdown tables and a chart."""

import importlib
import statistics
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .overheads import Row
from .speed import COLUMNS
from .tree import BUILD, BenchError

TITLES = {
    "nvcc": "nvcc",
    "nvrtc": "NVRTC by hand",
    "cold": "jitspec, cold",
    "third": "jitspec, third run",
    "tuned": "jitspec, tuned",
    "always": "jitspec, always",
}
MEAN = "geometric mean"


def line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def speed_ups(results: dict[str, Any]) -> dict[str, dict[str, float]]:
    """Returns, per column that all programs have, their gains over stock."""
    programs = results["programs"]
    columns = {}
    for column in COLUMNS[1:]:
        if programs and all(column in runs for runs in programs.values()):
            gains = {
                name: runs["stock"]["gpu_ms"] / runs[column]["gpu_ms"]
                for name, runs in programs.items()
            }
            columns[column] = gains | {MEAN: statistics.geometric_mean(gains.values())}
    return columns


def speed_table(results: dict[str, Any]) -> Iterator[str]:
    columns = speed_ups(results)
    yield f"GPU time as a speed-up over stock clang, on {results['gpu']}.\n"
    yield line(["program", "stock, ms", *(TITLES[column] for column in columns)])
    yield line(["---", *["---:"] * (len(columns) + 1)])
    for name, runs in [*results["programs"].items(), (MEAN, None)]:
        stock = f"{runs['stock']['gpu_ms']:.1f}" if runs else ""
        yield line([name, stock, *(f"{c[name]:.2f}" for c in columns.values())])
    if "cold" in columns and results["jobs"] == 1:
        stock_s, cold_s = (
            sum(runs[column]["wall_s"] for runs in results["programs"].values())
            for column in ("stock", "cold")
        )
        yield f"\nWall time in all: stock {stock_s:.2f} s, cold {cold_s:.2f} s."
    for name in results["failures"]:
        yield f"\n{name} failed and is left out."


def comparison_table(rows: Iterable[Row]) -> Iterator[str]:
    yield line(["measure", "stock", "jitspec"])
    yield line(["---", "---:", "---:"])
    for title, stock, ours in rows:
        yield line([title, f"{stock:.4g}", f"{ours:.4g}"])


def draw_chart(results: dict[str, Any], path: Path) -> None:
    # utils/setup installs it into a virtual environment of this same Python.
    sys.path += map(str, BUILD.glob("venv/lib/python*/site-packages"))
    try:
        figure = importlib.import_module("matplotlib.figure").Figure((10, 3.8))
    except ImportError as error:
        raise BenchError("the chart needs matplotlib; run utils/setup bench") from error

    columns = speed_ups(results)
    names = [*results["programs"], MEAN]
    figure.set_layout_engine("constrained")
    axes = figure.subplots()
    colours = ["#999999", "#e69f00", "#c6dbef", "#6baed6", "#08519c", "#009e73"]
    width = 0.8 / max(len(columns), 1)
    for index, (column, gains) in enumerate(columns.items()):
        places = [x - 0.4 + (index + 0.5) * width for x in range(len(names))]
        heights = [gains[name] for name in names]
        colour = colours[list(TITLES).index(column)]
        axes.bar(places, heights, width, label=TITLES[column], color=colour)
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set_xticks(range(len(names)), names, rotation=30, ha="right", parse_math=False)
    axes.set_ylabel("speed-up over stock clang")
    axes.set_title(results["gpu"], parse_math=False)
    figure.legend(frameon=False, loc="outside right upper")
    figure.savefig(path, dpi=100)

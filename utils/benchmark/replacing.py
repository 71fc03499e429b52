"""A replaced function beside the other ways to get run-time code into a kernel."""

from collections.abc import Iterator
from pathlib import Path

from .execute import Executable
from .overheads import medians
from .programs import Program
from .report import line
from .tree import ROOT

WAYS = {
    "tables": "table-driven original",
    "indirect": "indirect call",
    "static": "compiled statically",
    "nvrtc": "NVRTC on the whole kernel",
    "replaced": "`jitspec::replace`",
}


def table(program: Program, folder: Path, timeout: float) -> Iterator[str]:
    probe = Executable(program, folder / program.binary / "jitspec", timeout)
    example = str(ROOT / "utils/examples/simulator")
    yield line(["rate function", "ms a run", "ms to first result, cold", "warm"])
    yield line(["---", "---:", "---:", "---:"])
    for way, title in WAYS.items():
        # Without variants, which would speed up some ways and not others.
        cold, warm = (
            medians(probe, 1, example, way, cold=cold, JITSPEC_POLICY="mismatch")
            for cold in (True, False)
        )
        figures = warm["run_ms"], cold["first_result_ms"], warm["first_result_ms"]
        yield line([title, *(f"{figure:.4g}" for figure in figures)])

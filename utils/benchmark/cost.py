"""Build time and fatbinary size, against a stock build that carries PTX."""

import re
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .build import compiler
from .overheads import Row
from .programs import Program
from .tree import BenchError, stock_clang


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build_once(program: Program, suite: Path, name: str, arch: str) -> list[float]:
    tool = compiler(name, program, arch)
    command = [*tool.command, *program.sources, *tool.link_flags, *program.libraries]
    if name == "stock":
        command.append("--cuda-include-ptx=all")
    with tempfile.TemporaryDirectory() as folder:
        start = cpu_seconds()
        if subprocess.run([*command, "-o", f"{folder}/out"], cwd=suite).returncode:
            raise BenchError(f"{program.name} did not build")
        seconds = cpu_seconds() - start
        size = [str(stock_clang().with_name("llvm-size")), "-A", f"{folder}/out"]
        sections = subprocess.check_output(size, text=True)
    sizes = re.findall(r"^\.nv_fatbin +(\d+)", sections, re.MULTILINE)
    return [seconds, sum(map(int, sizes)) / 1024]


def measure(programs: list[Program], suite: Path, arch: str) -> Iterator[Row]:
    distinct = {program.binary: program for program in programs}.values()
    stock, ours = zip(
        *(
            [build_once(program, suite, name, arch) for name in ("stock", "jitspec")]
            for program in distinct
        ),
        strict=True,
    )
    for index, title in enumerate(["build: CPU seconds", "fatbinaries: KiB"]):
        yield title, sum(row[index] for row in stock), sum(row[index] for row in ours)

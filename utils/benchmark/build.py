"""Builds each program with each compiler, incrementally, through Ninja."""

import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from .programs import Program, load
from .tree import BUILD, BenchError, stock_clang, toolkit

COMPILERS = ["stock", "nvcc", "jitspec"]


@dataclass
class Compiler:
    command: list[str]
    link_flags: list[str]
    # A change in one of these files makes objects, or only programs, stale.
    compile_inputs: list[Path] = field(default_factory=list)
    link_inputs: list[Path] = field(default_factory=list)


def compiler(name: str, program: Program, arch: str) -> Compiler:
    cuda = toolkit()
    arch = program.arch or arch
    common = ["-std=c++17", "-O3", "-w", *program.flags]
    if name == "nvcc":
        command = [f"{cuda}/bin/nvcc", f"-arch={arch}", "--extended-lambda", *common]
        return Compiler(command, ["-cudart=shared"])
    common += [f"--offload-arch={arch}", f"--cuda-path={cuda}", *program.clang_flags]
    if name == "stock":
        command = [str(stock_clang()), *common, "-isystem", f"{cuda}/include/cccl"]
        return Compiler(command + program.stock_flags, [f"-L{cuda}/lib64", "-lcudart"])
    tools = ["bin/jitspec-linker-wrapper", "lib/jitspec/JitSpecPlugin.so"]
    return Compiler(
        [f"{BUILD}/bin/clang++", "-fjit-specialize", *common],
        [f"-L{cuda}/lib64"],
        compile_inputs=[BUILD / tool for tool in tools],
        link_inputs=[BUILD / "lib/libjitspec_hooks.a"],
    )


def paths(files: list[Path]) -> str:
    return " ".join(re.sub("[ $:]", r"$\g<0>", str(file)) for file in files)


def edge(output: Path, rule: str, inputs: list[Path], command: list[str]) -> str:
    line = shlex.join([*command, "-o", str(output)]).replace("$", "$$")
    return f"build {paths([output])}: {rule} {paths(inputs)}\n  line = {line}\n"


def edges(program: Program, tool: Compiler, suite: Path, output: Path) -> str:
    text = ""
    objects = []
    for index, name in enumerate(program.sources):
        objects.append(output.with_suffix(f".{index}.o"))
        command = [*tool.command, "-c", str(suite / name)]
        command += ["-MD", "-MF", f"{objects[-1]}.d"]
        inputs = [suite / name, *tool.compile_inputs]
        text += edge(objects[-1], "compile", inputs, command)
    command = [*tool.command, *map(str, objects)]
    command += [*tool.link_flags, *program.libraries]
    return text + edge(output, "link", objects + tool.link_inputs, command)


def build(
    suite: Path,
    chosen: list[Program],
    compilers: list[str],
    arch: str,
    output: Path,
    jobs: int,
) -> None:
    """Leaves output/PROGRAM/COMPILER, and all that a run needs to know."""
    # Flags may name folders relative to the suite.
    text = f"""suite = {shlex.quote(str(suite)).replace("$", "$$")}
rule compile
  command = cd $suite && $line
  description = $out
  depfile = $out.d
rule link
  command = cd $suite && $line
  description = $out
"""
    for name in COMPILERS:
        for program in load(suite):
            if program.binary == program.name:
                tool = compiler(name, program, arch)
                text += edges(program, tool, suite, output / program.name / name)
    output.mkdir(parents=True, exist_ok=True)
    (output / "build.ninja").write_text(text)
    shutil.copy(suite / "programs.toml", output)

    targets = [output / p.binary / name for p in chosen for name in compilers]
    command = ["ninja", "-C", str(output), f"-j{jobs}", "-k0", *map(str, targets)]
    if subprocess.run(command).returncode:
        raise BenchError(f"some programs of {suite} did not build")

"""A suite is a folder of self-checking programs, listed in its programs.toml.

Our own workloads and a user's outside programs are described the same way.
"""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from .tree import BenchError


@dataclass
class Program:
    name: str
    sources: list[str]
    flags: list[str] = field(default_factory=list)
    # Added for both clang builds, such as a header with what only nvcc declares.
    clang_flags: list[str] = field(default_factory=list)
    stock_flags: list[str] = field(default_factory=list)
    # By default, that of the GPU.
    arch: str = ""
    libraries: list[str] = field(default_factory=list)
    args: str = ""
    # For `wall`: a problem of another size, and a run of about five seconds.
    resized_args: str = ""
    long_args: str = ""
    # Its group gives the seconds of the GPU phase. By default the whole run counts.
    clock: str = ""
    # The output must match `expect` and must not match `reject`.
    expect: str = "PASS"
    reject: str = "FAIL"
    # Given --nvrtc, the stock build runs its kernel specialized by hand.
    nvrtc: bool = False
    # Programs that differ only in their arguments share the first one's build.
    binary: str = ""


def load(folder: Path, pattern: str = "") -> list[Program]:
    """Returns the programs of a suite whose names match `pattern`."""
    path = folder / "programs.toml"
    try:
        tables = tomllib.loads(path.read_text())
        shared = tables.pop("defaults", {})
        programs = [Program(name, **shared | row) for name, row in tables.items()]
        wanted = re.compile(pattern)
    except (OSError, tomllib.TOMLDecodeError, TypeError, re.error) as error:
        raise BenchError(f"cannot list the programs of {path}: {error}") from error

    binaries: dict[str, str] = {}
    for program in programs:
        recipe = [program.sources, program.flags, program.clang_flags, program.arch]
        recipe += [program.stock_flags, program.libraries]
        program.binary = binaries.setdefault(repr(recipe), program.name)
    if chosen := [program for program in programs if wanted.search(program.name)]:
        return chosen
    raise BenchError(f"no program of {path} matches '{pattern}'")

"""Asks LLVM's tools about ELF files."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def files_under(folder: Path) -> Iterator[Path]:
    """The programs and shared libraries, without the links to them."""
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                if file.read(4) == b"\x7fELF":
                    yield path


def needed(file: Path) -> list[str]:
    return re.findall(r"\(NEEDED\).*\[(.*)\]", output_of("llvm-readelf", "-d", file))


def symbols(file: Path, *options: str) -> dict[str, str]:
    """The dynamic symbols, each with its version if it has one."""
    names = output_of("llvm-nm", "--dynamic", "-j", *options, file).split()
    parts = (name.partition("@") for name in names)
    return {name: version.lstrip("@") for name, _, version in parts}


def oldest_glibc(file: Path) -> tuple[int, int]:
    """The first glibc that has all that the file takes from it."""
    versions = re.findall(r"GLIBC_(\d+)\.(\d+)", output_of("llvm-readelf", "-V", file))
    return max(((int(major), int(minor)) for major, minor in versions), default=(2, 0))

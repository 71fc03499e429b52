"""Makes an install need no library from outside it but glibc's."""

import os
import re
import subprocess
from pathlib import Path

import elf

GLIBC = (2, 28)
OF_GLIBC = re.compile(r"(lib(c|m|dl|rt|pthread)|ld-linux-x86-64)\.so\.\d+")
# These are loaded into users' programs, whose libraries they must not choose.
GUESTS = re.compile(r"lib(jitspec|omp)\.so")


def _foreign(file: Path) -> list[str]:
    return [name for name in elf.needed(file) if not OF_GLIBC.fullmatch(name)]


def gather(prefix: Path, tools: Path, folder: Path) -> list[Path]:
    """Copies what is needed from `tools` to `folder`, and returns the originals."""
    copied = []
    pending = [file for file in elf.files_under(prefix) if not GUESTS.match(file.name)]
    while pending:
        for name in _foreign(pending.pop()):
            if not (folder / name).exists():
                copied.append(tools / "lib" / name)
                subprocess.run(
                    ["llvm-strip", copied[-1], "-o", folder / name], check=True
                )
                pending.append(folder / name)
    return copied


def set_run_paths(prefix: Path, folder: Path) -> None:
    links = [path for path in prefix.rglob("*") if path.is_symlink()]
    for file in elf.files_under(prefix):
        # A wheel has a copy of the file in the place of each link to it.
        places = [file, *(link for link in links if link.samefile(file))]
        ways = {f"$ORIGIN/{os.path.relpath(folder, at.parent)}": 0 for at in places}
        # Unlike a RUNPATH, an RPATH wins over a cluster's LD_LIBRARY_PATH.
        edit = ["--force-rpath", "--set-rpath", ":".join(ways)]
        if GUESTS.match(file.name) or not _foreign(file):
            edit = ["--remove-rpath"]
        subprocess.run(["patchelf", *edit, file], check=True)


def check(prefix: Path) -> None:
    for file in elf.files_under(prefix):
        name = file.relative_to(prefix)
        if (glibc := elf.oldest_glibc(file)) > GLIBC:
            raise SystemExit(f"error: {name} needs glibc {glibc[0]}.{glibc[1]}")
        if GUESTS.match(file.name) and set(_foreign(file)) - {"libgcc_s.so.1"}:
            raise SystemExit(f"error: {name} needs {', '.join(_foreign(file))}")

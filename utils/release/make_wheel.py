"""Turns a tarball of jitspec into a wheel.

The files are the wheel's data, which pip puts into the environment's own bin/
and lib/. So no Python runs before the compiler, and CMake finds the package.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import libraries

METADATA = """\
Metadata-Version: 2.1
Name: jitspec
Version: {version}
Summary: JIT specialization of CUDA kernels
License: Apache-2.0 WITH LLVM-exception; others' are in share/doc/jitspec/licenses
"""
WHEEL = """\
Wheel-Version: 1.0
Generator: jitspec
Root-Is-Purelib: false
Tag: py3-none-{platform}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tarball", type=Path)
    parser.add_argument("folder", type=Path, help="where the wheel goes")
    arguments = parser.parse_args()

    arguments.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=arguments.folder) as scratch:
        if subprocess.run(["tar", "-xf", arguments.tarball, "-C", scratch]).returncode:
            raise SystemExit(f"error: cannot unpack {arguments.tarball}")
        tops = list(Path(scratch).iterdir())
        named = len(tops) == 1 and re.match(r"jitspec-([\d.]+)", tops[0].name)
        if not named:
            raise SystemExit(f"error: {arguments.tarball} is no tarball of jitspec")

        # One that CPack made needs the LLVM of the machine that built it.
        platform = "linux_x86_64"
        if (tops[0] / "lib/jitspec/llvm").is_dir():
            platform = "manylinux_{}_{}_x86_64".format(*libraries.GLIBC)

        wheel = Path(scratch, "wheel")
        # A wheel cannot hold symbolic links, so this follows them.
        shutil.copytree(tops[0], wheel / f"{named[0]}.data/data")
        info = wheel / f"{named[0]}.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(METADATA.format(version=named[1]))
        (info / "WHEEL").write_text(WHEEL.format(platform=platform))
        subprocess.run(
            [sys.executable, "-m", "wheel", "pack", "-d", arguments.folder, wheel],
            check=True,
            stdout=subprocess.DEVNULL,
        )


if __name__ == "__main__":
    main()

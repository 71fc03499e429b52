"""Packs a build that was made with conda-forge's tools, with its compiler."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import libraries
import licences
import small_clang


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("tools", type=Path, help="its conda environment, also on PATH")
    parser.add_argument("version")
    parser.add_argument("folder", type=Path, help="where the tarball goes")
    arguments = parser.parse_args()
    build, tools, folder = arguments.build, arguments.tools, arguments.folder

    name = f"jitspec-{arguments.version}"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.resolve()) as scratch:
        prefix = Path(scratch, name)
        install = ["cmake", "--install", build, "--strip", "--prefix", prefix]
        if subprocess.run(install, stdout=subprocess.DEVNULL).returncode:
            raise SystemExit(f"error: cannot install {build}; is it built?")
        private = small_clang.add_to(prefix, tools)
        licences.add_to(prefix, tools, libraries.gather(prefix, tools, private))
        libraries.set_run_paths(prefix, private)
        libraries.check(prefix)

        tarball = Path(scratch, f"{name}-linux-x86_64.tar.xz")
        tidy = ["--sort=name", "--owner=0", "--group=0", "--mode=go-w,a+rX"]
        subprocess.run(
            ["tar", "-cJf", tarball, "-C", scratch, *tidy, name],
            check=True,
            env=os.environ | {"XZ_DEFAULTS": "--threads=0"},
        )
        tarball.replace(folder / tarball.name)


if __name__ == "__main__":
    main()

"""Installs packages of conda-forge on a machine that has no conda client.

usage: conda_install.py PREFIX DOWNLOADS PACKAGE...
"""

import asyncio
import sys
from pathlib import Path

import rattler


async def main(prefix: str, downloads: str, *packages: str) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=Path(downloads, "repodata")),
        virtual_packages=rattler.VirtualPackage.detect(),
        # What is there stays, if it can.
        locked_packages=[
            rattler.PrefixRecord.from_path(record)
            for record in Path(prefix).glob("conda-meta/*.json")
        ],
        add_pip_as_python_dependency=True,
    )
    await rattler.install(
        records, prefix, cache_dir=Path(downloads), show_progress=False
    )


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))

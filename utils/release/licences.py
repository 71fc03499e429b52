"""Gives an install the licences of the conda packages that it has parts of."""

import json
import shutil
from pathlib import Path

# Their parts are linked in, or are not copied as they are.
ALWAYS = {"clangdev", "llvmdev", "llvm-openmp", "libstdcxx", "zlib", "zstd"}
# GCC's libraries come with their exception alone, and this has the GPL's text.
GPL_HOLDER = "ld_impl_linux-64"


def add_to(prefix: Path, tools: Path, copied: list[Path]) -> None:
    """`copied` are the files that were taken from the environment `tools`."""
    folder = prefix / "share/doc/jitspec/licenses"
    folder.mkdir(parents=True)
    taken = {str(file.relative_to(tools)) for file in copied}
    index = "jitspec has parts of these packages of conda-forge. Each recipe, at\n"
    index += "https://conda-forge.org/packages/, names the source.\n\n"
    for path in sorted(tools.glob("conda-meta/*.json")):
        package = json.loads(path.read_text())
        name = package["name"]
        download = Path(package["extracted_package_dir"])
        if name == GPL_HOLDER and (download / "info/licenses/COPYING3").exists():
            shutil.copyfile(download / "info/licenses/COPYING3", folder / "GPL-3.0")
        if name not in ALWAYS and taken.isdisjoint(package["files"]):
            continue
        index += f"{name} {package['version']}: {package['license']}\n"
        texts = [*download.glob("info/licenses/**/*")]
        texts += [
            tools / f for f in package["files"] if f.startswith("share/licenses/")
        ]
        texts = [text for text in texts if text.is_file()]
        if not texts:
            raise SystemExit(
                f"error: the licence of {name} is gone from conda's downloads;"
                f" remove {tools} and try again"
            )
        (folder / name).mkdir()
        for text in texts:
            shutil.copyfile(text, folder / name / text.name)
    (folder / "README").write_text(index)

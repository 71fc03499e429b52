"""Prints each thing that the manual refers to and that does not exist."""

import functools
import re
import subprocess
import sys
from collections.abc import Iterator

from manual import PAGES, ROOT, blocks, prose, spans

FOLDERS = ["llvm-plugin", "runtime", "test", "utils", "wrapper"]


def anchors(page: str) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


def code(page: str) -> str:
    return "\n".join(spans(page) + [block.text for block in blocks(page)])


def links(page: str) -> Iterator[str]:
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = PAGES[page].parent / (name or page)
        if not target.exists() or (anchor and anchor not in anchors(target.name)):
            yield link
    if page != "README.md" and f"(docs/{page})" not in prose("README.md"):
        yield "a link from README.md"


def paths(page: str) -> Iterator[str]:
    pattern = rf"(?<![\w/.-])(?:{'|'.join(FOLDERS)}|docs|\.ci)/[\w./+-]*"
    yield from (p for p in re.findall(pattern, code(page)) if not (ROOT / p).exists())
    # Our sources' names are capitalized, and those of a reader's examples are not.
    for name in spans(page):
        if re.fullmatch(r"[A-Z][a-z]\w*\.(h|cpp|cuh?|def)", name):
            if not any(any((ROOT / folder).rglob(name)) for folder in FOLDERS):
                yield name


@functools.cache
def usage(command: str) -> str:
    words = ["jitspec", *command.split(), "--help"]
    return subprocess.run(words, capture_output=True, text=True).stdout


def commands(page: str) -> Iterator[str]:
    known = re.findall(r"^  (\w+(?: \w+)?)  ", usage(""), re.M)
    pattern = r"(?:^|\$ |\$\(|bin/)jitspec ((?:cache )?[a-z]+)(.*)"
    for command, rest in re.findall(pattern, code(page), re.M):
        if command not in [*known, "cache"]:
            yield f"jitspec {command}"
        for option in re.findall(r" (--[\w-]+)", re.split(r" -- | \| ", rest)[0]):
            if not re.search(rf"{option}(?![\w-])", usage(command)):
                yield f"jitspec {command} {option}"


@functools.cache
def identifiers() -> set[str]:
    files = [ROOT / "CMakeLists.txt"]
    files += [file for folder in FOLDERS for file in (ROOT / folder).rglob("*")]
    ours = [f for f in files if f.is_file() and ROOT / "test/manual" not in f.parents]
    text = "\n".join(file.read_text(errors="replace") for file in ours)
    return set(re.findall(r"(?:JITSPEC|DOUBLE|jitspec)_\w+", text))


def names(page: str) -> Iterator[str]:
    named = re.findall(r"(?:JITSPEC|DOUBLE|jitspec)_\w+", code(page))
    yield from (name for name in named if name not in identifiers())


checks = {check.__name__: check for check in (links, paths, commands, names)}
missing = [
    f"{page}: missing: {thing}"
    for check in sys.argv[1:]
    for page in PAGES
    for thing in checks[check](page)
]
sys.exit("\n".join(missing) or 0)

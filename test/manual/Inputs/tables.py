"""Compares tables of the manual with the lists in the code that they describe.

usage: tables.py CHECK...
"""

import json
import re
import subprocess
import sys

from manual import ROOT, prose

Sides = tuple[list[str], list[str]]


def rows(page: str, heading: str) -> list[list[str]]:
    """The cells of the first table after a heading, without their backquotes."""
    text = prose(page).split(f"# {heading}\n")[1]
    table = re.findall(r"(?:^\|.*\n)+", text, re.M)[0].replace("`", "")
    lines = table.splitlines()[2:]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def source(path: str) -> str:
    return (ROOT / path).read_text()


def knobs() -> Sides:
    known = []
    for knob in json.loads(subprocess.check_output(["jitspec", "recipes", "--json"])):
        ends = dict.fromkeys([knob["words"][0], knob["words"][-1]])
        known.append(f"{' to '.join(ends)}: {knob['applies']}")
    return [": ".join(row[:2]) for row in rows("specialization.md", "Recipes")], known


def reasons() -> Sides:
    code = source("runtime/policy/Reasons.cpp")
    shown, known = [], []
    for enum, heading in [
        ("DeclineReason", "The kernel is declined"),
        ("DropReason", "A variant was dropped"),
    ]:
        names, sentences = (
            re.findall(r'"(.*?)"', body)
            for body in re.findall(rf"\({enum}\) {{(.*?)return", code, re.S)
        )
        for name, sentence in zip(names, sentences, strict=True):
            known.append(f"{name}: {sentence.rstrip(': ') or 'another message'}")
        table = rows("troubleshooting.md", heading)
        shown += [f"{name}: {says}" for says, name, *_ in table if name]
    return shown, known


def stages() -> Sides:
    code = source("runtime/policy/Contest.h")
    enum = code.split("enum class Stage")[1].split("};")[0]
    shown = [row[0] for row in rows("architecture.md", "The stages of a variant")]
    return shown, re.findall(r"^ +(\w+),", enum, re.M)


def locks() -> Sides:
    """That each is in the table. Their order is not checked."""
    known = []
    for folder in ("launch", "gpu", "client", "policy"):
        for header in (ROOT / "runtime" / folder).rglob("*.h"):
            text = header.read_text()
            for lock in re.finditer(
                r"^( *)  (?:mutable )?std::(mutex|once_flag) (\w+)", text, re.M
            ):
                opening = rf"^{lock[1]}(?:class|struct) (\w+)[^;]*?{{$"
                owner = re.findall(opening, text[: lock.start()], re.M)[-1]
                known.append(f"{owner}::{lock[3]}")
    cells = " ".join(row[1] for row in rows("architecture.md", "The order of locks"))
    return sorted(re.findall(r"\w+::\w+\b(?!:)", cells)), sorted(known)


def passes() -> Sides:
    table = source("llvm-plugin/Passes.def")
    shown = [row[0] for row in rows("architecture.md", "The passes")]
    return sorted(shown), sorted(re.findall(r'^\w*PASS\("(.*?)"', table, re.M))


def layers() -> Sides:
    def words(text: str) -> str:
        return " ".join(re.findall(r"[\w/-]+", text))

    table = source("utils/cmake/Layers.cmake").split("set(JITSPEC_LAYERS")[1]
    shown = [words(f"{row[0]} {row[2]}") for row in rows("contributing.md", "Layers")]
    return shown, [words(row) for row in table.split(")")[0].split('"')[1::2]]


def versions() -> Sides:
    known = re.findall(r'{"(\w+)", (\d+),', source("runtime/format/Versions.h"))
    shown = re.findall(r"^\| `(JSP\w+)` \| (\d+) ", prose("formats.md"), re.M)
    return sorted(map(" ".join, shown)), sorted(map(" ".join, known))


checks = {
    check.__name__: check
    for check in (knobs, reasons, stages, locks, passes, layers, versions)
}
for name in sys.argv[1:]:
    shown, known = checks[name]()
    if not known or shown != known:
        lines = [f"the manual's {name} differ from the code's, or in their order"]
        lines += [f"only in the manual: {row}" for row in shown if row not in known]
        lines += [f"only in the code: {row}" for row in known if row not in shown]
        sys.exit("\n".join(lines))

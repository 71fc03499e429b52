"""Takes the manual's own text to the tests. docs/testing.md says how to use it.

usage: manual.py block|run|inline PAGE TEXT [OLD NEW]...
       manual.py accounted
"""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
PAGES = {p.name: p for p in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
FENCE = re.compile(r"^[ >]*(```+|~~~+)(.*?)\n(.*?)^[ >]*\1 *$", re.M | re.S)
END = "-- end of a command --\n"


@dataclass(frozen=True)
class Block:
    page: str
    line: int
    language: str
    text: str


def blocks(page: str) -> list[Block]:
    text = PAGES[page].read_text()
    return [
        Block(page, text.count("\n", 0, found.start()) + 1, found[2], found[3])
        for found in FENCE.finditer(text)
    ]


def prose(page: str) -> str:
    return FENCE.sub("", PAGES[page].read_text())


def spans(page: str) -> list[str]:
    return [" ".join(span.split()) for span in re.findall("`([^`]+)`", prose(page))]


def choose(page: str, text: str) -> Block:
    found = [block for block in blocks(page) if text in block.text]
    if len(found) != 1:
        sys.exit(f"{page}: {len(found)} blocks hold '{text}', and one should")
    return found[0]


def swap(text: str, pairs: list[str]) -> str:
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        if old not in text:
            sys.exit(f"there is no '{old}' to replace in:\n{text}")
        text = text.replace(old, new)
    return text


def shell(script: str) -> str:
    # bash -e would overlook a failure on the left of &&.
    command = ["bash", "-e", "-o", "pipefail", "-c", script.replace(" && ", "; ")]
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    print(done.stdout.replace(END, ""), end="")
    if done.returncode:
        sys.exit(f"status {done.returncode} from:\n{script}\n{done.stdout}")
    return done.stdout


def is_shown(output: str, shown: str) -> bool:
    """`...` stands for anything. Keys and sizes change with every build."""

    def steady(text: str) -> str:
        return " ".join(re.sub(r"\b[0-9a-f]{32}\b|\d+(?= bytes)", "#", text).split())

    pattern = ".*".join(re.escape(steady(part)) for part in shown.split("..."))
    return bool(re.fullmatch(pattern, steady(output)))


def session(text: str) -> None:
    """Runs the `$ ` lines in one shell, and compares the output that is shown."""
    _, *parts = re.split(r"^\$ ((?:.*\\\n)*.*)\n", text, flags=re.M)
    commands, shown = parts[::2], parts[1::2]
    if not commands:
        sys.exit(f"no line starts with '$ ' in:\n{text}")
    script = "".join(f"{command}\necho '{END.strip()}'\n" for command in commands)
    outputs = shell(script).split(END)[:-1]
    for command, expected, output in zip(commands, shown, outputs, strict=True):
        if expected and not is_shown(output, expected):
            sys.exit(f"$ {command}\nThe page shows:\n{expected}It prints:\n{output}")


def accounted() -> None:
    claimed = set()
    for test in ROOT.glob("test/**/*.test"):
        text = test.read_text()
        claims = re.findall(r"^RUN:.*", text, re.M)
        used = re.findall(r"%(?:block|run) (\S+) '([^']+)'", "\n".join(claims))
        # An exemption counts only with its reason.
        exempt = re.findall(r"^EXEMPT: (\S+) '([^']+)' +\w", text, re.M)
        claimed |= {choose(page, words) for page, words in used + exempt}
    left = [b for page in PAGES for b in blocks(page) if b not in claimed]
    if left:
        message = "no test has %run, %block or EXEMPT: for this block"
        sys.exit("\n".join(f"{b.page}:{b.line}: {message}" for b in left))


def main() -> None:
    match sys.argv[1:]:
        case ["accounted"]:
            accounted()
        case ["block", page, text, *pairs]:
            print(swap(choose(page, text).text, pairs), end="")
        case ["run", page, text, *pairs]:
            block = choose(page, text)
            (session if block.language == "console" else shell)(swap(block.text, pairs))
        case ["inline", page, text, *pairs]:
            if text not in spans(page):
                sys.exit(f"{page} does not say `{text}`")
            shell(swap(text, pairs))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()

"""Gives jitspec-cuda each option of `nvcc --help`, in each of nvcc's spellings."""

import re
import subprocess
import sys

HEADING = re.compile(r"^(--[\w-]+) ?(.*?) +\(?(--?[\w-]+)\)? *$", re.M)
# What a placeholder of the help does not tell.
VALUES = {
    "--gpu-architecture": "compute_80",
    "--gpu-code": "sm_80",
    "--generate-code": "arch=compute_80,code=sm_80",
    "--compiler-bindir": "g++",
    "--compiler-options": "-Wall",
    "--options-file": "/dev/null",
    "--optimization-info": "inline",
    "--Ofast-compile": "max",
    "--dependency-output": "app.d",
    "--qpp-config": "gcc",
    "--dopt": "on",
    "--Werror": "reorder",
}


def output(*command: str) -> str:
    result = subprocess.run(command, capture_output=True, text=True)
    return result.stdout + result.stderr


def values(name: str, placeholder: str) -> list[str]:
    if name in VALUES:
        return [VALUES[name]]
    if placeholder[0] in "{[":
        return re.split("[|,]", placeholder[1:-1])
    return ["2"]


def spellings(long: str, placeholder: str, short: str) -> list[list[str]]:
    if not placeholder and long not in VALUES:
        # With an odd count, one that took a value would swallow the word after.
        return [[long], [short], [short]]
    first, *others = values(long, placeholder)
    forms = [[long, first], [f"{long}={first}"], [short, first], [f"{short}={first}"]]
    return forms + [[short, value] for value in others]


text = output("nvcc", "--help")
options = HEADING.findall(text)
table = output("jitspec-cuda", "--help")
faults = []
if len(options) < len(re.findall(r"^--\S+ .*\(-\S+\) *$", text, re.M)) or not options:
    faults.append("some headings of the help were not understood")

for long, placeholder, short in options:
    row = re.search(rf"^\| `{long}`.*", table, re.M)
    if not row:
        faults.append(f"{long} is not in the table")
        continue
    # A refusal ends a run, so each of those spellings needs its own.
    forms = spellings(long, placeholder, short)
    for words in forms if "Refused" in row[0] else [sum(forms, [])]:
        # This ends the run once the line has been read.
        answer = output("jitspec-cuda", *words, "--list-gpu-code")
        refusal = f"'{' '.join(words)}' is not supported"
        refused = "Refused" in row[0] and refusal in answer
        if not refused and ("Refused." in row[0] or "sm_75\n" not in answer):
            faults.append(f"{words}: {answer}")
sys.exit("\n".join(faults) or 0)

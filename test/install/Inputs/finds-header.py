"""Preprocesses an include of HEADER with the flags with which SOURCE is built."""

import json
import shlex
import subprocess
import sys

database, source, header = sys.argv[1:]
with open(database) as file:
    (job,) = [j for j in json.load(file) if j["file"].endswith("/" + source)]
compiler, *words = shlex.split(job["command"])
folders = [word for word in words if word.startswith("-I")]
for before, word in zip(words, words[1:], strict=False):
    if before == "-isystem":
        folders += [before, word]
command = [compiler, *folders, "-std=c++20", "-xc++", "-E", "-", "-o", "/dev/null"]
sys.exit(subprocess.run(command, input=f'#include "{header}"', text=True).returncode)

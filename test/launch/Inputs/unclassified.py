"""Prints cudart's calls that take a kernel or a symbol and that Hooks.def lacks.

usage: unclassified.py PREPROCESSED_HEADER HOOKS_DEF
"""

import re
import sys
from pathlib import Path

header, hooks = (Path(name).read_text() for name in sys.argv[1:])
rows = re.findall(r"^([A-Z_]+)\((\w+), (?:\d+, (_\w+))?", hooks, re.MULTILINE)
classified = {name + suffix for _, name, suffix in rows}
hooked = {name for kind, name, _ in rows if kind != "NOT_HOOKED"}

# An untyped pointer to code or to a variable, a kernel handle, or node parameters
# that hold one.
TAKES_ONE = re.compile(
    r"const void ?\* ?(func|symbol|entry|kernel)\w*|cuda(Kernel|Function)_t"
    r"|cuda(Kernel|Graph)NodeParams"
)
calls = re.findall(r"cudaError_t\s+(\w+)\s*\(([^;]*)\);", header)
assert sum(bool(TAKES_ONE.search(params)) for _, params in calls) > 30
for name, params in calls:
    plain = re.sub(r"_pt(sz|ds)$", "", name)
    if name not in classified and (TAKES_ONE.search(params) or plain in hooked):
        print(name)

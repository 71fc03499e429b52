"""Runs lit, and ends with the line 'N passed, N failed, N skipped'.

usage: run_lit.py LIT_PACKAGE SUITE [LIT_OPTION...]
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

OUTCOMES = {
    "PASS": "passed",
    "XFAIL": "skipped",
    "UNSUPPORTED": "skipped",
    "SKIPPED": "skipped",
    "EXCLUDED": "filtered out",
}


def main(package: str, *arguments: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "results.json")
        command = [sys.executable, "-c", "import lit.main; lit.main.main()"]
        command += ["-sv", "-o", str(results), *arguments]
        environment = os.environ | {"PYTHONPATH": str(Path(package).parent)}
        status = subprocess.run(command, env=environment).returncode
        if not results.exists():
            return status or 1
        tests = json.loads(results.read_text())["tests"]
    counts = Counter(OUTCOMES.get(test["code"], "failed") for test in tests)
    print(
        ", ".join(f"{counts[word]} {word}" for word in ("passed", "failed", "skipped"))
    )
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

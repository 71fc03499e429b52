"""Writes a kernel for each device function that the toolkit's headers declare.

The declarations come from what nvcc preprocesses. A template is tried with a few
types, and a call that nvcc itself refuses is left out.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from toolkit import HEADER, device_functions

TEMPLATE_ARGUMENTS = ["float", "uchar4", "int2", "ulonglong2"]


def calls(function):
    """The body of a kernel for each way to call a function."""
    template = function.template
    if not all(re.fullmatch(r"(class|typename) \w+", t) for t in template):
        return
    if template and function.namespace == "std":
        return
    start = f"using namespace {function.namespace}; " if function.namespace else ""
    signature = f"using F = void({', '.join(function.parameters)});"
    count = len(function.parameters)
    arguments = ", ".join(f"argument<F, {i}>(M)" for i in range(count))
    for chosen in TEMPLATE_ARGUMENTS if template else [None]:
        aliases = "".join(f"using {t.split()[1]} = {chosen}; " for t in template)
        call = f"{function.name}{f'<{chosen}>' if chosen else ''}({arguments})"
        # A template's result may be void, or name a trait that only nvcc has.
        if function.result != "void" and "::" not in function.result:
            call = f"result<{function.result}>(M, {call})"
        yield f"{start}{aliases}{signature} {call};"


def write(path, kernels):
    lines = [
        f"__global__ void call{i}(char *M) {{ {body} }}"
        for i, body in enumerate(kernels)
    ]
    path.write_text("\n".join([*lines, ""]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--arch", required=True)
    options = parser.parse_args()
    nvcc = ["nvcc", f"-arch={options.arch}", "-std=c++17", "-w"]

    kernels = {
        body: function.name
        for function in device_functions(nvcc)
        for body in calls(function)
    }
    # Only the front end is needed, and it reports all errors at once.
    check = [*nvcc, "-include", HEADER, "-ptx", "-o", "/dev/null", options.output]
    check += ["-Xcicc", "--error_limit=9999", "-Xcicc", "-O0"]
    while True:
        write(options.output, kernels)
        done = subprocess.run(check, capture_output=True, text=True)
        if done.returncode == 0:
            break
        file = re.escape(options.output.name)
        lines = re.findall(rf"{file}\((\d+)\)|line (\d+) of \S*{file}", done.stderr)
        if not lines:
            sys.exit(done.stderr)
        bodies = list(kernels)
        for line in {int(a or b) for a, b in lines}:
            print("nvcc refuses", kernels.pop(bodies[line - 1]))
    print(len(kernels), "calls of", len(set(kernels.values())), "functions")


if __name__ == "__main__":
    main()

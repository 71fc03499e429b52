"""Lists the toolkit's functions from numbers to numbers, for the GPU tests.

usage: list_arithmetic.py NVCC OUTPUT
"""

import re
import sys
from pathlib import Path

from toolkit import device_functions

NUMBER = r"(?:(?:const|unsigned|signed|long|short|int|float|double|bool)\b ?)+"
NOT_ARITHMETIC = re.compile(
    r"sync|atomic|clock|luster|ballot|shfl|mask|^_*(any|all)$|^__(ld|st)|^curand"
    r"|^operator|^cu|^make_|^__(cr|curand)_|_simpl_|mulhilo"
)

# Operators, which functions.cu wraps, mixed arguments, and builtins.
UNDECLARED = [
    "divide, T, T",
    "reciprocal, T",
    "third, T",
    "multiplyAdd, T, T, T",
    "square, T",
    "reciprocalRoot, T",
    "lesser, T, T",
    "narrow, T",
    "widen, T",
    "pow, T, int",
    "std::pow, T, int",
    "pow, int, T",
    "pow, T, double",
    "atan2, T, int",
    "fmod, T, double",
    "fmax, T, int",
    "sqrt, int",
    "__builtin_fmod, T, T",
    "__builtin_exp2f, T",
    "__builtin_sinf, T",
    "__builtin_logb, T",
    "__builtin_scalbn, T, int",
]


def main():
    nvcc, output = sys.argv[1:]
    lines = {
        f"FUNCTION({re.sub(', T', ', ' + real, call)})\n": 1
        for call in UNDECLARED
        for real in ("float", "double")
    }
    for function in device_functions([nvcc, "-std=c++17"]):
        types = [re.fullmatch(rf"({NUMBER}\*?) ?\w*", p) for p in function.parameters]
        if not types or not all(types) or NOT_ARITHMETIC.search(function.name):
            continue
        if any(t[1].startswith("long double") for t in types):
            continue
        if re.fullmatch(NUMBER, function.result) or "sincos" in function.name:
            name = "::".join(filter(None, [function.namespace, function.name]))
            lines[f"FUNCTION({name}, {', '.join(t[1].strip() for t in types)})\n"] = 1
    Path(output).write_text("".join(lines))


if __name__ == "__main__":
    main()

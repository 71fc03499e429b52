"""Reads the device functions that the toolkit's headers declare to nvcc."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

HEADER = Path(__file__).with_name("toolkit.h")
PARENTHESES = r"\((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*\)"
SPECIFIERS = re.compile(
    rf"__attribute__\s*{PARENTHESES}|\b(extern|static|inline|__inline__|constexpr)\b"
)
DECLARATION = re.compile(
    r"(?:template\s*<(?P<template>[^<>]*)>)?(?P<result>(?:[^()=]|=(?==)|(?<=[=>])=|\(_T\))*?)"
    rf"(?P<name>operator\s*[^\w\s(]+|\b(?!sizeof|__alignof)\w+)\s*(?P<parameters>{PARENTHESES})"
)
# What only NVIDIA's own headers and generated code call, what ptxas no longer
# takes, and the device runtime, which needs a device link.
INTERNAL = re.compile(
    r"__internal_|_impl$|^__cuda|^cuda(?!Graph|Grid|Trigger|GetCurrentGraph)|^__nv_(memcpy_async|dummy|tex_surf)|^_*(any|all|ballot)$|^_[^_]"
    r"|^__(\w*Atomic|[hib]mma_|[dt]?mma_|pm\d|prof_trigger)|detail|internal"
    r"|^__(signbit|finite|isinf|isnan)l$|^__(pow_helper|cmath_power)"
)


@dataclass
class Function:
    namespace: str
    template: list[str]
    result: str
    name: str
    parameters: list[str]


def toolkit_lines(nvcc):
    """The preprocessed lines that come from the toolkit, without strings."""
    text = subprocess.check_output([*nvcc, "-E", "-x", "cu", HEADER], text=True)
    folder = re.search(r'# \d+ "(.*)/cuda_runtime.h"', text)[1]
    wanted = False
    for line in text.splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            wanted = marker[1].startswith(folder) and "/cccl/" not in marker[1]
        elif wanted and not line.startswith("#"):
            yield re.sub(r'"(\\.|[^"\\])*"|\'(\\.|[^\'\\])\'', "", line)


def declarations(text):
    """Each declaration outside classes and bodies, with its namespaces."""
    scopes, hidden = [], 0
    for head, end in re.findall(r"([^{};]*)([{};])", text):
        if hidden:
            hidden += {"{": 1, "}": -1, ";": 0}[end]
        elif end == "}":
            scopes = scopes[:-1]
        elif end == "{" and (
            scope := re.fullmatch(
                r"\s*(?:extern|(?:inline )?namespace)\s*(\w*)\s*", head
            )
        ):
            scopes.append(scope[1])
        else:
            hidden = end == "{"
            yield "::".join(filter(None, scopes)), head


def split_list(text):
    """Splits at the commas that are in no brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "(<") - (character in ")>")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.split("=")[0].strip() for part in parts if part.strip()]


def device_functions(nvcc):
    """The public ones that are no members. `nvcc` is a command with flags."""
    for namespace, text in declarations("\n".join(toolkit_lines(nvcc))):
        found = DECLARATION.match(" ".join(SPECIFIERS.sub(" ", text).split()))
        if "((device))" not in text or not found:
            continue
        name, result = found["name"], found["result"].strip()
        if INTERNAL.search(name) or INTERNAL.search(namespace):
            continue
        if not result or result.endswith(("::", "operator")):
            continue
        parameters = split_list(found["parameters"][1:-1])
        yield Function(
            namespace,
            split_list(found["template"] or ""),
            result,
            name,
            [p for p in parameters if p not in ("void", "...")],
        )

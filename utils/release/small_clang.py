"""Puts as much of clang into an install as CUDA on x86-64 needs.

Most of libLLVM is other processors, and much of libclang-cpp serves other
tools. So both are linked again from the static libraries, under the same names,
and keep only what the install's programs and plugins reach.
"""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import elf

TARGETS = {"X86", "NVPTX"}
# The last three do the device link of a build without the flag.
PROGRAMS = [
    "clang",
    "clang-linker-wrapper",
    "clang-nvlink-wrapper",
    "llvm-offload-binary",
]
FOREIGN_HEADERS = shutil.ignore_patterns(
    *"altivec.h andes_* arm* hexagon_* hlsl* htm* hvx_* l*sxintrin.h larchintrin.h"
    " msa.h opencl-* ppc_* riscv_* s390* sifive_* vecintrin.h velintrin* wasm_*"
    " zos_*".split()
)


def _relink(
    tools: Path,
    original: Path,
    inputs: list[str | Path],
    clients: list[Path],
    folder: Path,
) -> Path:
    offered = elf.symbols(original, "--defined-only")
    version = max(offered.values())
    # A client's own copy of an inline variable must stay one with the library's.
    shared = {name for file in clients for name in elf.symbols(file) if name in offered}
    wanted = {
        name
        for file in clients
        for name, its in elf.symbols(file, "--undefined-only").items()
        if name in offered and its == version
    }

    result = folder / original.name
    with tempfile.TemporaryDirectory() as scratch:
        exports, roots = Path(scratch, "exports.map"), Path(scratch, "roots.ld")
        listed = "".join(f"{name};\n" for name in sorted(shared))
        exports.write_text(f"{version} {{ global: {listed} local: *; }};\n")
        roots.write_text("".join(f"EXTERN({name})\n" for name in sorted(wanted)))
        linker = [f"--version-script={exports}", f"--soname={original.name}"]
        linker += "--undefined-version --gc-sections --as-needed --strip-all".split()
        linker += "-Bsymbolic-functions -zdefs -O2".split()
        command: list[str | Path] = [tools / "bin/clang++", "-o", result]
        command += ["-shared", "-fPIC", "-fuse-ld=lld"]
        command += [word for option in linker for word in ("-Xlinker", option)]
        command += [roots, *inputs, "-pthread", "-ldl", "-lrt", "-lz", "-lzstd"]
        subprocess.run(command, check=True)
    if lost := wanted - elf.symbols(result, "--defined-only").keys():
        raise SystemExit(f"error: the smaller {original.name} lacks {sorted(lost)}")
    return result


def _relink_llvm(
    tools: Path, original: Path, clients: list[Path], folder: Path
) -> None:
    built = elf.output_of("llvm-config", "--targets-built").split()
    others = re.compile(f"LLVM(Initialize)?({'|'.join(set(built) - TARGETS)})")
    archives = sorted(tools.glob("lib/libLLVM*.a"))
    archives = [path for path in archives if not others.search(path.name)]
    # Clang registers every target that it was built with.
    registrations = filter(others.match, elf.symbols(original, "--defined-only"))
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as absent:
        absent.writelines(f'extern "C" void {name}() {{}}\n' for name in registrations)
        absent.flush()
        _relink(tools, original, [absent.name, *archives], clients, folder)


def add_to(prefix: Path, tools: Path) -> Path:
    """Takes it from the conda environment `tools`, and returns its lib folder."""
    root = prefix / "lib/jitspec/llvm"
    (root / "bin").mkdir(parents=True)
    for name in PROGRAMS:
        shutil.copy(tools / "bin" / name, root / "bin")
    (root / "bin/clang++").symlink_to("clang")

    resources = Path(elf.output_of(tools / "bin/clang", "-print-resource-dir").strip())
    shutil.copytree(
        resources / "include",
        root / "lib/clang" / resources.name / "include",
        ignore=FOREIGN_HEADERS,
    )

    def library(stem: str) -> Path:
        names = elf.needed(root / "bin/clang")
        return tools / "lib" / next(name for name in names if name.startswith(stem))

    llvm, clang = library("libLLVM"), library("libclang-cpp")
    clients = [
        file for file in elf.files_under(prefix) if llvm.name in elf.needed(file)
    ]
    archives = sorted(tools.glob("lib/libclang*.a"))
    clients.append(_relink(tools, clang, [llvm, *archives], clients, root / "lib"))
    _relink_llvm(tools, llvm, clients, root / "lib")
    return root / "lib"

"""Runs one build of a program, and insists that it passes its own check."""

import os
import re
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from .programs import Program
from .tree import BUILD, BenchError, toolkit

CUPTI = {"CUDA_INJECTION64_PATH": str(BUILD / "lib/libjitspec-gpu-time.so")}


@dataclass
class Run:
    wall_s: float
    status: int
    output: str
    log: str
    # Per kernel, its launches and their nanoseconds.
    kernels: dict[str, tuple[int, int]] = field(default_factory=dict)

    @property
    def gpu_ms(self) -> float:
        return sum(nanoseconds for _, nanoseconds in self.kernels.values()) / 1e6


@dataclass
class Executable:
    program: Program
    path: Path
    timeout: float
    settings: dict[str, str] = field(default_factory=dict)

    def command(self, *extra: str) -> list[str]:
        return [str(self.path), *shlex.split(self.program.args), *extra]

    def spawn(
        self, command: list[str], timeout: float, settings: dict[str, str]
    ) -> Run:
        folders = [BUILD / "lib", toolkit() / "lib64", os.getenv("LD_LIBRARY_PATH")]
        libraries = {"LD_LIBRARY_PATH": ":".join(str(f) for f in folders if f)}
        start = time.perf_counter()
        try:
            done = subprocess.run(
                command,
                env=os.environ | libraries | self.settings | settings,
                cwd=self.path.parent,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=timeout,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise BenchError(f"{self.program.name}: {error}") from error
        seconds = time.perf_counter() - start
        return Run(seconds, done.returncode, done.stdout, done.stderr)

    def tune(self, seconds: int = 600, /, **settings: str) -> Run:
        command = [
            str(BUILD / "bin/jitspec"),
            "tune",
            "--max-runs=8",
            f"--time-limit={seconds}",
            "--",
            *self.command(),
        ]
        return self.spawn(command, 10 * self.timeout, settings)

    def report(self, form: str) -> str:
        command = [str(BUILD / "bin/jitspec"), "report", form]
        return self.spawn(command, self.timeout, {}).output

    def run(self, *extra: str, **settings: str) -> Run:
        command = self.command(*extra)
        run = self.spawn(command, self.timeout, settings)
        if (
            run.status
            or not re.search(self.program.expect, run.output)
            or re.search(self.program.reject, run.output)
        ):
            tail = (run.output[-600:] + run.log[-600:]).strip()
            status = f"failed its check with status {run.status}"
            raise BenchError(f"{shlex.join(command)} {status}:\n{tail}")
        return run

    def time(self, *extra: str) -> Run:
        """Runs under CUPTI, which gives each kernel's time on the GPU."""
        with tempfile.NamedTemporaryFile("r") as totals:
            run = self.run(*extra, GPU_TIME_FILE=totals.name, **CUPTI)
            for line in totals:
                launches, nanoseconds, name = line.split(maxsplit=2)
                run.kernels[name.strip()] = int(launches), int(nanoseconds)
        if not run.kernels:
            raise BenchError(f"CUPTI saw no kernel of {self.path}")
        return run


def gpu_name() -> str:
    query = ["nvidia-smi", "--id=0", "--query-gpu=name,driver_version"]
    try:
        answer = subprocess.check_output([*query, "--format=csv,noheader"], text=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise BenchError(f"found no GPU: {error}") from error
    return answer.strip().replace(", ", ", driver ")

"""Processes, a watched assembler and a Redis server, for the worker's tests."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

# Stands in for ptxas: logs each run and the worker behind it, and holds the run
# for as long as a file named "hold" exists.
ASSEMBLER = """#!/bin/sh
echo "start $PPID ${{JITSPEC_REMOTE:-unset}}" >> '{work}/log'
while [ -e '{work}/hold' ]; do sleep 0.05; done
'{cuda}/bin/ptxas' "$@"
status=$?
echo end >> '{work}/log'
exit $status
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


class Cluster:
    def __init__(self, cuda, work):
        self.work = Path(work)
        shutil.rmtree(self.work, ignore_errors=True)
        ptxas = self.work / "toolkit/bin/ptxas"
        ptxas.parent.mkdir(parents=True)
        ptxas.write_text(ASSEMBLER.format(cuda=cuda, work=work))
        ptxas.chmod(0o755)
        self.hold = self.work / "hold"
        (self.work / "log").touch()
        # On a crowded machine, a slow holder must not pass for a dead one.
        self.settings = {
            "CUDA_PATH": self.work / "toolkit",
            "LOCK_TIMEOUT": 60,
            "REMOTE_TIMEOUT": 60000,
        }
        self.children = []

    def close(self):
        self.hold.unlink(missing_ok=True)
        for child in self.children:
            child.kill()
            child.wait()

    def spawn(self, *command, **options):
        self.children.append(
            subprocess.Popen(
                list(map(str, command)),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                **options,
            )
        )
        return self.children[-1]

    def start(self, *arguments, folder="cache", **settings):
        settings = {"CACHE_DIR": self.work / folder, **self.settings, **settings}
        named = {f"JITSPEC_{name}": str(value) for name, value in settings.items()}
        return self.spawn("jitspec", *arguments, env=os.environ | named)

    @staticmethod
    def finish(process, status=0):
        output = process.communicate(timeout=240)[0]
        assert process.returncode == status, output
        return output

    def run(self, *arguments, status=0, **settings):
        return self.finish(self.start(*arguments, **settings), status)

    def log(self):
        return [line.split() for line in (self.work / "log").read_text().splitlines()]

    def starts(self):
        return [line for line in self.log() if line[0] == "start"]

    def most_at_once(self):
        running = most = 0
        for line in self.log():
            running += 1 if line[0] == "start" else -1
            most = max(most, running)
        return most

    def start_held(self, *arguments, **settings):
        """Gives the process, and the ID of its worker, which is compiling."""
        self.hold.touch()
        before = len(self.starts())
        process = self.start(*arguments, **settings)
        wait_until(lambda: len(self.starts()) > before)
        return process, int(self.starts()[-1][1])

    def start_redis(self, *options):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        server = self.spawn(
            *("redis-server", "--bind", "127.0.0.1", "--port", self.port),
            *("--save", "", "--dir", self.work, *options),
        )
        assert any("Ready to accept" in line for line in server.stdout)
        self.settings["REMOTE"] = f"redis://127.0.0.1:{self.port}"
        return server

    def redis(self, *command):
        return self.finish(
            self.spawn("redis-cli", "-h", "127.0.0.1", "-p", self.port, *command)
        )

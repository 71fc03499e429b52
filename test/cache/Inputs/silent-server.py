"""Runs a command whose remote cache accepts connections and says nothing."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

with (
    socket.create_server(("127.0.0.1", 0)) as server,
    tempfile.TemporaryDirectory() as folder,
):
    worker = Path(folder, "worker")
    worker.write_text(f'#!/bin/sh\necho $$ >"{folder}/pid"\nexec "$REAL_WORKER"\n')
    worker.chmod(0o755)
    settings = {
        "JITSPEC_REMOTE": f"redis://127.0.0.1:{server.getsockname()[1]}",
        "JITSPEC_REMOTE_TIMEOUT": "0",
        "JITSPEC_WORKER": str(worker),
    }
    subprocess.run(sys.argv[1:], env=os.environ | settings, check=True)

    server.settimeout(120)
    with server.accept()[0] as connection:
        assert b"GET" in connection.recv(100)
        pid = int(Path(folder, "pid").read_text())
        theirs = os.getpriority(os.PRIO_PROCESS, pid)
        assert theirs == min(os.nice(0) + 10, 19), theirs
        # The kernel lets only root change autogroups more than ten times a second.
        group = Path(f"/proc/{pid}/autogroup")
        if os.geteuid() == 0 and group.exists() and group.read_text():
            assert group.read_text().split()[-1] == "10"
        print("the worker is still waiting, and is nicer than we are")

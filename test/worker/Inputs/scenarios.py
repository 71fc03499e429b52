"""usage: scenarios.py CUDA WORK SCENARIO INPUT

INPUT is a program with five things to compile, or a PTX file.
"""

import os
import signal
import socket
import sys
import threading
import time

from cluster import Cluster, wait_until

COMPILES = 5


def crowd(cluster, program, folders, **settings):
    warm = ("warm", program, "--arch", "sm_90")
    processes = [cluster.start(*warm, folder=name, **settings) for name in folders]
    output = "".join(map(cluster.finish, processes))
    assert "warning" not in output, output
    assert output.count("] compiled ") == COMPILES, output
    assert len(cluster.starts()) == COMPILES
    print(f"{len(processes)} processes, {len(cluster.starts())} compiles")
    return output


def one_folder(cluster, program):
    crowd(cluster, program, ["cache"] * 64)
    assert "5 checked, 0 damaged" in cluster.run("cache", "verify")
    assert os.listdir(cluster.work / "cache/locks") == ["jitspec.usage"]


def many_folders(cluster, program):
    cluster.start_redis()
    output = crowd(cluster, program, [f"node{n}" for n in range(64)])
    assert output.count("] remote ") == 63 * COMPILES
    assert cluster.redis("dbsize").strip() == str(COMPILES)


def bounded(cluster, program):
    cluster.hold.touch()
    warm = cluster.start("warm", program, "--arch", "sm_90", "-j5", MAX_COMPILES=2)
    locks = cluster.work / "cache/locks"
    wait_until(lambda: len(cluster.starts()) >= 2)
    # Five entries and two slots: every worker has come as far as it can.
    wait_until(lambda: len(os.listdir(locks)) >= COMPILES + 2)
    time.sleep(0.3)
    cluster.hold.unlink()
    cluster.finish(warm)
    assert cluster.most_at_once() == 2


def lost_holder(cluster, ptx, how, folder, **settings):
    """Another process gets its result although the holder is killed or stopped."""
    add = ("cache", "add", ptx, "--arch", f"sm_{80 if how == signal.SIGKILL else 90}")
    holder, worker = cluster.start_held(*add, **settings)
    os.kill(worker, how)
    try:
        cluster.hold.unlink()
        key = cluster.run(*add, folder=folder, **settings)
    finally:
        if how == signal.SIGSTOP:
            os.kill(worker, signal.SIGCONT)
    if how == signal.SIGKILL:
        assert "killed by signal 9" in cluster.finish(holder, 1)
    else:
        assert cluster.finish(holder) == key
    assert " 0 damaged" in cluster.run("cache", "verify")


def lost_holders(cluster, ptx):
    # A dead process of this machine is noticed with no waiting at all.
    lost_holder(cluster, ptx, signal.SIGKILL, "cache", MAX_COMPILES=1, LOCK_TIMEOUT=900)
    lost_holder(cluster, ptx, signal.SIGSTOP, "cache", MAX_COMPILES=1, LOCK_TIMEOUT=1)


def lost_remote_holders(cluster, ptx):
    cluster.start_redis()
    for how in (signal.SIGKILL, signal.SIGSTOP):
        lost_holder(cluster, ptx, how, "other", LOCK_TIMEOUT=1)


def slow_holder(cluster, ptx):
    """A compile that outlasts the lock timeout is not taken over."""
    cluster.start_redis()
    cluster.settings["LOCK_TIMEOUT"] = 3
    holder, _ = cluster.start_held("cache", "add", ptx)
    waiters = [cluster.start("cache", "add", ptx, folder=f) for f in ("cache", "other")]
    time.sleep(4.5)
    cluster.hold.unlink()
    assert len(set(map(cluster.finish, [holder, *waiters]))) == 1
    assert len(cluster.starts()) == 1


def outlives_its_program(cluster, ptx):
    program, _ = cluster.start_held("cache", "add", ptx)
    program.kill()
    program.wait()
    cluster.hold.unlink()
    wait_until(lambda: "answer.ptx" in cluster.run("cache", "list"))


def endless_compile(cluster, ptx):
    cluster.hold.touch()
    output = cluster.run("cache", "add", ptx, COMPILE_TIMEOUT=1, status=1)
    assert " 1 s" in output and output.count("\n") == 1, output
    cluster.hold.unlink()
    cluster.run("cache", "add", ptx)


def passwords(cluster, ptx):
    cluster.start_redis("--requirepass", "s3cr@t")
    server = f"127.0.0.1:{cluster.port}"

    def add(folder, login, **settings):
        remote = f"redis://{login}{server}/2"
        output = cluster.run(
            "cache", "add", ptx, folder=folder, REMOTE=remote, **settings
        )
        doctor = cluster.start("doctor", folder=folder, REMOTE=remote)
        assert "s3cr" not in output + doctor.communicate()[0]
        return output

    assert "warning" not in add("first", ":s3cr%40t@")
    assert "warning" not in add("second", "default:s3cr%40t@", NO_COMPILE=1)
    assert f"at {server}: it refused the login" in add("third", ":s3cret@")
    assert "NOAUTH" in add("fourth", "")
    assert {line[2] for line in cluster.starts()} == {"unset"}


def bad_contents(cluster, ptx):
    cluster.start_redis()
    key = cluster.run("cache", "add", ptx).strip()
    cluster.redis("setrange", f"jitspec:entry:{key}", 900, "damage")
    assert cluster.run("cache", "add", ptx, folder="heals").strip() == key
    cluster.run("cache", "add", ptx, folder="healed", NO_COMPILE=1)
    assert len(cluster.starts()) == 2

    cluster.redis("config", "set", "maxmemory", 1)
    output = cluster.run("cache", "add", ptx, "--arch", "sm_90")
    assert output.count("warning") == 1 and "OOM" in output, output
    cluster.run("cache", "add", ptx, folder="still-reads", NO_COMPILE=1)


def one_warning(cluster, program, cause, **settings):
    output = cluster.run("warm", program, "--arch", "sm_90", "-j1", **settings)
    assert output.count("warning") == 1 and cause in output, output
    assert f"{COMPILES} compiled" in output


def dead_and_stopped_server(cluster, program):
    server = cluster.start_redis()
    server.send_signal(signal.SIGSTOP)
    one_warning(cluster, program, "in time", folder="stopped", REMOTE_TIMEOUT=200)
    server.kill()
    server.wait()
    one_warning(cluster, program, "refused", folder="dead")


def trickling_server(cluster, program):
    """Sends a byte now and then, so that no single read ever times out."""
    listener = socket.create_server(("127.0.0.1", 0))
    connections = []

    def serve():
        while True:
            connections.append(listener.accept()[0])
            try:
                connections[-1].sendall(b"$100000\r\n")
                while True:
                    time.sleep(0.02)
                    connections[-1].sendall(b"x")
            except OSError:
                pass

    threading.Thread(target=serve, daemon=True).start()
    remote = f"redis://127.0.0.1:{listener.getsockname()[1]}"
    one_warning(cluster, program, "in time", REMOTE=remote, REMOTE_TIMEOUT=500)
    assert len(connections) == 1, "five workers ran, but only one may time out"


if __name__ == "__main__":
    cuda, work, scenario, subject = sys.argv[1:]
    cluster = Cluster(cuda, work)
    try:
        globals()[scenario](cluster, subject)
    finally:
        cluster.close()

"""Runs a test program in every build, under every policy, cold and then warm.

Each run must pass, print what the stock build prints, and leave a log that fits
its build and policy: declining everything is no pass.
"""

import argparse
import fcntl
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

ALL = [
    f"{build}:{policy}"
    for build in ("native", "older")
    for policy in ("mismatch", "always", "adaptive")
]


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--programs", type=Path, required=True)
    add("--narrow", default="", help="skip the BUILD:POLICY that do not match")
    add("name")
    add("arguments", nargs="*")
    add("--only", nargs="+", choices=ALL, default=ALL)
    add("--cold-only", action="store_true")
    add("--variants-optional", action="store_true")
    add("--variant-of", nargs="+", default=[""], help="kernels that must get one")
    add("--racy", action="store_true", help="a warm run may meet new values")
    add("--alone", action="store_true", help="do not share the GPU")
    add("--timeout", type=float, default=60)
    return parser.parse_args()


def run(options, build, settings):
    """Returns the program's output and log, and what went wrong."""
    command = [options.programs / build / options.name, *options.arguments]
    try:
        done = subprocess.run(
            command,
            env=os.environ | settings,
            capture_output=True,
            text=True,
            timeout=options.timeout,
        )
    except subprocess.TimeoutExpired as late:
        return "", (late.stderr or b"").decode(), ["timed out"]
    passed = done.returncode == 0 and done.stdout.endswith("PASS\n")
    return done.stdout, done.stderr, [] if passed else [f"status {done.returncode}"]


def check_log(options, log, build, policy, warm):
    def has(text):
        return re.search(f"^jitspec: {text}", log, re.MULTILINE)

    if has("warning"):
        yield "it warned"
    if (build, policy) == ("native", "mismatch") and has("(compiled|cache hit|chose)"):
        yield "SASS that fits was not left alone"
    if build == "older" and not has("cache hit" if warm else "compiled"):
        yield "nothing came from the " + ("cache" if warm else "bitcode")
    if policy != "always":
        return
    if warm and has("compiled") and not options.racy:
        yield "the second run compiled"
    for kernel in [] if options.variants_optional else options.variant_of:
        if not has(f"chose variant of .*{kernel}"):
            yield f"no variant ran {kernel}"


def report(title, start, output, log, faults):
    print(f"{title}: {'; '.join(faults) or 'ok'} ({time.time() - start:.1f} s)")
    if faults:
        for line in output.splitlines()[-20:] + log.splitlines()[-20:]:
            print("    " + line[:240])
    return bool(faults)


def main():
    options = parse_arguments()
    gpu = open(options.programs / "gpu.lock", "w")
    fcntl.flock(gpu, fcntl.LOCK_EX if options.alone else fcntl.LOCK_SH)

    start = time.time()
    stock, log, faults = run(options, "stock", {})
    failed = report("stock", start, stock, log, faults)
    if failed:
        return 1
    for case in options.only:
        if not re.search(options.narrow, case):
            continue
        build, policy = case.split(":")
        cache = Path(os.environ["JITSPEC_CACHE_DIR"], f"{build}-{policy}")
        shutil.rmtree(cache, ignore_errors=True)
        settings = {
            "JITSPEC_CACHE_DIR": str(cache),
            "JITSPEC_POLICY": policy,
            "JITSPEC_LOG": "info",
        }
        for state in ["cold"] if options.cold_only else ["cold", "warm"]:
            start = time.time()
            output, log, faults = run(options, build, settings)
            hung = "timed out" in faults
            if not faults and output != stock:
                faults.append(f"stock prints {stock!r}")
            faults += check_log(options, log, build, policy, state == "warm")
            failed |= report(f"{case} {state}", start, output, log, faults)
            if hung:
                return 1
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

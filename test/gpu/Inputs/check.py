"""Runs a test program in every build, under every policy, cold and then warm.

Each run must pass, print what the stock build prints, and leave a log that fits
its build and policy: declining everything is no pass. The case native:knobs
forces each knob that `jitspec recipes` lists, and then all of them at once.
"""

import argparse
import fcntl
import json
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ALL = [
    f"{build}:{policy}"
    for build in ("native", "older")
    for policy in ("mismatch", "always", "adaptive")
] + ["native:knobs"]

# A compile may outlast a short program, and then serves its next run.
MOST_ADAPTIVE_RUNS = 5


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
    add("--variant-of", nargs="+", default=[""], help="those that `always` must choose")
    add("--pending", help="a kernel whose variant must be waiting at `checkpoint`")
    add("--every-knob", action="store_true", help="each knob must get to run")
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


def specializes(build, policy):
    return (build, policy) != ("native", "mismatch")


def ask_jitspec(command, settings):
    words = ["jitspec", command, "--json"]
    return json.loads(subprocess.check_output(words, env=os.environ | settings))


def has_run_a_variant(settings):
    """Under the timed policies a variant may run, and still lose its race."""
    return any(
        trial["samples"]
        for kernel in ask_jitspec("report", settings)
        for shape in kernel["shapes"]
        for trial in shape["trials"][1:]
    )


def check_log(options, log, build, policy, warm):
    def has(text):
        return re.search(f"^jitspec: {text}", log, re.MULTILINE)

    if has("warning"):
        yield "it warned"
    if not specializes(build, policy) and has("(compiled|cache hit|chose)"):
        yield "SASS that fits was not left alone"
    if build == "older" and not has("cache hit" if warm else "compiled"):
        yield "nothing came from the " + ("cache" if warm else "bitcode")
    if options.pending and not warm and specializes(build, policy):
        before = log.partition("checkpoint\n")[0]
        if not re.search(f"compiled {options.pending}.* with recipe", before):
            yield f"no variant of {options.pending} was pending"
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


class Hang(Exception):
    pass


class Checker:
    def __init__(self, options, stock):
        self.options, self.stock, self.failed = options, stock, False

    def settings(self, title, policy):
        cache = Path(os.environ["JITSPEC_CACHE_DIR"], title)
        shutil.rmtree(cache, ignore_errors=True)
        return {
            "JITSPEC_CACHE_DIR": str(cache),
            "JITSPEC_POLICY": policy,
            "JITSPEC_LOG": "info",
            # These kernels could never repay a variant.
            "JITSPEC_BUDGET": "unlimited",
        }

    def check(self, title, build, settings, warm, demand=lambda log: []):
        start = time.time()
        output, log, faults = run(self.options, build, settings)
        if not faults and output != self.stock:
            faults.append(f"stock prints {self.stock!r}")
        faults += check_log(self.options, log, build, settings["JITSPEC_POLICY"], warm)
        faults += demand(log)
        if report(title, start, output, log, faults):
            self.failed = True
        if "timed out" in faults:
            raise Hang

    def check_policy(self, build, policy):
        title = f"{build}:{policy}"
        settings = self.settings(f"{build}-{policy}", policy)
        if specializes(build, policy):
            settings["TEST_EXPECTS_VARIANTS"] = "1"
        self.check(f"{title} cold", build, settings, False)
        if not self.options.cold_only:
            self.check(f"{title} warm", build, settings, True)
        timed = specializes(build, policy) and policy != "always"
        if not timed or self.options.variants_optional:
            return
        for _ in range(2, MOST_ADAPTIVE_RUNS):
            if has_run_a_variant(settings):
                return
            self.check(f"{title} again", build, settings, True)
        if not has_run_a_variant(settings):
            self.failed |= report(title, time.time(), "", "", ["no variant ran"])

    def check_recipe(self, build, recipe):
        def demand(log):
            chosen = re.findall(r"chose variant of .*: recipe ([^,]*),", log)
            wanted = set(recipe.split("+"))
            ran = any(wanted <= set(text.split("+")) for text in chosen)
            return ["it did not run"] if self.options.every_knob and not ran else []

        settings = self.settings(f"{build}-{recipe}", "always")
        settings |= {"JITSPEC_RECIPE": recipe, "TEST_HEAT_MS": "0"}
        self.check(f"{build}:knobs {recipe}", build, settings, False, demand)

    def check_knobs(self, build):
        knobs = [knob["words"] for knob in ask_jitspec("recipes", {})]
        words = [word for values in knobs for word in values[:2]]
        # The longest to compile goes first.
        recipes = ["+".join(values[0] for values in knobs), *words]
        with ThreadPoolExecutor(1 if self.options.alone else 4) as pool:
            list(pool.map(lambda recipe: self.check_recipe(build, recipe), recipes))


def main():
    options = parse_arguments()
    gpu = open(options.programs / "gpu.lock", "w")
    fcntl.flock(gpu, fcntl.LOCK_EX if options.alone else fcntl.LOCK_SH)

    start = time.time()
    stock, log, faults = run(options, "stock", {})
    if report("stock", start, stock, log, faults):
        return 1
    checker = Checker(options, stock)
    try:
        for case in filter(re.compile(options.narrow).search, options.only):
            build, policy = case.split(":")
            if policy == "knobs":
                checker.check_knobs(build)
            else:
                checker.check_policy(build, policy)
    except Hang:
        return 1
    return int(checker.failed)


if __name__ == "__main__":
    sys.exit(main())

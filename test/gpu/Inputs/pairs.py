"""Runs programs with each knob forced, and compares with the policy off.

A program takes a seed, and prints a line for each launch.
"""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor


def run(program, seed, **settings):
    done = subprocess.run(
        [program, str(seed)],
        env=os.environ | {f"JITSPEC_{name}": text for name, text in settings.items()},
        capture_output=True,
        text=True,
        timeout=300,
    )
    if done.returncode or "warning" in done.stderr:
        sys.exit(f"{program} {seed} with {settings} failed: {done.stderr[-2000:]}")
    return done


def compare(program, seed, recipe):
    """Returns how many variants ran, and the launches that differ."""
    generic = run(program, seed, POLICY="off")
    varied = run(program, seed, POLICY="always", RECIPE=recipe, LOG="info")
    lines = zip(generic.stdout.splitlines(), varied.stdout.splitlines(), strict=True)
    return varied.stderr.count("chose variant"), [
        f"{program} {seed} with {recipe}: {want}" for want, got in lines if want != got
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--least", type=int, required=True, help="pairs to demand")
    parser.add_argument("programs", nargs="+")
    options = parser.parse_args()
    knobs = json.loads(subprocess.check_output(["jitspec", "recipes", "--json"]))
    recipes = ["early", *(word for knob in knobs for word in knob["words"][:2])]
    # These knobs do nothing without a merge.
    recipes += ["merge2+jam1", "merge2+jam2", "merge2+wide+jam1"]
    recipes.append("+".join(knob["words"][0] for knob in knobs))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = [
            pool.submit(compare, program, seed, recipe)
            for program in options.programs
            for seed, recipe in enumerate(recipes)
        ]
    pairs = sum(run.result()[0] for run in runs)
    differences = [line for run in runs for line in run.result()[1]]
    print(*differences, f"{pairs} pairs, {len(differences)} differences", sep="\n")
    return int(bool(differences) or pairs < options.least)


if __name__ == "__main__":
    sys.exit(main())

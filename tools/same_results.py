"""Checks that another Python, named as the argument, finds in the samples what this one does."""

import json
import math
import subprocess
import sys

RUNS = [
    "mine sample_data/baskets.csv",
    "mine sample_data/orders.csv --by lift --negate rhs",
    "mine sample_data/customers.csv --top 1000",
    "findings sample_data/customers.csv",
    "findings sample_data/baskets.csv",
    "holdout sample_data/customers.csv",
    "itemsets sample_data/baskets.csv",
    "ctarone sample_data/machines.csv --target status",
    "ctarone sample_data/machines.csv --target status --correction permutation",
]
TOLERANCE = 1e-9  # systems round logarithms differently in the last bit


def result(python: str, run: str) -> object:
    line = [python, "-m", "sigmine", *run.split(), "--format", "json", "--quiet"]
    found = json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)
    del found["search"]["seconds"]
    return found


def compare(ours: object, theirs: object, place: str) -> None:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        ours, theirs = list(ours.items()), list(theirs.items())
    if isinstance(ours, list | tuple) and isinstance(theirs, type(ours)):
        compare(len(ours), len(theirs), f"{place}, length")
        for position, pair in enumerate(zip(ours, theirs, strict=True)):
            compare(*pair, f"{place}/{ours[0] if isinstance(ours, tuple) else position}")
    elif isinstance(ours, float) and isinstance(theirs, float):
        if not math.isclose(ours, theirs, rel_tol=TOLERANCE):
            sys.exit(f"{place}: {ours} here, {theirs} there")
    elif ours != theirs:
        sys.exit(f"{place}: {ours!r} here, {theirs!r} there")


if __name__ == "__main__":
    for run in RUNS:
        compare(result(sys.executable, run), result(sys.argv[1], run), run)
        print("Same result:", run, flush=True)

"""Millions of rows: whole runs with the defaults, which must find the planted rules."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed import inputs, peers
from benchmarks.speed.report import CheckError, Comparison, value_of
from benchmarks.speed.suites import SIGMINE
from benchmarks.speed.timing import Bench, seconds_of
from benchmarks.speed.worker import Measured

PRODUCTS, COLUMNS, TOP = 350_000, 50, 100


def scale(bench: Bench) -> Iterator[Comparison]:
    planted = [(str(one), str(other)) for one, other in inputs.PLANTED_PAIRS]
    orders = inputs.orders(3_000_000, PRODUCTS)
    large, small = (
        mine(bench, orders, planted),
        mine(bench, inputs.orders(300_000, PRODUCTS), planted),
    )
    yield Comparison("3 million orders of 350,000 products", large, "a tenth of the rows", small)

    if not bench.quick:
        _, min_count = value_of(bench.alone(peers.sigmine_rules, orders, TOP), orders)
        runs = [bench.alone(peers.with_pyfim, orders, min_count, f, TOP) for f in peers.PYFIM]
        yield Comparison("the same", large, "pyfim, at its best support", min(runs, key=seconds_of))

    planted = [(f"v{column}=0", f"v{column + 1}=0") for column in (0, 2, 5, 7, 10, 12)]
    large, small = (mine(bench, inputs.records(rows, COLUMNS), planted) for rows in (10**7, 10**6))
    yield Comparison("10 million rows x 50 columns", large, "a tenth of the rows", small)


def mine(bench: Bench, path: Path, planted: list[tuple[str, str]]) -> Measured:
    run = bench.whole_process(*SIGMINE, "mine", path, "--format", "json", "--quiet")
    rules = json.loads(value_of(run, path))["rules"]
    found = {(*rule["antecedent"], rule["consequent"]) for rule in rules}
    if missed := set(planted) - found:
        raise CheckError(f"sigmine missed planted rules in {path}: {sorted(missed)}")
    return run

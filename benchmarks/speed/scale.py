"""Millions of rows: whole runs with the defaults, which must find the planted rules."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed import inputs, peers
from benchmarks.speed.report import Comparison
from benchmarks.speed.suites import SIGMINE
from benchmarks.speed.timing import Measured, warm, whole_process

PRODUCTS, COLUMNS, TOP = 350_000, 50, 100


def scale() -> Iterator[Comparison]:
    planted = [(str(one), str(other)) for one, other in inputs.PLANTED_PAIRS]
    orders = inputs.orders(3_000_000, PRODUCTS)
    large, small = mine(orders, planted), mine(inputs.orders(300_000, PRODUCTS), planted)
    yield Comparison("3 million orders of 350,000 products", large, "a tenth of the rows", small)

    _, min_count = warm(peers.sigmine_rules, orders, TOP).value
    runs = [warm(peers.with_pyfim, orders, min_count, name, TOP) for name in ("arules", "eclat")]
    yield Comparison("the same", large, "pyfim, at its best support", min(runs))

    planted = [(f"v{column}=0", f"v{column + 1}=0") for column in (0, 2, 5, 7, 10, 12)]
    large, small = (mine(inputs.records(rows, COLUMNS), planted) for rows in (10**7, 10**6))
    yield Comparison("10 million rows x 50 columns", large, "a tenth of the rows", small)


def mine(path: Path, planted: list[tuple[str, str]]) -> Measured:
    run = whole_process(*SIGMINE, "mine", path, "--format", "json", "--quiet")
    found = {(*rule["antecedent"], rule["consequent"]) for rule in json.loads(run.value)["rules"]}
    if missed := set(planted) - found:
        raise SystemExit(f"sigmine missed planted rules in {path}: {sorted(missed)}")
    return run

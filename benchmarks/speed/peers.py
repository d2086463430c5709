"""One job, done by each tool: from a file to the top rules by leverage, with no filter.

Each function returns the rules' leverages times rows squared, best first.
"""

import csv
import gzip
import heapq
from collections.abc import Iterable
from pathlib import Path

TOP, MAXX = 1000, 4
PYFIM = ("arules", "eclat")


def is_table(path: Path) -> bool:
    return ".csv" in path.suffixes


def read_rows(path: Path) -> list[list[str]]:
    """A plain Python reader, since neither peer has one. Each value of a table is an item."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        if is_table(path):
            rows = csv.reader(lines)
            names = [f"{name}=" for name in next(rows)]
            return [[name + cell for name, cell in zip(names, row, strict=True)] for row in rows]
        if ".basket" in path.suffixes:
            return [[item.strip() for item in line.split(",")] for line in lines]
        return [line.split() for line in lines]


def best(counts: Iterable[tuple[int, int, int]], rows: int, top: int) -> list[int]:
    return heapq.nlargest(top, (count * rows - cover * total for count, cover, total in counts))


def with_pyfim(path: Path, min_count: int, function: str, top: int = TOP) -> list[int]:
    import fim

    rows = read_rows(path)
    target = {"target": "r"} if function == "eclat" else {}
    rules = getattr(fim, function)(
        rows, supp=-min_count, conf=0, zmin=2, zmax=MAXX + 1, mode="o", report="abh", **target
    )
    return best((rule[2:] for rule in rules), len(rows), top)


def with_mlxtend(path: Path, min_count: int) -> list[int]:
    import pandas as pd
    from mlxtend.frequent_patterns import fpgrowth
    from mlxtend.preprocessing import TransactionEncoder

    rows, encoder = read_rows(path), TransactionEncoder()
    held = pd.DataFrame(encoder.fit_transform(rows))
    found = fpgrowth(held, min_support=(min_count - 0.5) / len(rows), max_len=MAXX + 1)
    # Its own association_rules would also form every rule with several consequents.
    counts = dict(zip(found.itemsets, (found.support * len(rows)).round().astype(int), strict=True))
    rules = (
        (int(count), int(counts[items - {item}]), int(counts[frozenset([item])]))
        for items, count in counts.items()
        if len(items) > 1
        for item in items
    )
    return best(rules, len(rows), TOP)


def sigmine_rules(path: Path, top: int = TOP) -> tuple[list[int], int]:
    """The scores, and the smallest count among the rules: the peers' best minimum support."""
    import sigmine

    result = sigmine.mine(path, top=top, filter="none", bins=0)
    rules = result.rules
    scores = rules.count * result.data["rows"] - rules.antecedent_count * rules.consequent_count
    return scores.tolist(), int(rules.count.min())

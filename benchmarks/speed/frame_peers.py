"""Jobs that start from a pandas frame, done by sigmine and by the peer that is made for each."""

import math
import re
from pathlib import Path
from typing import Any

from benchmarks.speed.jobs import Timed
from benchmarks.speed.peers import TOP, read_rows

PYSUBGROUP = ("Apriori", "DFS")


def order_lines(path: Path) -> Any:
    import numpy as np
    import pandas as pd

    baskets = read_rows(path)
    orders = np.repeat(np.arange(len(baskets)), [len(basket) for basket in baskets])
    items = np.fromiter((int(item) for basket in baskets for item in basket), np.int64)
    return pd.DataFrame({"order": orders, "item": items})


def sigmine_pairs(path: Path) -> Timed:
    """Gives the top pairs' leverages, and a minimum support that only just finds them all."""
    import sigmine

    frame = order_lines(path)

    def call() -> tuple[list[float], float]:
        columns = {"id_column": "order", "item_column": "item"}
        result = sigmine.mine(frame, **columns, maxx=1, top=TOP, filter="none")
        rules, rows = result.rules, result.data["rows"]
        leverages = (rules.count - rules.antecedent_count / rows * rules.consequent_count) / rows
        return leverages.tolist(), (int(rules.count.min()) - 0.5) / rows

    yield call


def with_fastapriori(path: Path, min_support: float) -> Timed:
    from fastapriori import find_associations

    frame = order_lines(path)

    def call() -> list[float]:
        pairs = find_associations(frame, "order", "item", min_support=min_support, sorted_by=None)
        return pairs["leverage"].nlargest(TOP).tolist()

    yield call


def sigmine_subgroup(path: Path, outcome: str, cuts: int, depth: int) -> Timed:
    """Gives the best rule's leverage."""
    import pandas as pd

    import sigmine

    frame = pd.read_csv(path)
    options = {"rhs": outcome, "cuts": cuts, "maxx": depth, "top": 1, "filter": "none"}
    yield lambda: sigmine.mine(frame, **options)[0].leverage


def with_pysubgroup(path: Path, outcome: str, cuts: int, depth: int, algorithm: str) -> Timed:
    """Gives the best subgroup's WRAcc, among conjunctions of the items that sigmine makes."""
    import pandas as pd
    import pysubgroup as ps

    import sigmine

    frame = pd.read_csv(path)

    def selector(item: str) -> Any:
        column, sign, text = re.split("(<=|>|=)", item, maxsplit=1)
        if sign == "=":
            return ps.EqualitySelector(
                column, text if frame[column].dtype.kind == "O" else int(text)
            )
        above = math.nextafter(float(text), math.inf)  # its intervals hold only their lower end
        ends = (-math.inf, above) if sign == "<=" else (above, math.inf)
        return ps.IntervalSelector(column, *ends)

    target = selector(outcome)
    items = sigmine.mine(frame, rhs=outcome, cuts=cuts, maxx=1).codebook.item_names
    space = [each for each in map(selector, items) if each.attribute_name != target.attribute_name]

    def call() -> float:
        goal, measure = ps.BinaryTarget(target_selector=target), ps.WRAccQF()
        task = ps.SubgroupDiscoveryTask(frame, goal, space, measure, result_set_size=1, depth=depth)
        return float(getattr(ps, algorithm)().execute(task).results[0][0])

    yield call

"""Finds the top rules, and measures given ones."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.engine.index import Index
from sigmine.engine.query import RuleQuery
from sigmine.engine.sweeps import Search, SearchJob
from sigmine.items.literals import NO_LITERAL
from sigmine.methods.rules.arrays import MeasuredRules, Rules
from sigmine.methods.rules.measuring import measure, rule_tables
from sigmine.methods.rules.walker import RuleWalker
from sigmine.parallel.runner import Runner

__all__ = ["find_rules", "measure_rules", "rule_tables"]

MOST_RULES_PER_TASK = 16_384
SMALLEST_TASK = 20_000_000  # rules times rows


def find_rules(index: Index, query: RuleQuery, runner: Runner) -> tuple[MeasuredRules, bool]:
    """The top rules in order, and whether the search ran to its end."""
    search = Search(SearchJob(index, query, RuleWalker), runner)
    complete = search.run("Rules")
    entries = search.ranking.ranked()
    lengths = entries["size"] - 1
    literals = entries["literals"]
    consequents = literals[np.arange(len(entries)), lengths]
    antecedents = literals[:, : lengths.max(initial=1)].copy()
    antecedents[np.arange(antecedents.shape[1]) >= lengths[:, None]] = NO_LITERAL
    if query.filter != "significant" and query.by != "p":  # the search needed no p-values
        return measure_rules(index, Rules(antecedents, consequents), runner.local), complete
    count, cover, total = (entries[name].astype(np.int64) for name in ("count", "cover", "total"))
    log_p = entries["log_p"].copy()
    return MeasuredRules(antecedents, consequents, count, cover, total, log_p), complete


class _Batch(NamedTuple):
    places: NDArray[np.intp]
    antecedents: NDArray[np.int32]
    consequents: NDArray[np.int32]


class _Measured(NamedTuple):
    places: NDArray[np.intp]
    counts: NDArray[np.int64]
    log_p: NDArray[np.float64]


class _MeasureJob:
    def __init__(self, index: Index) -> None:
        self.index = index

    def run(self, batch: _Batch, _: None, stop: bytearray) -> _Measured:
        return _Measured(batch.places, *measure(self.index, *batch[1:], stop))


def measure_rules(index: Index, rules: Rules, runner: Runner) -> MeasuredRules:
    """The rules with their counts and p-values on the indexed rows, whatever the time limit."""
    counts, log_p = np.zeros((3, len(rules)), np.int64), np.zeros(len(rules))

    def collect(part: _Measured) -> None:
        counts[:, part.places], log_p[part.places] = part.counts, part.log_p

    order = np.lexsort(rules.antecedents.T[::-1])  # neighbours then share generalisations
    fewest = SMALLEST_TASK // max(index.rows, 1) + 1
    size = min(max(len(rules) // (4 * runner.workers), fewest), MOST_RULES_PER_TASK)
    batches = [
        _Batch(places, rules.antecedents[places], rules.consequents[places])
        for places in (order[start : start + size] for start in range(0, len(rules), size))
    ]
    job = _MeasureJob(index)
    if len(batches) == 1 and len(rules) < fewest:
        runner.run_briefly(job, batches[0], None, collect)
    else:
        runner.run(job, batches, collect, hint=lambda: None, stage="Testing rules", timed=False)
    count, cover, total = counts
    return MeasuredRules(rules.antecedents, rules.consequents, count, cover, total, log_p)

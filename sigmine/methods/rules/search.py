"""Finds the top rules, and measures given ones."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.engine.index import Index
from sigmine.engine.query import RuleQuery
from sigmine.engine.sweeps import Search, SearchJob
from sigmine.items.literals import NO_LITERAL
from sigmine.methods.rules.arrays import MeasuredRules, Rules
from sigmine.methods.rules.measuring import MEASURES, measure, rule_tests, stratum_tables
from sigmine.methods.rules.walker import RuleWalker
from sigmine.parallel.runner import Runner, Stop

__all__ = ["find_rules", "measure_rules", "rule_tests", "stratum_tables"]

ALWAYS_MEASURED = 1000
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
    has_tests = query.filter == "significant" or query.by == "p"
    if has_tests and not _further_measures(index):
        count, cover, total = (
            entries[name].astype(np.int64) for name in ("count", "cover", "total")
        )
        log_p = entries["log_p"].copy()
        return MeasuredRules(antecedents, consequents, count, cover, total, log_p), complete
    rules = Rules(antecedents, consequents)
    found = measure_rules(index, rules, runner.local, entries["log_p"] if has_tests else None)
    return found, complete and len(found) == len(rules)


def _further_measures(index: Index) -> list[str]:
    """The optional fields of MeasuredRules that this data calls for."""
    return [
        *["known_count", "complete_count", "complete_consequent_count"] * index.has_missing,
        *["expected_count", "adjusted_odds_ratio"] * (index.dataset.strata is not None),
        *["group_count"] * (index.dataset.groups is not None),
    ]


class _Batch(NamedTuple):
    places: NDArray[np.intp]
    rules: Rules


class _MeasureJob(NamedTuple):
    indexed: Index
    tests: bool

    def run(
        self, batch: _Batch, _: None, stop: Stop
    ) -> tuple[NDArray[np.intp], NDArray[np.void] | None]:
        places, rules = batch
        return places, measure(self.indexed, rules.antecedents, rules.consequents, self.tests, stop)


def measure_rules(
    index: Index, rules: Rules, runner: Runner, log_p: NDArray[np.float64] | None = None
) -> MeasuredRules:
    """The rules with their counts on the indexed rows, and their p-values unless those are given.

    If time runs out, it is the first of the rules, and at least ALWAYS_MEASURED of them.
    """
    measures, is_done = np.zeros(len(rules), MEASURES), np.zeros(len(rules) + 1, np.bool_)

    def collect(part: tuple[NDArray[np.intp], NDArray[np.void] | None]) -> None:
        places, found = part
        if found is not None:
            measures[places], is_done[places] = found, True

    # Tiers of doubling size go in turn. Sorted within one, neighbours share generalisations.
    tiers = np.frexp(np.arange(len(rules)) // ALWAYS_MEASURED)[1]
    order = np.lexsort((*rules.antecedents.T[::-1], tiers))
    job = _MeasureJob(index, log_p is None)
    for places, timed in (order[:ALWAYS_MEASURED], False), (order[ALWAYS_MEASURED:], True):
        fewest = SMALLEST_TASK // max(index.rows, 1) + 1
        size = min(max(len(places) // (4 * runner.workers), fewest), MOST_RULES_PER_TASK)
        parts = [places[start : start + size] for start in range(0, len(places), size)]
        batches = [
            _Batch(part, Rules(rules.antecedents[part], rules.consequents[part])) for part in parts
        ]
        if len(batches) == 1 and len(places) < fewest:
            runner.run_briefly(job, batches[0], None, collect)
        elif batches:
            runner.run(job, batches, collect, hint=lambda: None, stage="Testing rules", timed=timed)
    if log_p is not None:
        measures["log_p"] = log_p
    names = ["count", "antecedent_count", "consequent_count", "log_p", *_further_measures(index)]
    fields = {name: measures[name].copy() for name in names}
    measured = MeasuredRules(rules.antecedents, rules.consequents, **fields)
    return measured.take(slice(int(is_done.argmin())))

"""`mine`: the top rules, with a correction for the size of the whole search."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, Unpack

import numpy as np

from sigmine.items.encoder import fingerprint
from sigmine.items.literals import NO_LITERAL
from sigmine.methods.rules.arrays import MeasuredRules
from sigmine.methods.rules.queries import rule_query, rule_sides, rule_space
from sigmine.methods.rules.result import RuleSet
from sigmine.methods.rules.search import find_rules, rule_tables
from sigmine.methods.steps import Prepared, describe_settings, describe_space, sort_keywords
from sigmine.options.keywords import MineKeywords
from sigmine.options.settings import MineSettings
from sigmine.parallel.launch import open_runner
from sigmine.parallel.runner import ThreadRunner
from sigmine.read.reader import read
from sigmine.results.base import Run
from sigmine.stats.corrections import critical_values, log_level, penalise, rule_penalties

# The look for the nearest miss is bounded, as a loose threshold prunes little.
_NEAREST_MAXX = 2
_NEAREST_ALPHA = 0.05
_NEAREST_SECONDS = 1.0


def mine(data: object, **options: Unpack[MineKeywords]) -> RuleSet:
    """Find the exact top rules, by default those that are significant over the whole search.

    `data` is a path, several paths, a data frame, an array or a list of baskets. The keywords
    are the options of `sigmine mine`, with underscores.

    >>> baskets = [["tea", "milk"]] * 20 + [["beer"]] * 20
    >>> [str(rule) for rule in mine(baskets, rhs="milk")]
    ['tea -> milk']
    """
    settings, reading, running = sort_keywords(MineSettings, options)
    prepared = Prepared(read(data, reading), reading, settings.exclude)
    mining = Mining(prepared, settings, running.threads)
    with open_runner(**running.as_dict()) as runner:
        rules, complete = find_rules(prepared.index, mining.query, runner)
    return mining.result("mine", rules, complete)


class Mining:
    """A search for rules on all rows, ready to run."""

    def __init__(self, prepared: Prepared, settings: MineSettings, threads: int | None) -> None:
        self.prepared, self.settings, self._threads = prepared, settings, threads
        literals = prepared.literals
        sides = rule_sides(literals, settings)
        self._space = rule_space(literals, sides, settings.maxx)
        self._penalties = rule_penalties(self._space, settings.correction)
        critical = critical_values(settings.alpha, self._penalties)
        self.query = rule_query(settings, literals.names, sides, prepared.index.rows, critical)

    def result(self, command: str, rules: MeasuredRules, complete: bool) -> RuleSet:
        prepared, settings = self.prepared, self.settings
        sizes = np.count_nonzero(rules.antecedents != NO_LITERAL, axis=1)
        # `explain` may ask about a rule that is longer than any in the search.
        adjusted = penalise(rules.log_p, np.minimum(sizes, settings.maxx) - 1, self._penalties)
        search = describe_space(self._space, settings.alpha, self._penalties)
        search |= {"complete": complete, "seconds": prepared.seconds()}
        data = prepared.data | {"fingerprints": [fingerprint(prepared.dataset)]}
        run = Run(
            command, describe_settings(settings, prepared.reading), data, search, prepared.notes
        )
        return RuleSet(
            run,
            rules,
            adjusted,
            prepared.encoding,
            tables=partial(rule_tables, prepared.index),
            nearest_miss=self._nearest_miss if settings.filter == "significant" else None,
        )

    def _nearest_miss(self) -> dict[str, Any] | None:
        """The short rule, within the user's limits, that came closest to its critical value."""
        longest = min(self.settings.maxx, _NEAREST_MAXX)
        loose = replace(self.query, top=1, by="p", m_estimate=Fraction(0))
        misses = []
        with ThreadRunner(self._threads, _NEAREST_SECONDS) as runner:
            for maxx in range(1, longest + 1):
                query = replace(loose, log_critical=(log_level(_NEAREST_ALPHA),) * maxx)
                best, complete = find_rules(self.prepared.index, query, runner)
                misses += [self._describe_miss(best)] if len(best) else []
        if not misses:
            return None
        nearest = min(misses, key=lambda miss: miss["log10_p"] - miss["log10_critical"])
        return nearest | {"maxx": longest, "complete": complete}

    def _describe_miss(self, best: MeasuredRules) -> dict[str, Any]:
        names = self.prepared.literals.names
        antecedent = [names[i] for i in best.antecedents[0].tolist() if i != NO_LITERAL]
        return {
            "rule": f"{' & '.join(antecedent)} -> {names[int(best.consequents[0])]}",
            "log10_p": float(best.log_p[0]) / math.log(10),
            "log10_critical": self.query.log_critical[len(antecedent) - 1] / math.log(10),
        }

"""`mine`: the top rules, with a correction for the size of the whole search."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TypeVar

import numpy as np

from sigmine.engine.index import Index
from sigmine.items.encoder import fingerprint
from sigmine.items.literals import NO_LITERAL
from sigmine.methods.rules.arrays import MeasuredRules
from sigmine.methods.rules.mined import MinedRules, Miss
from sigmine.methods.rules.queries import rule_query, rule_sides, rule_space
from sigmine.methods.rules.result import RuleSet
from sigmine.methods.rules.search import find_rules, rule_tests
from sigmine.methods.steps import Prepared, runner_for
from sigmine.options.declare import takes
from sigmine.options.settings import MineSettings
from sigmine.parallel.runner import ThreadRunner
from sigmine.read.reader import read
from sigmine.results.run import CorrectedSearch, Run
from sigmine.stats.corrections import WITHIN_SEARCH, log_level

# The look for the nearest miss is bounded, as a loose threshold prunes little.
_NEAREST_MAXX = 2
_NEAREST_ALPHA = 0.05
_NEAREST_SECONDS = 1.0

Mined = TypeVar("Mined", bound=MinedRules)


@takes(MineSettings)
def mine(data: object, settings: MineSettings) -> RuleSet:
    """Find the exact top rules, by default those that are significant over the whole search.

    `data` is a path, several paths, a data frame, an array or a list of baskets.

    >>> baskets = [["tea", "milk"]] * 20 + [["beer"]] * 20
    >>> [str(rule) for rule in mine(baskets, rhs="milk")]
    ['tea -> milk']
    """
    mining = Mining(Prepared(read(data, settings), settings, settings.exclude), settings)
    with runner_for(settings) as runner:
        rules, complete = find_rules(mining.prepared.index, mining.query, runner)
    return mining.result(MinedRules, "mine", rules, complete)


class Mining:
    """A search for rules on all rows, ready to run."""

    def __init__(self, prepared: Prepared, settings: MineSettings) -> None:
        self.prepared, self.settings = prepared, settings
        literals = prepared.literals
        sides = rule_sides(literals, settings)
        self.space = rule_space(literals, sides, settings.maxx)
        self.correction = WITHIN_SEARCH[settings.correction]
        critical = self.correction.log_critical(settings.alpha, self.space)
        self.query = rule_query(settings, literals.names, sides, prepared.index.rows, critical)

    def result(
        self, kind: type[Mined], command: str, rules: MeasuredRules, complete: bool
    ) -> Mined:
        prepared, settings = self.prepared, self.settings
        sizes = np.count_nonzero(rules.antecedents != NO_LITERAL, axis=1)
        # `explain` may ask about a rule that is longer than any in the search.
        layers = np.minimum(sizes, settings.maxx) - 1
        adjusted = self.correction.adjust(rules.log_p, layers, self.space)
        search = CorrectedSearch(
            complete=complete,
            seconds=prepared.seconds(),
            rule_space=sum(self.space),
            log10_critical=self.correction.log10_critical(settings.alpha, self.space),
        )
        data = replace(prepared.data, fingerprints=[fingerprint(prepared.dataset)])
        run = Run(command, prepared.allowance.recorded(settings), data, search, prepared.notes)
        tables = partial(rule_tests, prepared.index)
        result = kind(run, rules, adjusted, prepared.codebook, tables=tables)
        if settings.filter == "significant" and not result:
            result.nearest_miss = self._nearest_miss
            result.unallowed = self.unallowed if data.strata or data.groups else None
        return result

    def unallowed(self) -> str | None:
        """The best rule that a quick search finds with no strata or groups."""
        plain = Index(replace(self.prepared.dataset, strata=None, groups=None))
        with ThreadRunner(self.settings.threads, _NEAREST_SECONDS) as runner:
            best, complete = find_rules(plain, replace(self.query, top=1), runner)
        return self.result(MinedRules, "mine", best, complete).text(0) if len(best) else None

    def _nearest_miss(self) -> Miss | None:
        """The short rule, within the user's limits, that came closest to its critical value."""
        longest = min(self.settings.maxx, _NEAREST_MAXX)
        loose = replace(self.query, top=1, by="p", m_estimate=Fraction(0))
        misses = []
        with ThreadRunner(self.settings.threads, _NEAREST_SECONDS) as runner:
            for maxx in range(1, longest + 1):
                query = replace(loose, log_critical=(log_level(_NEAREST_ALPHA),) * maxx)
                best, complete = find_rules(self.prepared.index, query, runner)
                for rule in self.result(MinedRules, "mine", best, complete):
                    critical = self.query.log_critical[len(rule.antecedent) - 1] / math.log(10)
                    misses.append((str(rule), rule.log10_p, critical))
        nearest = min(misses, key=lambda miss: miss[1] - miss[2], default=None)
        return nearest and Miss(*nearest, longest, complete)

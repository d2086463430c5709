"""`explain`: one rule's tests, and why `mine` lists it or does not."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from sigmine.engine.query import RuleQuery
from sigmine.items.literals import NO_LITERAL
from sigmine.items.patterns import negation_options
from sigmine.methods.rules.arrays import MeasuredRules, Rules
from sigmine.methods.rules.explanation import Explanation, Stratum, weakest_in_strata
from sigmine.methods.rules.mine import Mining
from sigmine.methods.rules.mined import MinedRules
from sigmine.methods.rules.queries import exact
from sigmine.methods.rules.result import Rule, tables_of
from sigmine.methods.rules.rule_text import WrittenRule, item_names, parse_rule
from sigmine.methods.rules.search import find_rules, measure_rules, stratum_tables
from sigmine.methods.steps import Prepared, runner_for
from sigmine.options.choices import Filter
from sigmine.options.declare import takes
from sigmine.options.settings import MineSettings
from sigmine.output.columns import LN10
from sigmine.output.spelling import p_text
from sigmine.parallel.runner import Runner, ThreadRunner
from sigmine.read.reader import read
from sigmine.read.source import Source
from sigmine.stats.effects import MEASURES
from sigmine.wording import option_name, plural

_DEEPER_LISTS = (1_000, 10_000)  # where a rule that misses the top k is looked for


@takes(MineSettings)
def explain(data: object, rule: WrittenRule | Rule, settings: MineSettings) -> Explanation:
    """Measure and test one rule, and say where `mine` ranks it or what keeps it out.

    `rule` is text such as `"a & b -> c"`, a pair `(["a", "b"], "c")` or a `Rule`. `data` and the
    keywords are as for `mine`.

    >>> baskets = [["tea", "milk"]] * 20 + [["beer"]] * 20
    >>> explain(baskets, "tea -> milk", rhs="milk").rank
    1
    """
    written = (rule.antecedent, rule.consequent) if isinstance(rule, Rule) else rule
    source = read(data, settings)
    prepared = Prepared(source, settings, settings.exclude)
    names = item_names(written, prepared.literals)
    lacking = [name for name in names if prepared.literals.find(name) is None]
    if lacking:  # the rule may need a new cut point, or an excluded column to be read after all
        excluded = prepared.codebook.excluded
        unused = [name for name in excluded if not any(name + s in str(written) for s in "=<>")]
        prepared = Prepared(source, settings, unused, prepared.allowance, names)
    mining = Mining(prepared, settings)
    antecedent, consequent = parse_rule(written, prepared.literals)
    with runner_for(settings) as runner:
        trial = _Trial(mining, antecedent, consequent, runner)
        failures = list(trial.failures())
        rank, failures, complete = (None, failures, True) if failures else trial.place()
    found = mining.result(MinedRules, "explain", trial.rule, complete)
    added = [name for name in lacking if name.removeprefix("not ") in prepared.codebook.aliases]
    return Explanation(found, failures, rank, _strata(found, source, prepared), added)


def _strata(found: MinedRules, source: Source, prepared: Prepared) -> list[Stratum]:
    """The table in each stratum, for the weakest of the stratified tests."""
    if (labels := prepared.dataset.strata) is None:
        return []
    without = weakest_in_strata(found.tests(0)).without
    left_out = None if without is None else found.names.find(without)
    antecedent, consequent = found.rules.antecedents[0].tolist(), int(found.rules.consequents[0])
    tables = stratum_tables(prepared.index, antecedent, consequent, left_out).tolist()
    names = prepared.allowance.stratum_names(source, labels)
    return [Stratum(name, *table) for name, table in zip(names, tables, strict=True)]


class _Trial:
    """Holds one rule against each demand of a search, and words those that it fails."""

    def __init__(
        self, mining: Mining, antecedent: list[int], consequent: int, runner: Runner
    ) -> None:
        self._settings, self._query = mining.settings, mining.query
        self._index, self._literals = mining.prepared.index, mining.prepared.literals
        self._antecedent, self._consequent = antecedent, consequent
        self._mining, self._runner = mining, runner
        alone = Rules(np.array([antecedent], np.int32), np.array([consequent], np.int32))
        self.rule = measure_rules(self._index, alone, runner)
        self._counts = tables_of(self.rule, self._index.rows)
        self._tests = mining.result(MinedRules, "explain", self.rule, True).tests(0)

    def failures(self) -> Iterator[str]:
        size, query = len(self._antecedent), self._query
        if size > query.maxx:
            yield f"It has {size} antecedent items, and {option_name('maxx')} is {query.maxx}."
        yield from self._barred_items()
        if not self.rule.count[0]:
            yield "It holds in no row."
            return
        yield from self._unmet_limits()
        is_filtered = size <= query.maxx and query.filter != "none"
        if is_filtered and not self._rank_in(self._within(size, query.filter)):
            reasons = {"nonredundant": self._redundancy, "productive": self._unproductiveness}
            yield reasons.get(query.filter, self._insignificance)()

    def place(self) -> tuple[int | None, list[str], bool]:
        """For a rule that fails nothing: its rank or why it has none, and whether that is final."""
        top = self._query.top
        deeper = [length for length in _DEEPER_LISTS if top and length > top]
        place = ""
        for length in (top, *deeper):
            rules, complete = find_rules(
                self._index, replace(self._query, top=length), self._runner
            )
            if not complete and not place:
                return None, ["It passes every test, but time ran out before it was ranked."], False
            if not complete:
                break
            rank = self._rank_in(rules)
            if rank and length == top:
                return rank, [], True
            if not rank and (rival := self._rank_in(rules, by_shape=True)):
                best = self._mining.result(MinedRules, "mine", rules, True).text(rival - 1)
                reason = f"It passes every test, but yields to the best rule of its shape: {best}."
                return None, [reason], True
            place = f"number {rank:,}" if rank else f"below the top {len(rules):,}"
            if rank:
                break
        limit = f"{option_name('top')} is {top or 0:,}"
        reason = f"It passes every test, but is {place} by {self._query.by}, and {limit}."
        return None, [reason], True

    def _within(self, size: int, filter: Filter) -> MeasuredRules:
        """The rules of up to `size` of its items that the search's filter keeps, surest first."""
        literals = np.arange(len(self._query.in_antecedent))
        sides = np.isin(literals, self._antecedent), literals == self._consequent
        critical = self._query.log_critical[:size]
        query = RuleQuery(*sides, self._query.name_rank, critical, None, "confidence", filter)
        with ThreadRunner(self._settings.threads) as untimed:
            return find_rules(self._index, query, untimed)[0]

    def _rank_in(self, rules: Rules, by_shape: bool = False) -> int | None:
        """Its place from 1, or that of a rule which differs from it in cut points at most."""
        if (spare := rules.antecedents.shape[1] - len(self._antecedent)) < 0:
            return None
        shapes = self._literals.shapes
        keys = np.append(shapes if by_shape else np.arange(len(shapes)), NO_LITERAL)
        own = np.sort(keys[self._antecedent + [NO_LITERAL] * spare])
        same = (np.sort(keys[rules.antecedents]) == own).all(axis=1)
        same &= keys[rules.consequents] == keys[self._consequent]
        return int(same.argmax()) + 1 if same.any() else None

    def _barred_items(self) -> Iterator[str]:
        remaining = self._literals.remaining(self._settings.exclude)
        places = [(literal, "lhs", self._query.in_antecedent) for literal in self._antecedent]
        for literal, side, allowed in [
            *places,
            (self._consequent, "rhs", self._query.in_consequent),
        ]:
            name = self._literals.names[literal]
            if allowed[literal] or not self._index.literal_counts()[literal]:
                continue
            if not remaining[literal]:
                yield f"{option_name('exclude')} leaves out {name}."
            elif literal >= len(allowed) // 2 and self._settings.negate not in (side, "both"):
                yield f"The negation {name} needs {negation_options(side)}."
            else:
                yield f"{option_name(side)} does not admit {name}."

    def _unmet_limits(self) -> Iterator[str]:
        if (count := int(self.rule.count[0])) < (fewest := self._settings.min_count):
            yield f"It holds in {plural(count, 'row')}, and {option_name('min_count')} is {fewest}."
        for name in MEASURES:
            value = Fraction(*(np.ravel(part).item() for part in self._counts.fraction(name)))
            limit = getattr(self._settings, f"min_{name}")
            if limit is None:
                continue
            keyword, expected = option_name(f"min_{name}"), self.rule.expected_count
            if value < exact(limit):
                yield f"Its {name} is {float(value):.6g}, and {keyword} is {limit:g}."
            elif name in ("lift", "leverage") and self._settings.factors and expected is not None:
                adjusted = self._counts.adjusted(name, expected)[0]
                if adjusted < limit and not np.isclose(adjusted, limit, 1e-12, 0):
                    yield f"Its adjusted {name} is {adjusted:.6g}, and {keyword} is {limit:g}."

    def _redundancy(self) -> str:
        idle = [test.without for test in self._tests if test.rows == "all" and not test.c + test.d]
        name = idle[-1] or self._literals.names[self._antecedent[0]]
        return f"It is redundant: without {name}, it covers the same rows."

    def _unproductiveness(self) -> str:
        size, counts = len(self._antecedent), self._counts
        rival, names = counts.ny[0] / counts.k[0], "all rows"
        # The surest of the shorter rules is itself productive, unless none beats the base rate.
        if size > 1 and len(shorter := self._within(size - 1, "productive")):
            items = [self._literals.names[i] for i in shorter.antecedents[0] if i != NO_LITERAL]
            rival, names = (
                tables_of(shorter, counts.rows).measure("confidence")[0],
                " & ".join(items),
            )
        return (
            f"It is not productive: its confidence of {counts.measure('confidence')[0]:.4g} does "
            f"not beat the {rival:.4g} of {names}."
        )

    def _insignificance(self) -> str:
        critical = self._query.log_critical[len(self._antecedent) - 1] / LN10
        # A rule that fails a plain test does not owe its fate to strata or groups.
        test = max(
            self._tests, key=lambda t: (t.kind == "plain" and t.log10_p > critical, t.log10_p)
        )
        general = "all other rows"
        if test.without is not None and len(self._antecedent) > 1:
            general = f"the same rule without {test.without}"
        return (
            f"It is not significant: against {general}{test.manner}, p is "
            f"{p_text(test.log10_p, 3)}, above the critical value of {p_text(critical, 3)}."
        )

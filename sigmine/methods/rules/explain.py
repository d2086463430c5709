"""Tries one rule: the tests and limits that it fails, or else its place in `mine`'s list."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from sigmine.engine.query import RuleQuery, exact
from sigmine.items.literals import NO_LITERAL
from sigmine.items.patterns import negation_options
from sigmine.methods.rules.arrays import MeasuredRules, Rules
from sigmine.methods.rules.explanation import Explanation, Place, Stratum, weakest_in_strata
from sigmine.methods.rules.mine import Mining
from sigmine.methods.rules.mined import MinedRules
from sigmine.methods.rules.result import tables_of
from sigmine.methods.rules.rule_text import WrittenRule, item_names, parse_rule
from sigmine.methods.rules.search import find_rules, measure_rules, stratum_tables
from sigmine.methods.steps import Prepared, runner_for
from sigmine.options.choices import Filter
from sigmine.options.settings import MineSettings
from sigmine.output.columns import LN10
from sigmine.output.spelling import p_text
from sigmine.parallel.runner import Runner, ThreadRunner
from sigmine.read.source import Source
from sigmine.stats.effects import MEASURES
from sigmine.wording import option_name, plural

_DEEPER_LISTS = (1_000, 10_000)  # where a rule that misses the top k is looked for
# A search of so many rules times rows is brief even if nothing prunes it. How far a larger one is
# pruned shows only in running it, so that gets a quick look.
_BRIEF_SEARCH = 1e11
_QUICK_LOOK_SECONDS = 2.0


def explain_rule(
    source: Source,
    written: WrittenRule,
    settings: MineSettings,
    place: Callable[["Trial"], Place],
    command: str,
) -> Explanation:
    """`place` is asked about a rule that fails nothing, and speaks for `command`."""
    prepared = Prepared(source, settings, settings.exclude)
    names = item_names(written, prepared.literals)
    lacking = [name for name in names if prepared.literals.find(name) is None]
    if lacking:  # the rule may need a new cut point, or an excluded column to be read after all
        excluded = prepared.codebook.excluded
        unused = [name for name in excluded if not any(name + s in str(written) for s in "=<>")]
        prepared = Prepared(source, settings, unused, prepared.allowance, names)
    trial = Trial(Mining(prepared, settings), *parse_rule(written, prepared.literals))
    failures = list(trial.failures())
    placed = Place(reasons=failures) if failures else place(trial)
    found = trial.mining.result(MinedRules, "explain", trial.rule, placed.complete)
    added = [name for name in lacking if name.removeprefix("not ") in prepared.codebook.aliases]
    return Explanation(found, command, placed, _strata(found, source, prepared), added)


def place_in_top(trial: "Trial") -> Place:
    """Where `mine` ranks the rule. A long search is made only for those who give it time."""
    mining, settings = trial.mining, trial.mining.settings
    is_brief = sum(mining.space) * mining.prepared.index.rows <= _BRIEF_SEARCH
    is_quick_look = not (is_brief or settings.time_limit or settings.scheduler)
    running = settings.changed(time_limit=_QUICK_LOOK_SECONDS) if is_quick_look else settings
    with runner_for(running) as runner:
        if place := _ranked(trial, runner):
            return place
    reason = "It passes every test, but time ran out before it was ranked."
    if is_quick_look:
        reason = (
            "It passes every test. Its rank takes a longer search, which "
            f"{option_name('time_limit')} would allow."
        )
    return Place(reasons=[reason], is_settled=False, complete=is_quick_look)


def _ranked(trial: "Trial", runner: Runner) -> Place | None:
    """None if time runs out before the top k is known."""
    mining, top, place = trial.mining, trial.mining.query.top, ""
    for length in (top, *(length for length in _DEEPER_LISTS if top and length > top)):
        query = replace(mining.query, top=length)
        rules, complete = find_rules(mining.prepared.index, query, runner)
        if not complete:
            break
        rank = trial.rank_in(rules)
        if rank and length == top:
            return Place(rank)
        if not rank and (rival := trial.rank_in(rules, by_shape=True)):
            best = mining.result(MinedRules, "mine", rules, True).text(rival - 1)
            reason = f"It passes every test, but yields to the best rule of its shape: {best}."
            return Place(reasons=[reason])
        place = f"number {rank:,}" if rank else f"below the top {len(rules):,}"
        if rank:
            break
    limit = f"{option_name('top')} is {top or 0:,}"
    reason = f"It passes every test, but is {place} by {mining.query.by}, and {limit}."
    return Place(reasons=[reason]) if place else None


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


class Trial:
    """Holds one rule against each demand of a search, and words those that it fails."""

    def __init__(self, mining: Mining, antecedent: list[int], consequent: int) -> None:
        self._settings, self._query = mining.settings, mining.query
        self._index, self._literals = mining.prepared.index, mining.prepared.literals
        self._antecedent, self._consequent = antecedent, consequent
        self.mining = mining
        alone = Rules(np.array([antecedent], np.int32), np.array([consequent], np.int32))
        with ThreadRunner(1) as runner:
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
        if is_filtered and not self.rank_in(self._within(size, query.filter)):
            reasons = {"nonredundant": self._redundancy, "productive": self._unproductiveness}
            yield reasons.get(query.filter, self._insignificance)()

    def _within(self, size: int, filter: Filter) -> MeasuredRules:
        """The rules of up to `size` of its items that the search's filter keeps, surest first."""
        literals = np.arange(len(self._query.in_antecedent))
        sides = np.isin(literals, self._antecedent), literals == self._consequent
        critical = self._query.log_critical[:size]
        query = RuleQuery(*sides, self._query.name_rank, critical, None, "confidence", filter)
        with ThreadRunner(self._settings.threads) as untimed:
            return find_rules(self._index, query, untimed)[0]

    def rank_in(self, rules: Rules, by_shape: bool = False) -> int | None:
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

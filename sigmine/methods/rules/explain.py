"""`explain`: one rule's tests, and why `mine` lists it or does not."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import Unpack

import numpy as np

from sigmine.items.literals import NO_LITERAL
from sigmine.methods.rules.arrays import MeasuredRules, Rules
from sigmine.methods.rules.explanation import Explanation
from sigmine.methods.rules.mine import Mining
from sigmine.methods.rules.queries import exact
from sigmine.methods.rules.result import Rule
from sigmine.methods.rules.rule_text import WrittenRule, parse_rule
from sigmine.methods.rules.search import find_rules, measure_rules, rule_tables
from sigmine.methods.steps import Prepared, sort_keywords
from sigmine.options.keywords import MineKeywords
from sigmine.options.settings import MineSettings
from sigmine.output.spelling import p_text
from sigmine.parallel.launch import open_runner
from sigmine.parallel.runner import Runner
from sigmine.read.reader import read
from sigmine.results.sentences import counted

_DEEPER_LISTS = (1_000, 10_000)  # where a rule that misses the top k is looked for

_ROUNDS = {
    "all": "",
    "known": " on the rows where none of its columns is missing",
    "nonempty": " on the baskets that hold some item outside it",
}


def explain(data: object, rule: WrittenRule | Rule, **options: Unpack[MineKeywords]) -> Explanation:
    """Measure and test one rule, and say where `mine` ranks it or what keeps it out.

    `rule` is text such as `"a & b -> c"`, a pair `(["a", "b"], "c")` or a `Rule`. `data` and the
    keywords are as for `mine`.

    >>> baskets = [["tea", "milk"]] * 20 + [["beer"]] * 20
    >>> explain(baskets, "tea -> milk", rhs="milk").rank
    1
    """
    settings, reading, running = sort_keywords(MineSettings, options)
    written = (rule.antecedent, rule.consequent) if isinstance(rule, Rule) else rule
    source = read(data, reading)
    prepared = Prepared(source, reading, settings.exclude)
    excluded = prepared.encoding.excluded
    unused = [name for name in excluded if not any(name + sign in str(written) for sign in "=<>")]
    if len(unused) < len(excluded):  # the rule needs an excluded column to be read after all
        prepared = Prepared(source, reading, unused)
    mining = Mining(prepared, settings, running.threads)
    antecedent, consequent = parse_rule(written, prepared.literals)
    with open_runner(**running.as_dict()) as runner:
        trial = _Trial(mining, antecedent, consequent, runner)
        failures = list(trial.failures())
        rank, failures, complete = (None, failures, True) if failures else trial.place()
    return Explanation(mining.result("explain", trial.rule, complete), failures, rank)


class _Trial:
    """Holds one rule against each demand of a search, and words those that it fails."""

    def __init__(
        self, mining: Mining, antecedent: list[int], consequent: int, runner: Runner
    ) -> None:
        self._settings, self._query = mining.settings, mining.query
        self._index, self._literals = mining.prepared.index, mining.prepared.literals
        self._antecedent, self._consequent = antecedent, consequent
        self._runner = runner
        self.rule = self._measure([antecedent])
        self._count = int(self.rule.count[0])
        self._covered = int(self.rule.antecedent_count[0])
        self._consequent_count = int(self.rule.consequent_count[0])

    def failures(self) -> Iterator[str]:
        size = len(self._antecedent)
        if size > self._query.maxx:
            yield f"It has {size} antecedent items, and --maxx is {self._query.maxx}."
        yield from self._barred_items()
        if not self._count:
            yield "It holds in no row."
            return
        yield from self._unmet_limits()
        if size <= self._query.maxx and self._query.filter != "none":
            filters = {
                "nonredundant": self._redundancy,
                "productive": self._unproductiveness,
                "significant": self._insignificance,
            }
            yield from filter(None, [filters[self._query.filter]()])

    def place(self) -> tuple[int | None, list[str], bool]:
        """For a rule that fails nothing: its rank or why it has none, and whether that is final."""
        top, by = self._query.top, self._query.by
        rank, complete = self._rank_among(top)
        if not complete:
            return None, ["It passes every test, but time ran out before it was ranked."], False
        if rank or top is None:
            return rank, [], True
        place = f"below the top {top:,}"
        for deeper in (length for length in _DEEPER_LISTS if length > top):
            rank, complete = self._rank_among(deeper)
            if complete:
                place = f"number {rank:,}" if rank else f"below the top {deeper:,}"
            if rank or not complete:
                break
        return None, [f"It passes every test, but is {place} by {by}, and --top is {top:,}."], True

    def _rank_among(self, top: int | None) -> tuple[int | None, bool]:
        rules, complete = find_rules(self._index, replace(self._query, top=top), self._runner)
        size = len(self._antecedent)
        if size > rules.antecedents.shape[1]:
            return None, complete
        padded = self._antecedent + [NO_LITERAL] * (rules.antecedents.shape[1] - size)
        same = (rules.antecedents == padded).all(axis=1) & (rules.consequents == self._consequent)
        return (int(same.argmax()) + 1 if same.any() else None), complete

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
                yield f"--exclude leaves out {name}."
            elif literal >= len(allowed) // 2 and self._settings.negate not in (side, "both"):
                yield f"The negation {name} needs --negate {side} or --negate both."
            else:
                yield f"--{side} does not admit {name}."

    def _unmet_limits(self) -> Iterator[str]:
        a, nx, ny, n = self._count, self._covered, self._consequent_count, self._index.rows
        if a < self._settings.min_count:
            yield f"It holds in {counted(a, 'row')}, and --min-count is {self._settings.min_count}."
        measures = {
            "support": Fraction(a, n),
            "coverage": Fraction(nx, n),
            "confidence": Fraction(a, nx),
            "lift": Fraction(a * n, nx * ny),
            "leverage": Fraction(a * n - nx * ny, n * n),
        }
        for name, value in measures.items():
            limit = getattr(self._settings, f"min_{name}")
            if limit is not None and value < exact(limit):
                yield f"Its {name} is {float(value):.6g}, and --min-{name} is {limit:g}."

    def _redundancy(self) -> str | None:
        for subset, _, covered in self._generalisations(len(self._antecedent) - 1):
            if covered == self._covered:
                name = self._literals.names[next(i for i in self._antecedent if i not in subset)]
                return f"It is redundant: without {name}, it covers the same rows."
        return None

    def _unproductiveness(self) -> str | None:
        confidence = Fraction(self._count, self._covered)
        for size in reversed(range(len(self._antecedent))):
            for subset, count, covered in self._generalisations(size):
                if Fraction(count, covered) >= confidence:
                    names = " & ".join(self._literals.names[i] for i in subset) or "all rows"
                    return (
                        f"It is not productive: its confidence of {float(confidence):.4g} does not "
                        f"beat the {count / covered:.4g} of {names}."
                    )
        return None

    def _generalisations(self, size: int) -> Iterable[tuple[tuple[int, ...], int, int]]:
        """Each subset of the antecedent of this size, with the count and cover of its rule."""
        if size == 0:
            return [((), self._consequent_count, self._index.rows)]
        subsets = list(combinations(self._antecedent, size))
        rules = self._measure(subsets)
        return zip(subsets, rules.count.tolist(), rules.antecedent_count.tolist(), strict=True)

    def _measure(self, antecedents: Sequence[Sequence[int]]) -> MeasuredRules:
        consequents = np.full(len(antecedents), self._consequent, np.int32)
        rules = Rules(np.array(antecedents, np.int32), consequents)
        return measure_rules(self._index, rules, self._runner)

    def _insignificance(self) -> str | None:
        tests = rule_tables(self._index, self._antecedent, self._consequent)
        without, rows, *_, log_p = max(tests, key=lambda test: test[-1])
        critical = self._query.log_critical[len(self._antecedent) - 1]
        if log_p <= critical:
            return None
        general = "all other rows"
        if without is not None and len(self._antecedent) > 1:
            general = f"the same rule without {self._literals.names[without]}"
        found, needed = (p_text(value / math.log(10), 3) for value in (log_p, critical))
        return (
            f"It is not significant: against {general}{_ROUNDS[rows]}, p is {found}, above the "
            f"critical value of {needed}."
        )

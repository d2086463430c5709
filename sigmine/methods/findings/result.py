"""The result of `findings`, and what its summary says."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import msgspec

from sigmine.methods.rules.mined import MinedRules, within_limits
from sigmine.methods.rules.record import Rule
from sigmine.options.settings import BASKET_SIZE, MineSettings
from sigmine.output.columns import Names, OutputColumn
from sigmine.output.lead import Lead, Rate, in_words, rate_text
from sigmine.results.run import CorrectedSearch, Data, Run
from sigmine.stats.corrections import WITHIN_SEARCH
from sigmine.wording import listing, option_name, plural

if TYPE_CHECKING:
    from sigmine.results.fields import Fields

MOST_NAMED = 5


def _go(names: Sequence[str]) -> str:
    named = [*names[:MOST_NAMED], f"{len(names) - MOST_NAMED:,} more"]
    verb = "goes" if len(names) == 1 else "go"
    return f"{verb} {in_words(names if len(names) <= len(named) else named)}"


@dataclass(frozen=True, kw_only=True)
class Finding(Rule):
    """A finding's lead rule, what it says, and how many other rules it stands for."""

    sentence: str
    related: int


@dataclass(kw_only=True, eq=False, repr=False)
class FindingsSearch(CorrectedSearch):
    candidates: int
    exhaustive: bool  # whether every rule that the search found was a candidate
    searched_items: list[int]  # for each length of rule, if the work budget narrowed them; else 0
    definitions: list[str | None]  # for each restatement, its rule; None for copies
    plain_pairs: int  # the top rules of one item that pass with no strata or groups
    removed_pairs: int  # those of them that fail with these
    removed_example: str | None = None


class Findings(MinedRules):
    """Different things that the data shows, strongest first. It is a rule set of their leads."""

    record = Finding
    run: Run[MineSettings, Data, FindingsSearch]
    stored = (*MinedRules.stored, "sentence", "related")
    per_row = (*MinedRules.per_row, "sentences", "related_rules")
    of_data = (*MinedRules.of_data, "related_rules")
    sentences: list[str]
    related_rules: list[MinedRules] | None = None  # for each finding; not saved or pickled

    def write_sentences(self, companions: Sequence[Sequence[str]]) -> None:
        """`companions` are the further items of each finding's bundle, or columns of its theme."""
        self.sentences = [
            self._sentence(position) + (f" With them {_go(names)}." if names else "")
            for position, names in enumerate(companions)
        ]

    def _sentence(self, position: int) -> str:
        own, compared = self._rates(position)
        noun = "row" if self.run.data.layout == "table" else "basket"
        covered = plural(int(self.rules.antecedent_count[position]), noun)
        consequent = self.names[int(self.rules.consequents[position])]
        return (
            f"Of {covered} {own.label}, {rate_text(own.share)} have {consequent}, against "
            f"{rate_text(compared.share)} {compared.label}."
        )

    def _rates(self, position: int) -> list[Rate]:
        """The rule's own, and that of the other rows or else what its strata would give."""
        names = (self.names[item] for item in self._antecedent(position))
        items = in_words(sorted(names, key=lambda name: name.replace("<=", "?")))  # `>` first
        a, b, c, d = (int(getattr(self._counts, cell)[position]) for cell in "abcd")
        compared = Rate("of the others", c / (c + d))
        if self.rules.expected_count is not None:
            factors = ["size" if f == BASKET_SIZE else f for f in self.run.settings.factors]
            share = self.rules.expected_count[position] / (a + b)
            compared = Rate(f"expected for their {in_words(factors)}", share)
        return [Rate(f"with {items}", a / (a + b)), compared]

    def _columns(self) -> dict[str, OutputColumn]:
        return super()._columns() | {"sentence": Names.of(self.sentences)}

    def _lead(self, position: int) -> Lead:
        own, compared = self._rates(position)
        rates = [own, compared._replace(label=compared.label.removeprefix("of "))]
        related = self.related_rules[position]._all_columns if self.related_rules else None
        return Lead(self.sentences[position], rates, related)

    def _promise(self) -> str:
        return self._bound(WITHIN_SEARCH[self.run.settings.correction], "findings")

    def _findings(self) -> list[str]:
        lines = [*self._allowances(), *self._removal(), self._space(), *self._budget()]
        is_empty = self.complete and not self.run.search.candidates
        why = self._why_empty if is_empty and not self.run.search.removed_pairs else []
        return [*lines, *self._set_apart(), self._outcome(), *why]

    def _adjustment(self) -> str:
        strata = plural(self.run.data.strata or 0, "stratum", "strata")
        factors = listing(self.run.settings.factors)
        return f"Adjusted for {factors}: each test is repeated within {strata}."

    def _removal(self) -> list[str]:
        search = self.run.search
        if not search.plain_pairs:
            return []
        top = f"the top {plural(search.plain_pairs, 'rule')} of one item"
        if not search.removed_pairs:
            return [f"That removed none of {top}."]
        share = "all" if search.removed_pairs == search.plain_pairs else f"{search.removed_pairs:,}"
        return [f"That removed {share} of {top}, such as {search.removed_example}."]

    def _budget(self) -> list[str]:
        pairs, *longer = self.run.search.searched_items
        limits = [f"the consequents of one-item rules to {pairs:,} items"] * bool(pairs)
        if sizes := {size: items for size, items in enumerate(longer, 2) if items}:
            counts, lengths = (in_words([f"{n:,}" for n in ns]) for ns in (sizes.values(), sizes))
            limits.append(f"antecedents of {lengths} items to the {counts} most promising items")
        return [f"The work budget narrowed {', and '.join(limits)}."] * bool(limits)

    def _set_apart(self) -> list[str]:
        pairs = list(zip(self.restatements, self.run.search.definitions, strict=True))
        copies = [" = ".join(names) for names, rule in pairs if rule is None]
        definitions = [rule for _, rule in pairs if rule]
        return [
            f"Set apart, as {what}: {'; '.join(texts[:MOST_NAMED])}"
            + (f"; and {len(texts) - MOST_NAMED:,} more." if texts[MOST_NAMED:] else ".")
            for what, texts in [
                ("they restate each other", copies),
                ("they have next to no exception, and so may be definitions", definitions),
            ]
            if texts
        ]

    def _outcome(self) -> str:
        settings, search = self.run.settings, self.run.search
        among = f"among {plural(search.candidates, 'significant rule')}{within_limits(settings)}"
        found = plural(self._found_count, "finding")
        if not self.complete:
            return f"Incomplete: the time limit stopped the search. It had {found}, {among}."
        if not search.candidates:
            return f"Found no significant rule{within_limits(settings)}."
        if self._found_count == settings.top:
            return f"Listed the strongest {found} {among}; {option_name('top')} may list more."
        rest = "" if search.exhaustive else f" A higher {option_name('top')} examines more."
        return f"Listed {found} {among}; the others say nothing new.{rest}"

    def _header(self) -> dict[str, Any]:
        return super()._header() | {"restatements": self.restatements}

    @classmethod
    def _restore(cls, run: Any, document: dict[str, Any], fields: "Fields") -> Self:
        result = super()._restore(run, document, fields)
        result.restatements = msgspec.convert(document["restatements"], list[list[str]])
        result.extras["related"] = fields.numbers("related")
        result.sentences = fields.names("sentence").tolist()
        return result

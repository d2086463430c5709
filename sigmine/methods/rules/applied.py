"""The result of `apply`: for each row, the rules that fire and what they recommend."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.rules.result import RuleSet
from sigmine.output.columns import Columns, Lists, Names
from sigmine.results.writable import FORMAT_VERSION, Chosen, Tabular, choose_columns
from sigmine.wording import plural


class Matches(NamedTuple):
    """A batch of rows. Row r has `fired[fired_starts[r]:fired_starts[r + 1]]`, and so for `best`.

    Both hold positions in the rule set: `best` has the best rule of each recommended consequent.
    """

    row_ids: NDArray[np.int64] | Sequence[str]
    fired_starts: NDArray[np.int64]
    fired: NDArray[np.int32]
    best_starts: NDArray[np.int64]
    best: NDArray[np.int32]
    notes: Sequence[str]
    doubts: Sequence[str]  # one is shown if every batch has it


class ScoredRow(NamedTuple):
    """One row. Rules are numbered from 1, so rule number n is `rules[n - 1]`."""

    row: int | str
    recommended: tuple[str, ...]
    best_rules: tuple[str, ...]  # one for each recommended item
    best_rule_numbers: tuple[int, ...]
    fired: tuple[int, ...]
    confidences: tuple[float, ...]  # of the best rules


class _RuleTexts:
    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules

    def __getitem__(self, at: int) -> str:
        return self._rules.text(at)


class Applied(Tabular):
    """Scored rows. Each pass over them reads the data anew, a batch at a time."""

    key = "rows"

    def __init__(self, rules: RuleSet, batches: Callable[[], Iterator[Matches]]) -> None:
        self.rules = rules
        self._matches = batches
        self._confidences = rules.rules.count / np.maximum(rules.rules.antecedent_count, 1)
        self._rows = self._fired_on = self._advised = 0
        self._notes: dict[str, None] = {}
        self._doubts: Sequence[str] = ()

    def __iter__(self) -> Iterator[ScoredRow]:
        for batch in self._batches("jsonl", None):
            yield from map(ScoredRow, *(column.tolist() for column in batch.values()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Applied, (self.rules, list(self._matches()).__iter__)

    def __repr__(self) -> str:
        return f"<Applied: rows scored by {plural(self._usable(), 'rule')}>"

    @property
    def notes(self) -> list[str]:
        """What the last pass left out of the data, or found doubtful."""
        return [*self._notes, *self._doubts]

    def summary(self) -> list[str]:
        """The totals of the last pass."""
        return [
            f"Applied {plural(self._usable(), 'rule')} to {plural(self._rows, 'row')}: some rule "
            f"fired for {self._fired_on:,}, and {self._advised:,} got a recommendation.",
            *(f"Note: {note}" for note in self.notes),
        ]

    def _usable(self) -> int:
        return len(self.rules) if self.rules.accepted is None else int(self.rules.accepted.sum())

    def _header(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, "command": "apply"}

    def _batches(self, format: str, columns: Chosen) -> Iterator[Columns]:
        shown = (
            ("row", "recommended", "confidences", "best_rules", "fired")
            if format == "table"
            else ScoredRow._fields
        )
        names = shown if columns is None else choose_columns(columns, ScoredRow._fields)
        texts = _RuleTexts(self.rules)
        self._rows = self._fired_on = self._advised = 0
        for matches in self._matches():
            self._notes |= dict.fromkeys(matches.notes)
            self._doubts = [d for d in matches.doubts if not self._rows or d in self._doubts]
            self._rows += len(matches.row_ids)
            self._fired_on += int(np.count_nonzero(np.diff(matches.fired_starts)))
            self._advised += int(np.count_nonzero(np.diff(matches.best_starts)))
            batch = self._columns(matches, texts)
            yield {name: batch[name] for name in names}

    def _columns(self, matches: Matches, texts: _RuleTexts) -> Columns:
        ids, starts, best = matches.row_ids, matches.best_starts, matches.best
        return {
            "row": ids if isinstance(ids, np.ndarray) else Names.of(ids),
            "recommended": Lists(
                starts, self.rules.rules.consequents[best], self.rules.names, "; "
            ),
            "best_rules": Lists(starts, best, texts, "; "),
            "best_rule_numbers": Lists(starts, best + 1, None, " "),
            "fired": Lists(matches.fired_starts, matches.fired + 1, None, " "),
            "confidences": Lists(starts, best, self._confidences, " "),
        }

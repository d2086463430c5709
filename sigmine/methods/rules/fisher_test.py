"""One of the tests behind a rule's p-value."""

from collections.abc import Sequence
from typing import NamedTuple

_ROUNDS = {
    "all": "",
    "known": "where no column of the rule is missing",
    "nonempty": "in rows that hold some item outside the rule",
}
_KINDS = {"plain": "", "strata": "within the strata", "groups": "with the groups as the units"}


class FisherTest(NamedTuple):
    """A rule against one generalisation: its rows (a, b) and the generalisation's others (c, d).

    Rows in a and c hold the consequent. `without` is the item that the generalisation lacks, or
    None for the empty one. `rows` is `all` (where the consequent is known), `known` (no missing
    cell in the rule's columns) or `nonempty` (baskets that hold some item outside the rule).
    `kind` is `plain`, or `strata` or `groups` for the same table tested with those allowed for.
    """

    without: str | None
    rows: str
    a: int
    b: int
    c: int
    d: int
    log10_p: float
    kind: str = "plain"

    def among(self, antecedent: Sequence[str]) -> str:
        """The generalisation, in words."""
        rest = [item for item in antecedent if self.without not in (None, item)]
        return " & ".join(rest) or "all rows"

    def labels(self, antecedent: Sequence[str]) -> list[str]:
        """The labels of the table's two rows."""
        varied = self.without or (antecedent[0] if len(antecedent) == 1 else "the antecedent")
        return [f"with {varied}", "without"]

    @property
    def manner(self) -> str:
        """Its round and kind in words, after a comma, unless they are the usual ones."""
        return "".join(f", {words}" for words in (_ROUNDS[self.rows], _KINDS[self.kind]) if words)

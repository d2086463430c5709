"""A *literal* is an item or its negation: with m items, literal m + i is "not item i"."""

from collections.abc import Sequence
from functools import cached_property

NO_LITERAL = -1  # pads the shorter rows of a literal matrix


class LiteralNames:
    """`names[literal]` is `milk` or `not milk`. Negations are spelt only when asked for."""

    def __init__(self, item_names: Sequence[str]) -> None:
        self.items = item_names

    def __len__(self) -> int:
        return 2 * len(self.items)

    def __getitem__(self, literal: int) -> str:
        negated, item = divmod(literal, len(self.items))
        return self.prefix + self.items[item] if negated else self.items[item]

    def find(self, name: str) -> int | None:
        """The literal of this name, if there is one."""
        if name in self._numbers:
            return self._numbers[name]
        item = self._numbers.get(name.removeprefix(self.prefix))
        return None if item is None else len(self.items) + item

    @cached_property
    def prefix(self) -> str:
        """`not `, unless that would give a negation the name of an item."""
        prefix = "not "
        while any(
            name.removeprefix(prefix) in self._numbers
            for name in self.items
            if name.startswith(prefix)
        ):
            prefix = "NOT " if prefix == "not " else prefix + " "
        return prefix

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: item for item, name in enumerate(self.items)}

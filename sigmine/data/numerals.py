"""Which way a column spells its numbers: its decimal mark and its currency or percent sign."""

import re
import unicodedata

import numpy as np

from sigmine.data.cells import Floats
from sigmine.data.decimals import parse_numbers
from sigmine.data.texts import Texts
from sigmine.model.read_options import DecimalMark

_UNIT = re.compile(r"[$€£¥₹%]")


class AmbiguousError(Exception):
    """The values can be read in two ways. Its argument is the position of one such value."""


def read_numbers(
    values: Texts, blanks: int, marks: str, usual: DecimalMark | None, allow_codes: bool
) -> tuple[Floats, int]:
    """Each value as a number or NaN, and the count of NaN, under the mark that reads the most.

    `blanks` values are known to be no number. The `usual` mark breaks a tie.
    """
    first = usual if usual and usual in marks else marks[0]
    numbers, failed = parse_numbers(values, first, allow_codes)
    if failed <= blanks and first == usual:
        return numbers, failed
    if (bare := _without_units(values)) is not values:
        numbers, failed = parse_numbers(bare, first, allow_codes)
    if len(marks) == 1 or not (b"," in bare.data or b"." in bare.data):
        return numbers, failed
    others, others_failed = parse_numbers(bare, marks.replace(first, ""), allow_codes)
    if others_failed == failed and usual is None:
        differ = np.flatnonzero((numbers < others) | (numbers > others))
        if len(differ) and 2 * (failed - blanks) < len(values) - blanks:
            raise AmbiguousError(int(differ[0]))
    return (others, others_failed) if others_failed < failed else (numbers, failed)


def _without_units(values: Texts) -> Texts:
    """The values in plain digits and spaces, less the first currency or percent sign seen."""
    data = values.data
    if data.isascii() and b"$" not in data and b"%" not in data:
        return values
    unit = found[0] if (found := _UNIT.search(data.decode(errors="ignore"))) else ""
    return Texts.of(_bare(text, unit) for text in values.tolist())


def _bare(text: str, unit: str) -> str:
    if not text.isascii():
        text = "".join(map(_plain_character, text))
    sign = "-" if text.startswith("-") else ""
    return sign + text.removeprefix(sign).removeprefix(unit).removesuffix(unit).strip()


def _plain_character(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    return " " if character.isspace() else _LOOKALIKES.get(character, character)


_LOOKALIKES = {"\u2212": "-", "\uff0d": "-", "\u2019": "'", "\uff0e": ".", "\uff0c": ","}

"""Which way a column spells its numbers: its decimal mark and its currency or percent sign."""

import re
from collections.abc import Callable

from sigmine.columns.cells import Flags, Floats
from sigmine.columns.decimals import parse_numbers
from sigmine.columns.texts import Texts
from sigmine.options.reading import DecimalMark
from sigmine.wording import option

_UNITS = [sign.encode() for sign in "$%€£¥₹"]
# Full-width digits and marks, the minus sign, and the apostrophe that groups Swiss thousands.
_LOOKALIKES = rb"\xef\xbc[\x8c-\x99]|\xe2\x88\x92|\xe2\x80\x99"
_PLAIN = {0x2212: "-", 0x2019: "'"} | {ord(plain) + 0xFEE0: plain for plain in ",-.0123456789"}

Doubt = Callable[[Flags, str], Exception]  # the error for values that can be read in two ways


def read_numbers(
    values: Texts,
    blanks: int,
    marks: str,
    usual: DecimalMark | None,
    allow_codes: bool,
    doubt: Doubt,
) -> tuple[Floats, int, str]:
    """Each value as a number or NaN, the count of NaN, and the mark, which reads the most.

    `blanks` values are known to be no number. The `usual` mark breaks a tie.
    """
    first = usual if usual and usual in marks else marks[0]
    numbers, failed = parse_numbers(values, first, allow_codes)
    if failed <= blanks and first == usual:
        return numbers, failed, first
    data = values.data
    unit = next((unit for unit in _UNITS if unit in data), b"")
    if has_lookalikes := not data.isascii() and re.search(_LOOKALIKES, data):
        values = Texts.of(text.translate(_PLAIN) for text in values.tolist())
    if unit or has_lookalikes:
        numbers, failed = parse_numbers(values, first, allow_codes, unit)
    if len(marks) == 1 or not (b"," in data or b"." in data):
        return numbers, failed, first
    second = marks.replace(first, "")
    others, others_failed = parse_numbers(values, second, allow_codes, unit)
    if others_failed == failed and usual is None:
        differ = (numbers < others) | (numbers > others)
        if differ.any() and 2 * (failed - blanks) < len(values) - blanks:
            either = f"{option('decimal', '.')} or {option('decimal', ',')}"
            raise doubt(differ, f"may have a decimal mark or a thousands separator. Pass {either}")
    return (others, others_failed, second) if others_failed < failed else (numbers, failed, first)

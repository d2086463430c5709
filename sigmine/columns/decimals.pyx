"""Reads numbers as spreadsheets write them, each to the nearest float."""

from libc.math cimport INFINITY, NAN
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdio cimport snprintf
from libc.stdlib cimport strtod
from libc.string cimport memcmp

from sigmine.columns.texts cimport Texts

import numpy as np


cdef extern from "Python.h" nogil:
    int PyOS_strnicmp(const char* one, const char* other, Py_ssize_t size)

cdef enum:
    MAX_SIZE = 400
    EXACT_DIGITS = 15  # a longer whole number is a code, which a float could confuse with another
    POWERS = 28  # of ten that fit 64 bits of mantissa

cdef struct Style:
    uint8_t mark
    bint allow_codes
    const char* unit
    int64_t unit_size

cdef long double[POWERS] TEN_TO
cdef double[POWERS] NARROW_TEN_TO  # far quicker to load
TEN_TO[0] = NARROW_TEN_TO[0] = 1
for _power in range(1, POWERS):
    TEN_TO[_power] = 10 * TEN_TO[_power - 1]
    NARROW_TEN_TO[_power] = 10 * NARROW_TEN_TO[_power - 1]
# Whether a long double has 64 bits or more. Windows rounds it to 53, whatever its headers say.
cdef bint IS_WIDE = TEN_TO[19] + 1 != TEN_TO[19]


def parse_numbers(Texts texts, str decimal_mark, bint allow_codes, bytes unit=b""):
    """The value of each string, NaN for those that are no number, and how many those are.

    Codes are whole numbers that have leading zeros or too many digits. A unit, such as a
    currency sign, may stand before or after the digits.
    """
    cdef Style style = Style(ord(decimal_mark), allow_codes, unit, len(unit))
    cdef int64_t i, failed = 0
    numbers = np.empty(texts.count)
    cdef double[::1] out = numbers
    with nogil:
        for i in range(texts.count):
            out[i] = _signed(texts.text + texts.starts[i], texts.text + texts.starts[i + 1], style)
            failed += out[i] != out[i]
    return numbers, failed


cdef inline bint _is_digit(uint8_t byte) noexcept nogil:
    return <uint8_t>(byte - 48) < 10


cdef inline const uint8_t* _digits(
    const uint8_t* at, const uint8_t* end, uint64_t* number
) noexcept nogil:
    """Append a run of digits to `number`, which wraps round past 19 of them."""
    cdef uint64_t value = number[0]
    while at < end and _is_digit(at[0]):
        value = 10 * value + (at[0] - 48)
        at += 1
    number[0] = value
    return at


cdef inline const uint8_t* _fours_of_digits(
    const uint8_t* at, const uint8_t* end, uint64_t* number
) noexcept nogil:
    """As `_digits`, for as long as four come together."""
    cdef uint32_t four
    while end - at >= 4:
        four = (at[0] | at[1] << 8 | at[2] << 16 | <uint32_t>at[3] << 24) ^ 0x30303030U
        if (four | (four + 0x06060606U)) & 0xF0F0F0F0U:  # a byte is above 9
            break
        four = (10 * four + (four >> 8)) & 0x00FF00FFU  # two numbers below 100
        number[0] = 10000 * number[0] + 100 * (four & 0xFF) + (four >> 16)
        at += 4
    return at


cdef inline double _signed(const uint8_t* at, const uint8_t* end, Style style) noexcept nogil:
    if end - at > MAX_SIZE:
        return NAN
    at = _after_unit(at, end, style)
    cdef uint8_t first = at[0] if at < end else 0
    cdef double sign = 1 - 2 * <int>(first == c"-")  # with no branch, as signs come at random
    at += (first == c"-") | (first == c"+")
    at = _after_unit(at, end, style)
    if _starts_with_unit(max(at, end - style.unit_size), end, style):
        end -= style.unit_size
        end -= at < end and (end - 1)[0] == c" "
    return sign * _unsigned(at, end, style.mark, style.allow_codes) + 0.0  # no negative zero


cdef inline bint _starts_with_unit(
    const uint8_t* at, const uint8_t* end, Style style
) noexcept nogil:
    return 0 < style.unit_size <= end - at and memcmp(at, style.unit, style.unit_size) == 0


cdef inline const uint8_t* _after_unit(
    const uint8_t* at, const uint8_t* end, Style style
) noexcept nogil:
    if _starts_with_unit(at, end, style):
        at += style.unit_size
        at += at < end and at[0] == c" "
    return at


cdef inline double _unsigned(
    const uint8_t* at, const uint8_t* end, uint8_t mark, bint allow_codes
) noexcept nogil:
    cdef const uint8_t* first = at
    cdef const uint8_t* run
    cdef uint64_t mantissa = 0, power = 0
    cdef int64_t exponent = 0
    cdef uint8_t separator

    at = _digits(at, end, &mantissa)
    cdef int64_t digits = at - first
    if 0 < digits <= 3 and at < end and first[0] != c"0" and _groups_thousands(at[0], mark):
        separator = at[0]
        while at < end and at[0] == separator:
            run = at + 1
            at = _digits(run, end, &mantissa)
            if at - run != 3:
                return NAN
            digits += 3
    if not allow_codes and digits > 1 and (
        first[0] == c"0" or (at == end and digits > EXACT_DIGITS)
    ):
        return NAN
    if at < end and at[0] == mark:
        run = at + 1
        at = _digits(_fours_of_digits(run, end, &mantissa), end, &mantissa)
        digits, exponent = digits + (at - run), run - at
    if digits == 0:
        digits = end - first
        if digits in (3, 8) and PyOS_strnicmp(<const char*>first, "infinity", digits) == 0:
            return INFINITY
        return NAN

    cdef const uint8_t* last = at
    if end - at > 1 and at[0] | 32 == c"e":
        run = at + 1 + (at[1] == c"-" or at[1] == c"+")
        at = _digits(run, end, &power)
        if not 0 < at - run <= 3:
            return NAN
        exponent += -<int64_t>power if last[1] == c"-" else <int64_t>power
    if at != end:
        return NAN
    cdef double value = _scale(mantissa, exponent) if digits <= 19 else NAN
    return value if value == value else _scale_slowly(first, last, exponent)


cdef inline bint _groups_thousands(uint8_t byte, uint8_t mark) noexcept nogil:
    return byte != mark and (byte == c"," or byte == c"." or byte == c" " or byte == c"'")


cdef inline double _scale(uint64_t mantissa, int64_t exponent) noexcept nogil:
    """mantissa * 10^exponent correctly rounded, or NaN where one operation cannot give that."""
    cdef double rounded
    cdef long double wide, mirrored
    if mantissa < <uint64_t>1 << 53 and -22 <= exponent <= 0:  # both operands are exact
        return <double><int64_t>mantissa / NARROW_TEN_TO[-exponent]
    if not IS_WIDE or not -POWERS < exponent < POWERS:
        return NAN
    wide = mantissa / TEN_TO[-exponent] if exponent < 0 else mantissa * TEN_TO[exponent]
    rounded = <double>wide
    # Rounding twice errs only if the first result lies midway between two doubles.
    mirrored = wide + (wide - rounded)
    return NAN if wide != rounded and <double>mirrored == mirrored else rounded


cdef double _scale_slowly(const uint8_t* at, const uint8_t* end, int64_t exponent) noexcept nogil:
    """Hand `strtod` the digits with no decimal mark, which the locale could change."""
    cdef char[MAX_SIZE + 16] plain
    cdef int size = 0
    while at < end:
        plain[size] = at[0]
        size += _is_digit(at[0])
        at += 1
    snprintf(plain + size, 16, "e%d", <int>exponent)
    return strtod(plain, NULL)

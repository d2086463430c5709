"""Keeps users' text from acting on a terminal."""

import re

# Control characters, the marks that reverse the direction of text, and lone surrogates.
_ACTIVE = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"


def _spell(match: re.Match[str]) -> str:
    return match[0].encode("unicode_escape").decode()


def one_line(text: str) -> str:
    """The text with every control character spelt out, as in `\\x1b` and `\\n`."""
    return text if text.isprintable() else re.sub(f"[\t\n\r{_ACTIVE}]", _spell, text)


def inert(text: str) -> str:
    """Like `one_line`, but tabs and line ends stay."""
    return text if text.isprintable() else re.sub(f"[{_ACTIVE}]", _spell, text)

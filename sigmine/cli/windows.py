"""What a Unix shell and its streams do for a program, and Windows leaves to the program."""

import errno
import glob
import io
import os
import sys
from collections.abc import Iterable
from typing import Any


class _Redirected(io.FileIO):
    """A file, a pipe or NUL. Windows calls NUL a terminal, and a closed pipe an invalid one."""

    def isatty(self) -> bool:
        return False

    def write(self, content: Any) -> int:
        try:
            return super().write(content)
        except OSError as error:
            raise BrokenPipeError if error.errno == errno.EINVAL else error from None


def adapt_streams() -> None:
    """Write the same bytes as elsewhere. To a console of any code page, Python writes Unicode."""
    for name in ("stdout", "stderr"):
        number = getattr(sys, name).fileno()
        try:
            os.get_terminal_size(number)
        except (OSError, ValueError):
            binary = io.BufferedWriter(_Redirected(number, "w", closefd=False))
            text = io.TextIOWrapper(binary, "utf-8", "backslashreplace", "\n", line_buffering=True)
            setattr(sys, name, text)


def expand_wildcards(paths: Iterable[str]) -> list[str]:
    """Click would do so to every argument, and turn a pattern of items into names of files."""
    expanded = []
    for path in map(os.path.expanduser, paths):
        expanded += sorted(glob.glob(path.replace("[", "[[]"))) or [path]  # noqa: PTH207
    return expanded


def quote(word: str) -> str:
    """For cmd.exe, which knows no single quotes, and for PowerShell."""
    return '"' + word.replace('"', '""') + '"'

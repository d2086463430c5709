"""Reads Weka's ARFF, dense or sparse."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from typing import Any

import arff
import numpy as np

from sigmine.columns.cells import Cells, code_type, tidy_text
from sigmine.columns.store import Declaration
from sigmine.columns.texts import Texts
from sigmine.errors import DataError
from sigmine.options.reading import MAX_LINE_BYTES
from sigmine.read.parts import Origin, Part, Places, TablePart
from sigmine.read.reading import Reading
from sigmine.read.stores.objects import object_cells
from sigmine.read.text.decoding import DecodingError, Utf8Blocks

_CELL_BYTES = 100  # while it is a Python object
_NO_AND_YES = (["0", "1"], ["f", "t"], ["false", "true"], ["n", "y"], ["no", "yes"])
_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_VALUE = rf"""\s*+(?:{_QUOTED}|[^\s,'"{{}}]++)\s*+"""
_ATTRIBUTE = re.compile(
    rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*(\{{(?:{_VALUE},)*+{_VALUE}\}}|\w+)", re.IGNORECASE
)
# The library has no dates, and would round a fraction that Weka keeps.
_TYPES = {
    "numeric": "real",
    "real": "real",
    "integer": "real",
    "string": "string",
    "date": "string",
}

Kind = str | list[str]  # a type's name, or the values that an attribute may take


class _Lines:
    """The lines that say something, and the number of the last that was taken."""

    def __init__(self, name: str, blocks: Iterable[bytes]) -> None:
        self.name, self.number, self._blocks = name, 0, blocks

    def __iter__(self) -> Iterator[str]:
        rest = b""
        for block in chain(self._blocks, [b"\n\n"]):
            *whole, rest = (rest + block).splitlines(keepends=True) or [b""]
            for self.number, line in enumerate(whole, self.number + 1):  # noqa: B020
                if (text := line.decode().strip()) and not text.startswith("%"):
                    yield text
            if len(rest) > MAX_LINE_BYTES:
                raise self.error(f"the next line is over the limit of {MAX_LINE_BYTES:,} bytes")

    def error(self, problem: str) -> DataError:
        return DataError(f"{self.name}, line {self.number}: {problem}.")


def arff_parts(name: str, blocks: Iterable[bytes], reading: Reading) -> Iterator[Part]:
    lines = _Lines(name, Utf8Blocks(blocks, reading.options.encoding))
    try:
        yield from _parts(lines, reading)
    except DecodingError as error:
        lines.number += 1
        raise lines.error(str(error)) from None
    except (arff.ArffException, ValueError, NameError) as error:
        problem = re.sub(r",? (at|in) line %d", "", getattr(error, "message", "") or str(error))
        raise lines.error(f"this is not valid ARFF ({problem[:200].rstrip('. ')})") from None


def _parts(lines: _Lines, reading: Reading) -> Iterator[Part]:
    stream = iter(lines)
    names, header = _header(stream)
    first = list(islice(stream, 1))
    is_sparse = "".join(first).startswith("{")
    found = arff.load(
        chain(["@relation r"], header, ["@data"], first, stream),
        return_type=arff.LOD_GEN if is_sparse else arff.DENSE_GEN,
    )
    kinds: list[Kind] = [kind for _, kind in found["attributes"]]
    declared = {
        name: Declaration("tick box" if len(kind) == 1 else "text")
        for name, kind in zip(names, kinds, strict=True)
        if isinstance(kind, list)
    }
    is_onehot = all(_is_tick(kind) or (is_sparse and _is_flag(kind)) for kind in kinds)
    origin = Origin("sparse " * is_sparse + "ARFF", layout="onehot" if is_onehot else None)
    numbered = ((lines.number, row) for row in found["data"])
    while batch := list(islice(numbered, reading.part_bytes // (_CELL_BYTES * len(names)) + 256)):
        numbers, rows = zip(*batch, strict=True)
        columns = (
            _sparse_columns(rows, kinds)
            if is_sparse
            else map(object_cells, zip(*rows, strict=True))
        )
        if is_onehot:  # where a tick may be any word
            columns = (
                _as_ticks(c) if _is_tick(k) else c for c, k in zip(columns, kinds, strict=True)
            )
        places = Places(lines.name, "line", np.array(numbers))
        yield TablePart(origin, names, list(columns), places, declared)


def _header(lines: Iterator[str]) -> tuple[list[str], list[str]]:
    """The attributes' names, and their declarations in the narrow form that the library takes."""
    names, declarations = list[str](), list[str]()
    for line in takewhile(lambda line: not line.lower().startswith("@data"), lines):
        if line.lower().startswith("@relation"):
            continue
        found = _ATTRIBUTE.match(line)
        if not found or not (found[2].startswith("{") or found[2].lower() in _TYPES):
            raise ValueError("expected an attribute that is nominal, numeric, a string or a date")
        name, kind = found.groups()
        names.append(tidy_text(re.sub(r"\\(.)", r"\1", name[1:-1]) if name[0] in "'\"" else name))
        declarations.append(f"@attribute a{len(names)} {_TYPES.get(kind.lower(), kind)}")
    return names, declarations


def _as_ticks(cells: Cells) -> Cells:
    return cells._replace(values=Texts.of("t" * bool(value) for value in cells.texts().tolist()))


def _is_tick(kind: Kind) -> bool:
    return isinstance(kind, list) and len(kind) == 1


def _is_flag(kind: Kind) -> bool:
    return [str(value).lower() for value in kind] in _NO_AND_YES


def _sparse_columns(rows: Sequence[dict[int, Any]], kinds: Sequence[Kind]) -> Iterator[Cells]:
    """A cell that is left out holds 0, or its attribute's first value."""
    written = defaultdict[int, dict[int, Any]](dict)
    for position, row in enumerate(rows):
        for attribute, value in row.items():
            written[attribute][position] = value
    # Weka never writes a first value. Whoever writes a tick leaves out the cells that have none.
    has_ticks = any(_is_tick(kinds[at]) and any(cells.values()) for at, cells in written.items())
    for attribute, kind in enumerate(kinds):
        unwritten = kind[0] if isinstance(kind, list) else "" if kind == "STRING" else 0
        unwritten = "" if has_ticks and _is_tick(kind) else unwritten
        cells = object_cells([unwritten, *written[attribute].values()])
        codes = np.zeros(len(rows), code_type(len(cells.values)))
        codes[list(written[attribute])] = cells.codes[1:]
        yield cells._replace(codes=codes).without_unused()

"""Codes the records of a table column by column."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

import numpy as np

from sigmine.columns.cells import Cells, Integers, tidy
from sigmine.columns.dictionary import ColumnCoder
from sigmine.columns.lists import Splitter
from sigmine.columns.names import names_slots
from sigmine.columns.records import Records
from sigmine.columns.store import Declaration
from sigmine.errors import DataError, SigmineError
from sigmine.read.layouts.choice import settle
from sigmine.read.layouts.head import Head, commonest
from sigmine.read.layouts.header import find_header
from sigmine.read.parts import Origin, Places, TablePart
from sigmine.read.reading import Reading
from sigmine.read.text.record_stream import RecordStream
from sigmine.wording import option, plural

_PART_BYTES_A_ROW = 48  # bounds the rows of a part, each of which has a line number
_MOST_ADDED_FIELDS = 2**24  # to the short lines of one block


class TextColumns:
    def __init__(self, head: Head, text: RecordStream, reading: Reading, origin: Origin) -> None:
        self._head, self._text, self._reading, options = head, text, reading, reading.options
        self._declared = dict[str, Declaration]()
        if options.names:
            from sigmine.read.text.names_file import read_names

            self._declared = read_names(options.names, options.encoding)
        if names := list(self._declared):
            self._skipped, notes = int(head.rows[0] == names), list[str]()
        else:
            self._skipped, names, notes = find_header(head, reading)
        self._names, self._origin, self._width = names, origin.noting(*notes), len(names)
        # Lines may end in more separators than they need, as the header or most lines do.
        header, body = head.sizes[: self._skipped][-1:], head.sizes[self._skipped :]
        self._padded = max(len(names), commonest(body or [0])[0], *header)
        self._distinct = set[int]()  # the places of columns whose cells mostly differ
        self._short: list[Integers] = []  # rows of this part, and under them their sizes

    def parts(self, first: Records, rest: Iterator[Records]) -> Iterator[TablePart]:
        first.skip(self._skipped)
        blocks, lists = chain([first], rest), None
        if self._head.separators and (second := next(rest, None)) is not None:
            blocks = chain([first, second], rest)
            if lists := self._baskets_in(trial := self._part([first], None)):
                blocks = chain([second], rest)
                yield trial
        for opening in blocks:
            yield self._part(chain([opening], blocks), lists)

    def _baskets_in(self, part: TablePart) -> tuple[int, str] | None:
        """The place and separator of a column whose cells are the baskets.

        Those of later blocks are then split as they are read, and never held as text.
        """
        with suppress(SigmineError):  # more rows may settle a doubt
            roles = settle(part, self._reading)[1].roles
            is_lone = len(roles.items) == 1 and not roles.order and roles.items[0] in roles.lists
            if is_lone and not self._reading.keep_blank_rows:
                return part.names().index(roles.items[0]), roles.lists[roles.items[0]]
        return None

    def _part(self, blocks: Iterable[Records], lists: tuple[int, str] | None) -> TablePart:
        place, splitter = (lists[0], Splitter(lists[1])) if lists else (-1, None)
        coder, lines, blanks = ColumnCoder(self._width, place, self._distinct), [], []
        for records in blocks:
            self._square(records, coder.rows)
            blanks.append(records.blanks() + coder.rows)
            lines.append(records.lines())
            coder.add(records)
            if splitter:
                splitter.add(records.column(place))
            if max(coder.nbytes, coder.rows * _PART_BYTES_A_ROW) >= self._reading.part_bytes:
                break
        columns = [Cells(tidy(values), codes) for values, codes in coder.finish()]
        if splitter:
            columns[place] = splitter.cells(self._names[place])
        places = Places(self._head.name, "line", numbers := np.concatenate(lines))
        part = TablePart(self._origin, self._names, columns, places, self._declared)
        short, self._short = self._short, []
        if short and not names_slots(self._names[-2:]):
            part = self._with_short_lines(part, numbers, *np.concatenate(short, axis=1))
        return part._replace(blanks=np.concatenate(blanks))

    def _square(self, records: Records, rows_before: int) -> None:
        if records.narrowest() < self._width and not self._declared:
            rows = np.flatnonzero((sizes := records.sizes()) < self._width)
            if len(rows) * self._width < _MOST_ADDED_FIELDS:
                self._short.append(np.array([rows + rows_before, sizes[rows]]))
                records.widen(self._width)
        if misfit := records.square(self._width, self._padded):
            raise self._misfit(*misfit)

    def _with_short_lines(
        self, part: TablePart, lines: Integers, rows: Integers, sizes: Integers
    ) -> TablePart:
        """Some programs leave out the last fields when they are empty.

        Unlike a line that has lost a field or been broken, such a one ends with a value that its
        column has elsewhere, or before a column that is empty elsewhere too.
        """
        is_sound = np.zeros(len(rows), np.bool_)
        is_cut_off = self._text.ends_mid_line and rows[0] == part.rows - 1
        for size in np.unique(sizes).tolist() if len(rows) < part.rows and not is_cut_off else ():
            (last, lacking), these = part.columns[size - 1 : size + 1], sizes == size
            is_familiar = last.counts()[last.codes[rows[these]]] > 1
            is_sound[these] = is_familiar | (lacking.counts()[lacking.blanks()].sum() > 1)
        if not is_sound.all():
            raise self._misfit(lines[rows[is_sound.argmin()]], sizes[is_sound.argmin()])
        note = (
            f"The last fields are lacking on {plural(len(rows), 'line')}, first at "
            f"{part.places.describe(int(rows[0]))}. They are read as empty."
        )
        return part._replace(origin=part.origin.noting(note))

    def _misfit(self, line: int, size: int) -> DataError:
        expected = plural(self._width if size <= self._padded else self._padded, "field")
        message = f"{self._head.name}, line {line}: expected {expected} but found {size:,}."
        if not self._reading.layout and self._head.values_wander:
            message += f" If the lines are baskets, pass {option('layout', 'baskets')}."
        return DataError(message)

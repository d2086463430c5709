"""The quick ways to code cells give what the plain ones do."""

import random
from itertools import pairwise

import numpy as np
import pytest

from sigmine.columns.baskets import from_pairs
from sigmine.columns.cells import Cells
from sigmine.columns.dictionary import ColumnCoder
from sigmine.columns.records import Records


def test_distinct_cells_keep_their_text_in_every_part():
    rng, distinct = random.Random(0), set()
    for padding in ("", " ", ""):
        coder, written = ColumnCoder(2, 1, distinct), []
        for _ in range(4):
            cells = [str(rng.getrandbits(rng.randint(20, 200))) for _ in range(200)]
            coder.add(Records("".join(f"{c}{padding},x\n" for c in cells).encode(), ",", 1, True))
            written += cells
        assert Cells(*next(coder.finish())).row_texts() == written
        assert distinct == {0}


def test_repeated_floats_are_coded_in_order():
    numbers = np.tile([2.5, np.nan, -0.0, 0.0, -np.nan, -1.0], 50)
    cells = Cells.of_floats(numbers)
    assert cells.texts().tolist() == ["-1", "0", "2.5", ""]
    np.testing.assert_array_equal(cells.values[cells.codes], numbers)


@pytest.mark.parametrize("rows", [[], [1, 1, 4], [0, 2, 2, 5], [4, 1, 4, 0]])
def test_pairs_make_baskets_in_any_order_and_with_empty_rows(rows):
    baskets = from_pairs([(np.array(rows, np.uint32), np.arange(len(rows), dtype=np.uint32))], 6)
    found = [baskets.items[start:stop].tolist() for start, stop in pairwise(baskets.starts)]
    assert found == [[item for item, at in enumerate(rows) if at == row] for row in range(6)]

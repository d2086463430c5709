"""Seeded synthetic inputs. Each is written once, under build/bench."""

import functools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

FOLDER = Path("build/bench")
BATCH_CELLS = 5_000_000
Cells = NDArray[np.generic]
Random = np.random.Generator


def written(suffix: str) -> Callable[[Callable[..., Iterable[pa.Table]]], Callable[..., Path]]:
    """Turns a generator of tables into a function that returns the path of their file."""

    def decorate(generate: Callable[..., Iterable[pa.Table]]) -> Callable[..., Path]:
        @functools.wraps(generate)
        def path_of(*sizes: int) -> Path:
            path = FOLDER / f"{generate.__name__}-{'x'.join(map(str, sizes))}{suffix}"
            if not path.exists():
                FOLDER.mkdir(parents=True, exist_ok=True)
                draft = path.with_suffix(".draft")
                with draft.open("wb") as file:
                    for number, table in enumerate(generate(np.random.default_rng(0), *sizes)):
                        header = number == 0 and suffix == ".csv"
                        options = pyarrow.csv.WriteOptions(
                            include_header=header, quoting_style="none"
                        )
                        pyarrow.csv.write_csv(table, file, options)
                draft.rename(path)
            return path

        return path_of

    return decorate


def batches(rows: int, columns: int) -> Iterator[int]:
    size = max(BATCH_CELLS // columns, 1)
    return (min(size, rows - start) for start in range(0, rows, size))


def as_table(cells: Cells) -> pa.Table:
    return pa.table({f"v{number}": column for number, column in enumerate(cells.T)})


def as_lines(sizes: Cells, items: Cells) -> pa.Table:
    starts = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    names = pa.ListArray.from_arrays(starts, pc.cast(pa.array(items), pa.string()))
    return pa.table({"basket": pc.binary_join(names, " ")})


@written(".csv")
def noise(rng: Random, rows: int, columns: int, values: int) -> Iterator[pa.Table]:
    """Independent columns, where no rule is true and no top list fills."""
    for size in batches(rows, columns):
        yield as_table(rng.integers(0, values, (size, columns), np.int8))


@written(".csv")
def survey(rng: Random, rows: int, columns: int) -> Iterator[pa.Table]:
    """Skewed columns of two to five values, which follow a few hidden groups of rows."""
    chances = [rng.dirichlet(np.full(rng.integers(2, 6), 0.6), 8) for _ in range(columns)]
    for size in batches(rows, columns):
        groups = rng.integers(0, 8, size)
        cells = [(rng.random((size, 1)) > c.cumsum(1)[groups]).sum(1) for c in chances]
        yield as_table(np.transpose(cells))


@written(".csv")
def duplicated(rng: Random, rows: int, copies: int) -> Iterator[pa.Table]:
    """Ten independent columns, and many copies of one more."""
    cells = rng.integers(0, 3, (rows, 11))
    yield as_table(np.column_stack([cells[:, 1:], np.repeat(cells[:, :1], copies, axis=1)]))


@written(".csv")
def records(rng: Random, rows: int, columns: int) -> Iterator[pa.Table]:
    """Codes of four values and, in every fifth column, amounts of a thousand.

    Planted: `v1` copies `v0` in most rows, `v3` copies `v2`, and so on for the other codes.
    """
    for size in batches(rows, columns):
        cells = rng.integers(0, 4, (size, columns), np.int16)
        for column in range(columns):
            if column % 5 == 4:
                cells[:, column] = rng.integers(0, 1000, size)
            elif column % 5 % 2:
                copies = rng.random(size) < 0.7 - column / (2 * columns)
                cells[copies, column] = cells[copies, column - 1]
        yield as_table(cells)


@written(".csv")
def measurements(rng: Random, rows: int, features: int) -> Iterator[pa.Table]:
    """Correlated continuous features, and a class in the last column that two of them drive."""
    cells = rng.normal(size=(rows, features)) + 0.5 * rng.normal(size=(rows, 1))
    label = cells[:, 0] + cells[:, 1] + rng.normal(size=rows) > 0.8
    yield as_table(cells.round(5)).append_column("class", pa.array(label.astype(int)))


PLANTED_PAIRS = [(200 + pair, 5000 + pair) for pair in range(20)]


@written(".dat")
def orders(rng: Random, rows: int, products: int) -> Iterator[pa.Table]:
    """Baskets of about ten products with Zipf frequencies.

    Planted: where the second last item is the first of one of PLANTED_PAIRS, the last is its mate.
    """
    shares = np.cumsum(1 / np.arange(1, products + 1))
    pairs = np.array(PLANTED_PAIRS) % products
    for size in batches(rows, 10):
        sizes = 2 + rng.poisson(8, size)
        items = np.searchsorted(shares, rng.random(sizes.sum()) * shares[-1])
        ends = np.cumsum(sizes)[rng.random(size) < 0.2]
        items[ends - 2], items[ends - 1] = rng.choice(pairs, len(ends)).T
        yield as_lines(sizes, items)


@written(".dat")
def bundles(rng: Random, rows: int, products: int, outsized: int = 0) -> Iterator[pa.Table]:
    """Baskets made of parts of overlapping bundles, then one basket of `outsized` products."""
    popularity = 1 / np.arange(10, products + 10)
    contents = rng.choice(products, (products // 2, 5), p=popularity / popularity.sum())
    appeal = rng.exponential(size=len(contents)) ** 2
    items = contents[rng.choice(len(contents), (rows, 3), p=appeal / appeal.sum())].reshape(
        rows, -1
    )
    bought = rng.random(items.shape) < 0.6
    bought[:, 0] = True
    yield as_lines(bought.sum(axis=1), items[bought])
    if outsized:
        yield as_lines(np.array([outsized]), np.arange(outsized))


def everyday() -> list[Path]:
    """The stand-ins for a folder of real files."""
    return [survey(8000, 22), survey(50_000, 15), bundles(10_000, 200), bundles(100_000, 10_000)]

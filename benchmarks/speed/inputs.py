"""Seeded synthetic inputs. Each is written once, under build/bench."""

import functools
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet
from numpy.typing import NDArray
from xopen import xopen

from benchmarks.speed.report import name_of

FOLDER = Path("build/bench")
BATCH_CELLS = 5_000_000
Cells = NDArray[np.generic]
Random = np.random.Generator


def written(
    suffix: str, quoting: str = "none"
) -> Callable[[Callable[..., Iterable[pa.Table]]], Callable[..., Path]]:
    """Turns a generator of tables into a function that returns the path of their file."""

    def decorate(generate: Callable[..., Iterable[pa.Table]]) -> Callable[..., Path]:
        @functools.wraps(generate)
        def path_of(*given: int | Path) -> Path:
            words = [name_of(each) if isinstance(each, Path) else str(each) for each in given]
            path = FOLDER / f"{generate.__name__}-{'x'.join(words)}{suffix}"
            if not path.exists():
                FOLDER.mkdir(parents=True, exist_ok=True)
                draft = path.with_suffix(".draft")
                _write(generate(np.random.default_rng(0), *given), draft, suffix, quoting)
                draft.rename(path)
            return path

        return path_of

    return decorate


def _write(tables: Iterable[pa.Table], path: Path, suffix: str, quoting: str) -> None:
    if suffix == ".parquet":
        pyarrow.parquet.write_table(pa.concat_tables(tables), path)
        return
    with path.open("wb") as file:
        for number, table in enumerate(tables):
            header = number == 0 and suffix == ".csv"
            options = pyarrow.csv.WriteOptions(include_header=header, quoting_style=quoting)
            pyarrow.csv.write_csv(table, file, options)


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


def with_outcome(rng: Random, cells: Cells, log_odds: Cells) -> pa.Table:
    is_case = log_odds + rng.logistic(size=len(cells)) > 0
    return as_table(cells).append_column("y", pa.array(np.where(is_case, "case", "control")))


def sharing(rng: Random, factors: Cells) -> Cells:
    """Standard normal cells that take half their variance from the factors."""
    return (factors + rng.normal(size=factors.shape)) / np.sqrt(2)


@written(".csv")
def genotypes(rng: Random, rows: int, columns: int) -> Iterator[pa.Table]:
    """Independent counts of 0, 1 or 2 rare alleles. The first three raise the odds of `y`."""
    frequencies = rng.uniform(0.05, 0.5, columns)
    alleles = rng.random((2, rows, columns), np.float32) < frequencies
    cells = alleles.sum(axis=0, dtype=np.int8)
    yield with_outcome(rng, cells, 0.8 * (cells[:, :3].sum(axis=1) - 2 * frequencies[:3].sum()))


@written(".csv")
def flags(rng: Random, rows: int, columns: int) -> Iterator[pa.Table]:
    """Yes-or-no columns and an outcome `y`, which all follow one hidden factor."""
    factor = rng.normal(size=rows)
    leanings = sharing(rng, np.tile(factor, (columns, 1)).T)
    yield with_outcome(rng, (leanings > rng.normal(0, 0.5, columns)).astype(np.int8), factor)


@written(".csv")
def ratings(rng: Random, rows: int, columns: int) -> Iterator[pa.Table]:
    """Answers from 1 to 5, each from one of five hidden factors. The first drives `y`."""
    factors = rng.normal(size=(rows, 5))
    leanings = sharing(rng, factors.take(range(columns), axis=1, mode="wrap"))
    answers = np.clip(np.rint(3 + 1.25 * leanings), 1, 5).astype(np.int8)
    yield with_outcome(rng, answers, factors[:, 0])


@written(".csv")
def mostly_zero(rng: Random, rows: int, features: int) -> Iterator[pa.Table]:
    """Rates of words in messages, zero in about four cells of five, and the messages' class."""
    label = rng.random(rows) < 0.4
    leanings = np.outer(label - 0.4, rng.normal(0.75, 0.7, features))
    leanings += 0.45 * rng.normal(size=(rows, 1)) + 0.85 * rng.normal(size=leanings.shape)
    used_share = rng.beta(1.2, 5, features)
    used_share[-3:] = 1  # measures of length, which every message has
    is_used = (-leanings).argsort(axis=0).argsort(axis=0) < used_share * rows
    cells = is_used * np.exp(leanings).round(2)
    yield as_table(cells).append_column("class", pa.array(label.astype(int)))


@written(".dat")
def documents(rng: Random, rows: int, words: int, length: int) -> Iterator[pa.Table]:
    """The words of texts on twenty topics, with Zipf frequencies and very uneven lengths."""
    for _ in range(20):
        weights = np.exp(rng.normal(size=words)) / np.arange(1, words + 1)
        lengths = 2 + rng.lognormal(np.log(length) - 0.4, 0.9, rows // 20).astype(int)
        texts = np.repeat(np.arange(len(lengths)), lengths)
        used = np.unique(texts * words + rng.choice(words, len(texts), p=weights / weights.sum()))
        yield as_lines(np.bincount(used // words), used % words)


@written(".dat")
def wholesale(rng: Random, rows: int, products: int) -> Iterator[pa.Table]:
    """Baskets of five random products, but one in fifty holds a fifth of all there are."""
    sizes = np.where(np.arange(rows) % 50, 5, products // 5)
    yield as_lines(sizes, np.concatenate([rng.permutation(products)[:size] for size in sizes]))


@written(".parquet")
def trips(rng: Random, rows: int, products: int) -> Iterator[pa.Table]:
    """Order lines of trips of uneven size. Half of what a household buys is its own habit."""
    households = rows // 50
    loyalty = rng.exponential(size=households)
    basket = np.repeat(np.arange(rows), rng.geometric(0.11, rows))
    household = rng.choice(households, rows, p=loyalty / loyalty.sum())[basket]
    popularity = 1 / np.arange(5, products + 5)
    habits = rng.choice(products, (households, 40), p=popularity / popularity.sum())
    product = rng.choice(products, len(basket), p=popularity / popularity.sum())
    is_habit = rng.random(len(basket)) < 0.5
    product[is_habit] = habits[household[is_habit], rng.integers(0, 40, is_habit.sum())]
    # Planted: one in three of the 200 commonest products is followed by its neighbour.
    leads = np.flatnonzero((product[:-1] < 200) & (rng.random(len(basket) - 1) < 1 / 3))
    product[leads + 1] = product[leads] ^ 1
    yield pa.table({"household_id": household, "basket_id": basket, "product_id": product})


@written(".parquet")
def catalogue(rng: Random, products: int) -> Iterator[pa.Table]:
    """One of 300 categories for each product of `trips`."""
    categories = [f"category {number}" for number in rng.integers(0, 300, products)]
    yield pa.table({"product_id": np.arange(products), "product_category": categories})


@written(".parquet")
def repeated(_: Random, lines: Path, copies: int) -> Iterator[pa.Table]:
    """Order lines several times over, each time as new baskets of new households."""
    table = pyarrow.parquet.read_table(lines).replace_schema_metadata()
    for _copy in range(copies):
        yield table
        for name in ("household_id", "basket_id"):
            numbers = table[name].to_numpy()
            after = pa.array(numbers + np.ptp(numbers) + 1)
            table = table.set_column(table.column_names.index(name), name, after)


@written(".csv", quoting="needed")
def gaps(rng: Random, path: Path, percent: int) -> Iterator[pa.Table]:
    """A table with so many in a hundred cells of every column emptied."""
    table = pyarrow.csv.read_csv(path)
    columns = [pc.if_else(rng.random(len(c)) < percent / 100, None, c) for c in table.columns]
    yield pa.table(columns, table.column_names)


@written(".csv")
def one_cell(_: Random, baskets: Path) -> Iterator[pa.Table]:
    """The same baskets as a table's only column, with bars between the items."""
    lines = pyarrow.csv.read_csv(baskets, pyarrow.csv.ReadOptions(column_names=["items"]))
    yield pa.table({"items": pc.replace_substring(lines["items"], " ", "|")})


@written(".csv")
def counted(rng: Random, lines: int, rows: int) -> Iterator[pa.Table]:
    """Lines of `survey`, with counts in `n` that add up to `rows`."""
    counts = 1 + rng.multinomial(rows - lines, rng.dirichlet(np.ones(lines)))
    yield pyarrow.csv.read_csv(survey(lines, 8)).append_column("n", pa.array(counts))


@written(".csv")
def expanded(_: Random, path: Path) -> Iterator[pa.Table]:
    """Each line of `counted`, as often as its count says."""
    for batch in pyarrow.csv.read_csv(path).to_batches(1000):
        lines = np.repeat(np.arange(len(batch)), batch["n"].to_numpy())
        yield pa.table(batch.drop_columns("n").take(lines))


def filled(path: Path) -> Path:
    """The file with a value in each cell marked `?`, since the peers know no missing cells."""
    with xopen(path, "rb") as file:
        text, marked = re.subn(rb"(?<![^,\n])\?(?![^,\r\n])", b"unsaid", file.read())
    if not marked:
        return path
    copy = FOLDER / "filled" / path.name
    copy.parent.mkdir(parents=True, exist_ok=True)
    with xopen(copy, "wb") as file:
        file.write(text)
    return copy


def everyday() -> list[Path]:
    """The stand-ins for a folder of real files."""
    return [survey(8000, 22), survey(50_000, 15), bundles(10_000, 200), bundles(100_000, 10_000)]


def tables_and_baskets(files: dict[str, Path]) -> list[Path]:
    """Those among the files from the data folders, or else their stand-ins."""
    suffixes = {".csv", ".dat", ".basket"}
    return [path for path in files.values() if suffixes.intersection(path.suffixes)] or everyday()

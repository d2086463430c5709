"""Reads an input all the way to its items, and shows them as plain lists."""

import csv
import io
import random
from itertools import pairwise

from sigmine.items.dataset import FIRST_VALUE
from sigmine.items.encoder import encode
from sigmine.items.learning import learn
from sigmine.options.reading import ReadOptions
from sigmine.read.reader import read


class Loaded:
    def __init__(self, data, wanted=(), **keywords):
        options = ReadOptions(**keywords)
        self.source = read(data, options)
        self.encoding = learn(self.source, options, wanted=wanted)
        self.dataset = encode(self.source, self.encoding)
        self.layout, self.items = self.source.layout, list(self.encoding.item_names)
        self.rows = item_rows(self.dataset)
        self.notes = " ".join([*self.source.notes, *self.encoding.notes])


def item_rows(dataset):
    names, cells = dataset.item_names, dataset.baskets
    rows = [[] for _ in range(dataset.rows)]
    for row, (start, stop) in enumerate(pairwise(cells.starts) if cells else ()):
        rows[row] += cells.items[start:stop].tolist()
    for column in dataset.columns:
        cuts = len(column.items) // 2
        for row, code in enumerate(column.codes.tolist()):
            if (value := code - FIRST_VALUE) >= 0 and column.is_cut:
                rows[row] += column.items[value : cuts + value]
            elif value >= 0:
                rows[row].append(column.items[value])
    return [sorted(names[item] for item in row) for row in rows]


def as_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def table_rows(count=60):
    rng = random.Random(1)
    return [["city", "age", "joined", "member", "spend", "calls"]] + [
        [
            rng.choice(["Zürich", "São Paulo", "Oslo"]),
            rng.randint(18, 80),
            f"2024-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            rng.choice(["true", "false"]),
            rng.randint(100, 300000) / 100,
            rng.randint(0, 3),
        ]
        for _ in range(count)
    ]


def basket_rows(count=60):
    rng = random.Random(2)
    products = ["bread", "crème fraîche", "eggs", "jam", "olive oil", "rice", "tea", "wine"]
    return [sorted(rng.sample(products, rng.randint(1, 5))) for _ in range(count)]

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
    def __init__(self, data, **keywords):
        options = ReadOptions(**keywords)
        self.source = read(data, options)
        self.encoding = learn(self.source, options)
        self.dataset = encode(self.source, self.encoding)
        self.layout, self.items = self.source.layout, list(self.encoding.item_names)
        self.rows = item_rows(self.dataset)
        self.notes = " ".join([*self.source.notes, *self.encoding.notes])


def item_rows(dataset):
    names, cells = dataset.item_names, dataset.baskets
    if cells:
        return [sorted(names[i] for i in cells.items[a:b]) for a, b in pairwise(cells.starts)]
    return [
        sorted(
            names[column.items[column.codes[row] - FIRST_VALUE]]
            for column in dataset.columns
            if column.codes[row] >= FIRST_VALUE
        )
        for row in range(dataset.rows)
    ]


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

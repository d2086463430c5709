"""Turns input into items: `read` the cells, `learn` the items from some rows, `encode` any rows."""

from sigmine.data.encoder import encode, fingerprint, unmatched_notes
from sigmine.data.encoding import Encoding
from sigmine.data.learning import learn
from sigmine.data.reader import read, read_batches, read_labels
from sigmine.data.source import Source

__all__ = [
    "Encoding",
    "Source",
    "encode",
    "fingerprint",
    "learn",
    "read",
    "read_batches",
    "read_labels",
    "unmatched_notes",
]

import pytest

from tests.data.reading import Loaded


@pytest.fixture
def write(tmp_path):
    def write(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def load(write):
    return lambda content, name="data.csv", **options: Loaded(write(content, name), **options)


@pytest.fixture
def small_parts(monkeypatch):
    """Makes a small file take the paths of a large one: many blocks, many parts, and the disk."""
    monkeypatch.setattr("sigmine.data.streams.BLOCK_BYTES", 97)
    monkeypatch.setattr("sigmine.data.record_stream._MIN_START", 0)
    monkeypatch.setattr("sigmine.data.reader.PART_BYTES", 1500)
    monkeypatch.setattr("sigmine.data.reader.BATCH_BYTES", 500)
    monkeypatch.setattr("sigmine.data.store.MEMORY_BUDGET", 1000)

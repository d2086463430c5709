"""Fixtures that several folders of tests share."""

import os
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

import sigmine
from sigmine.cli.group import cli
from tests.reading import Loaded

ROOT = Path(__file__).parent.parent

# Names that a terminal, a page, a spreadsheet or a careless parser would act on.
AWKWARD_NAMES = [
    "<script>window.injected=1</script>",
    "</script><img src=x onerror='window.injected=1'>",
    "<b>bold</b> $x$",
    "[red]markup[/red] :smile:",
    "\x1b[31mescape\x9b",
    "=1+1",
    '@SUM(1;2), "quoted"',
    "salt & pepper -> x=y",
    "two\nlines\ttabbed",
    "café 寿司",
]


@pytest.fixture(scope="session")
def samples():
    return ROOT / "sample_data"


@pytest.fixture(scope="session")
def rules(samples):
    return sigmine.mine(samples / "customers.csv")


@pytest.fixture(scope="session")
def awkward_names():
    return AWKWARD_NAMES


@pytest.fixture(scope="session")
def awkward_rules():
    """Each awkward name as the antecedent of one rule, and as the consequent of another."""
    baskets = [[name, f"partner {k}"] for k, name in enumerate(AWKWARD_NAMES)]
    return sigmine.mine(baskets * 20)


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the command line in this process, in an empty directory, and checks its status."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0, stdin=None):
        done = CliRunner().invoke(cli, list(map(str, words)), stdin, catch_exceptions=False)
        assert done.exit_code == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def environment():
    """For a child process that is to run this checkout, with no say from the user's terminal."""
    unwanted = ("NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES", "PYTHONUNBUFFERED")
    kept = {name: value for name, value in os.environ.items() if name not in unwanted}
    return kept | {"PYTHONPATH": str(ROOT), "TERM": "xterm-256color"}


@pytest.fixture
def any_layout(seed, monkeypatch):
    """Gives small data the twins and sparse covers that only large data would get."""
    settings = {"root.FEWEST_ROWS_FOR_TWINS": 0, "root.LEAST_SHARE_TWINNED": 0}
    sparse_root = {"root.PAIR_COST_BY_LISTS": 0}
    all_sparse = sparse_root | {"branch.DENSE_LANES_PER_ITEM": 0, "branch.SMALL_MATRIX_WORDS": 0}
    settings |= random.Random(f"layout {seed}").choice([{}, {}, sparse_root, all_sparse])
    for name, value in settings.items():
        monkeypatch.setattr(f"sigmine.engine.{name}", value)
    advantage = random.Random(f"last two {seed}").choice([0, 0, 1, 1e9])
    monkeypatch.setattr("sigmine.methods.rules.last_two.ADVANTAGE", advantage)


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
    monkeypatch.setattr("sigmine.read.streams.BLOCK_BYTES", 97)
    monkeypatch.setattr("sigmine.read.text.record_stream._MIN_START", 0)
    monkeypatch.setattr("sigmine.read.reader.PART_BYTES", 1500)
    monkeypatch.setattr("sigmine.read.reader.BATCH_BYTES", 500)
    monkeypatch.setattr("sigmine.columns.store.MEMORY_BUDGET", 1000)

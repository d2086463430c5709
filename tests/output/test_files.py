from pathlib import Path

import pytest

from sigmine.errors import DataError, OptionError
from sigmine.output.files import FORMATS, choose_format, replacing


def write(path, content, then=None):
    with replacing(path) as stream:
        stream.write(content)
        if then:
            raise then


@pytest.mark.parametrize(
    ("name", "named", "expected"),
    [
        (None, None, "table"),
        ("a.CSV", None, "csv"),
        ("a.txt", None, "table"),
        ("a.x", "tsv", "tsv"),
    ],
)
def test_the_format_follows_the_extension_unless_named(name, named, expected):
    assert choose_format(name and Path(name), named, FORMATS) == expected


@pytest.mark.parametrize("name", ["a.ods", "a.csv.gz"])
def test_an_unknown_extension_is_not_guessed_at(name):
    with pytest.raises(OptionError, match="format"):
        choose_format(Path(name), None, FORMATS)


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left"), DataError)],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, failure, raised):
    path = tmp_path / "rules.csv"
    path.write_text("old")
    with pytest.raises(raised):
        write(path, b"new", then=failure)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("rules.csv", "old")]


def test_the_file_behind_a_descriptor_is_added_to(tmp_path):
    (log := tmp_path / "log").write_text("old ")
    with log.open("a") as stream:
        write(Path(f"/dev/fd/{stream.fileno()}"), b"new")
    assert log.read_text() == "old new"


def test_replacing_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.touch(0o600)
    link.symlink_to(real)
    write(link, b"new")
    assert link.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o600)

import shlex

import pytest
from click.testing import CliRunner

from sigmine.cli.group import cli
from sigmine.cli.options import as_flag
from sigmine.wording import did_you_mean, level_text, option, plural


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("bins", 0, ["--bins", "0"]),
        ("no_header", True, ["--no-header"]),
        ("layout", None, ["--layout"]),
        ("delimiter", ";", ["--delimiter", ";"]),
        ("missing", ["don't know", "$0"], ["--missing", "don't know", "--missing", "$0"]),
    ],
)
def test_a_flag_survives_the_shell(name, value, words):
    assert shlex.split(as_flag(name, value)) == words


def test_python_gets_keywords_again_after_a_command():
    assert CliRunner().invoke(cli, ["mine", "no such file"]).exit_code == 1
    assert option("bins", 0) == "bins=0"


def test_plurals():
    assert [plural(1, "row"), plural(1200, "row")] == ["1 row", "1,200 rows"]
    assert plural(2, "stratum", "strata") == "2 strata"


def test_near_names_keep_their_case():
    assert did_you_mean("agee", ["Age", "income"]) == " Did you mean 'Age'?"
    assert did_you_mean("zzz", ["Age"]) == ""


def test_a_level_never_passes_for_another():
    assert list(map(level_text, [0.95, 0.99985, 1 - 5e-9])) == ["95%", "99.985%", "99.9999995%"]

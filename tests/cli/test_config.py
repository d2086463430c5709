import json
from pathlib import Path

import pytest


@pytest.fixture
def configured(command, samples):
    def run(content, *words, status=0):
        Path("job.toml").write_text(content)
        data = samples / "customers.csv"
        return command("mine", data, "--config", "job.toml", *words, status=status)

    return run


def test_the_command_line_beats_a_table_which_beats_the_top_level(configured):
    content = """
        format = "json"
        quiet = true
        maxx = 1
        top = 7
        min_lift = 1.1
        rhs = "churned"
        seed = 3
        [mine]
        maxx = 2
        min-count = 5
        exclude = ["age", "region"]
        [holdout]
        maxx = 3
    """
    done = configured(content, "--min-count", 9)
    expected = {"maxx": 2, "top": 7, "min_lift": 1.1, "min_count": 9}
    expected |= {"rhs": ["churned"], "exclude": ["age", "region"]}
    assert {name: json.loads(done.stdout)["settings"][name] for name in expected} == expected
    assert done.stderr == ""


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("maxxx = 2", "Did you mean 'maxx'?"),
        ("[mine]\nseed = 1", "not an option of mine"),
        ("[mien]\nmaxx = 1", "not a command"),
        ("maxx = 2.5", "not a valid integer"),
        ("maxx = [1, 2]", "takes one value"),
        ("maxx = 2\nalpha =", "line 2"),
    ],
)
def test_a_mistake_in_the_file_is_bad_usage(configured, content, message):
    assert message in configured(content + "\n", status=2).stderr


def test_an_output_name_beats_the_configured_format(configured):
    configured('format = "csv"', "-o", "rules.json")
    assert json.loads(Path("rules.json").read_text())["command"] == "mine"

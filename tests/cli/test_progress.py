import io
import sys

import pytest

import sigmine
from sigmine.cli.advice import duration, ways_to_shorten
from sigmine.cli.progress import Watcher

MINE = {"maxx": 4, "top": 100, "rhs": (), "min_count": 1, "exclude": ()}


def watch(stages, settings=MINE, quiet=False, has_budget=False):
    """Plays stages of (items, seconds that it takes, seconds that it is watched, tasks)."""
    now = 0.0
    with Watcher(settings, quiet, has_budget, clock=lambda: now) as watcher:
        for items, takes, watched, tasks in stages:
            for tick in range(1, round(20 * watched) + 1):
                now += 0.05
                watcher(f"Rules of up to {items} items", int(tasks * tick / 20 / takes), tasks)
        return watcher._bar and watcher._bar.tasks[0]


@pytest.mark.parametrize(
    ("stages", "said"),
    [
        (
            [(4, 1, 1, 100), (5, 7200 * 3, 4, 10**9)],
            "5 items: about 6 hours to go. Try maxx=3, rhs",
        ),
        ([(5, 10**6, 4, 100)], "no part is done after 3 seconds, so expect"),
        ([(4, 1, 1, 20), (5, 10**9, 4, 10**6)], "so expect 13 hours or more"),
        ([(2, 1, 1, 1000), (3, 10, 4, 10**5)], "Longer ones could take 28 hours. Try maxx=2"),
    ],
)
def test_a_log_hears_once_within_five_seconds_of_a_long_search(capsys, stages, said):
    watch(stages)
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line


def test_a_short_quiet_or_budgeted_search_says_nothing(capsys):
    watch([(3, 2, 2, 100), (4, 3, 3, 100), (5, 5, 5, 100)])
    watch([(5, 10**6, 10, 10**9)], quiet=True)
    watch([(2, 1, 1, 1000), (3, 10, 4, 10**5)], has_budget=True)
    assert capsys.readouterr().err == ""


def test_an_hour_adds_few_lines_to_a_log(capsys):
    watch([(5, 10**5, 3600, 10**9)])
    assert 2 <= len(capsys.readouterr().err.splitlines()) <= 6


def test_the_clock_runs_on_through_stages_of_one_size(monkeypatch):
    monkeypatch.setattr(
        sys, "stderr", type("Terminal", (io.StringIO,), {"isatty": lambda _: True})()
    )
    task = watch([(2, 1, 1, 20), (3, 4, 2.2, 20)])
    assert (str(task.fields["clock"]), task.completed) == ("0:00:03", 11)


@pytest.mark.parametrize(
    ("settings", "stage", "named", "unnamed"),
    [
        (MINE, "Rules of up to 4 items", ["maxx=2", "rhs", "min_count"], ["max_size", "top"]),
        (
            MINE | {"rhs": ["y"], "top": "all"},
            "Rules of up to 2 items",
            ["top=1000"],
            ["maxx", "rhs"],
        ),
        ({"max_size": None}, "Itemsets of up to 6 items", ["max_size=5"], ["maxx", "rhs"]),
        (MINE, "Testing rules", ["top"], ["maxx"]),
        (MINE, None, ["exclude"], ["maxx", "top"]),
    ],
)
def test_the_advice_fits_the_command_and_the_stage(settings, stage, named, unnamed):
    advice = ways_to_shorten(settings, stage)
    assert [word for word in named + unnamed if word in advice] == named


def test_running_out_of_memory_names_the_stage(command, monkeypatch):
    def mine(data, progress):
        progress("Rules of up to 4 items", 1, 2)
        raise MemoryError

    monkeypatch.setattr(sigmine, "mine", mine)
    said = command("mine", "data.csv", status=1).stderr
    assert said.startswith("Error: Out of memory (rules of up to 4 items). Try --maxx 2, ")


def test_durations_are_rough():
    texts = "1 second", "90 seconds", "3 hours", "4 months", "centuries"
    assert tuple(map(duration, (0.2, 90, 10**4, 10**7, 1e30))) == texts

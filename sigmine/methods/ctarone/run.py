"""`ctarone`: the combinations of continuous features that are associated with a class."""

import os
import time
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from sigmine.errors import OptionError
from sigmine.methods.ctarone.features import check_exclude, find_classes, find_features
from sigmine.methods.ctarone.outcome import Outcome
from sigmine.methods.ctarone.result import Combinations
from sigmine.methods.ctarone.search import find_combinations, wanted_size
from sigmine.methods.ctarone.sets import NOTHING
from sigmine.methods.ctarone.table import RankTable
from sigmine.methods.steps import describe_settings, sort_keywords
from sigmine.options.ctarone import CtaroneKeywords, CtaroneSettings
from sigmine.parallel.launch import open_runner
from sigmine.read.reader import read
from sigmine.results.base import Run
from sigmine.wording import plural


def ctarone(
    data: object,
    target: str | int | ArrayLike | None = None,
    *,
    class_file: str | os.PathLike[str] | None = None,
    positive: str | float | None = None,
    **options: Unpack[CtaroneKeywords],
) -> Combinations:
    """Find the sets of numeric features whose product of ranks differs between two classes.

    `data` is a table: a path, a data frame or a two-dimensional array. `target` is the column that
    holds the class, or the class of each row. The keywords are the options of `sigmine ctarone`,
    with underscores.

    >>> rows = np.random.default_rng(0).random((1000, 3))
    >>> print(ctarone(rows, rows[:, 0] * rows[:, 2] > 0.4)[0])
    c1 & c3
    """
    settings, reading, running = sort_keywords(CtaroneSettings, options)
    if reading.layout not in (None, "table"):
        raise OptionError(f"ctarone reads tables, not --layout {reading.layout}.")
    has_column = isinstance(target, str | int)  # if not, rows must stay in step with the labels
    source = read(data, replace(reading, layout="table"), keep_blank_rows=not has_column)
    check_exclude(settings.exclude, source.column_names)
    classes = find_classes(source, target, class_file, positive, reading)
    features = find_features(classes.source, settings.exclude)
    names = list(features.columns)

    with open_runner(**running.as_dict()) as runner:
        started = time.perf_counter()
        table = RankTable(list(features.columns.values()), classes.labels)
        features.columns.clear()
        outcome = find_combinations(table, settings, runner)
        search = _describe_search(outcome, table.features, settings)
        search["seconds"] = time.perf_counter() - started

    class_names = [classes.names[table.rare_label], classes.names[not table.rare_label]]
    unlabelled = source.rows - table.rows
    described = {
        "rows": table.rows,
        "features": table.features,
        "layout": "table",
        "name": source.name,
        "description": source.description,
        "classes": dict(zip(class_names, table.class_rows, strict=True)),
        "rows_without_class": unlabelled,
        "rows_with_missing": table.rows - sum(table.complete_rows),
        "left_out": features.left_out,
    }
    notes = [*source.notes, *features.notes]
    notes += [f"Left out {plural(unlabelled, 'row')} with no class."] * bool(unlabelled)
    chosen = {
        "target": source.column(target).name if isinstance(target, str | int) else None,
        "class_file": class_file and os.fspath(class_file),
        "positive": None if positive is None else classes.names[True],
        **describe_settings(settings, reading),
    }
    if settings.correction != "permutation":
        chosen |= {"permutations": None, "seed": None}
    run = Run("ctarone", chosen, described, search, notes)
    found = (NOTHING, np.empty(0), np.empty(0)) if outcome is None else outcome[:3]
    return Combinations(run, *found, names, table)


def _describe_search(
    outcome: Outcome | None, features: int, settings: CtaroneSettings
) -> dict[str, Any]:
    if outcome is None:
        return {"complete": False, "testable": None, "significant": None}
    return {
        "complete": True,
        "testable": outcome.testable,
        "significant": outcome.significant,
        "critical_statistic": outcome.critical_statistic,
        "max_size": outcome.max_size if outcome.max_size < features else None,
        "limited_by_budget": outcome.max_size < wanted_size(features, settings),
    }

"""`ctarone`: the combinations of continuous features that are associated with a class."""

import time

import numpy as np

from sigmine.methods.allowing import repeated_people
from sigmine.methods.ctarone.feature_sets import NOTHING, Outcome
from sigmine.methods.ctarone.features import check_exclude, find_classes, find_features
from sigmine.methods.ctarone.rank_table import RankTable
from sigmine.methods.ctarone.result import ClassData, Combinations, Family
from sigmine.methods.ctarone.search import find_combinations, wanted_size
from sigmine.methods.steps import describe, runner_for
from sigmine.options.declare import takes
from sigmine.options.settings import CtaroneSettings
from sigmine.read.reader import read
from sigmine.results.run import Run
from sigmine.wording import plural


@takes(CtaroneSettings)
def ctarone(data: object, settings: CtaroneSettings) -> Combinations:
    """Find the sets of numeric features whose product of ranks differs between two classes.

    `data` is a table: a path, a data frame or a two-dimensional array. `target` is the column that
    holds the class, or the class of each row.

    >>> rows = np.random.default_rng(0).random((1000, 3))
    >>> print(ctarone(rows, rows[:, 0] * rows[:, 2] > 0.4)[0])
    c1 & c3
    """
    target, positive = settings.target, settings.positive
    has_column = isinstance(target, str | int)  # if not, rows must stay in step with the labels
    source = read(data, settings.changed(layout="table"), keep_blank_rows=not has_column)
    check_exclude(settings.exclude, source.column_names)
    classes = find_classes(source, target, settings.class_file, positive, settings)
    features = find_features(classes.source, settings.exclude)
    names = list(features.columns)

    with runner_for(settings) as runner:
        started = time.perf_counter()
        table = RankTable(list(features.columns.values()), classes.labels)
        features.columns.clear()
        outcome = find_combinations(table, settings, runner)
        search = _family(outcome, table.features, settings, time.perf_counter() - started)

    class_names = [classes.names[table.rare_label], classes.names[not table.rare_label]]
    unlabelled = source.rows - table.rows
    described = ClassData(
        **describe(source, table.rows),
        ungrouped=next(iter(repeated_people(classes.source)), None),
        features=table.features,
        classes=dict(zip(class_names, table.class_rows, strict=True)),
        rows_without_class=unlabelled,
        rows_with_missing=table.rows - sum(table.complete_rows),
        left_out=features.left_out,
    )
    notes = [*source.notes, *features.notes]
    notes += [f"Left out {plural(unlabelled, 'row')} with no class."] * bool(unlabelled)
    chosen = settings.changed(
        target=source.column(target).name if isinstance(target, str | int) else None,
        positive=None if positive is None else classes.names[True],
    )
    run = Run("ctarone", chosen, described, search, notes)
    found = (NOTHING, np.empty(0), np.empty(0)) if outcome is None else outcome[:3]
    return Combinations(run, *found, names, table)


def _family(
    outcome: Outcome | None, features: int, settings: CtaroneSettings, seconds: float
) -> Family:
    if outcome is None:
        return Family(complete=False, seconds=seconds)
    return Family(
        complete=True,
        seconds=seconds,
        testable=outcome.testable,
        significant=outcome.significant,
        critical_statistic=outcome.critical_statistic,
        max_size=outcome.max_size if outcome.max_size < features else None,
        limited_by_budget=outcome.max_size < wanted_size(features, settings),
    )

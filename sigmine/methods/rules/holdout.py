"""`holdout`: find candidates on one part of the rows, and test them on the other."""

from dataclasses import replace
from typing import Unpack

import numpy as np

from sigmine.errors import DataError, OptionError
from sigmine.items.encoder import encode, fingerprint
from sigmine.methods.rules.queries import fewest_rows, rule_query, rule_sides, rule_space
from sigmine.methods.rules.result import RuleSet
from sigmine.methods.rules.search import find_rules
from sigmine.methods.rules.verdicts import Verdicts, independent_rows
from sigmine.methods.steps import Prepared, describe_settings, describe_source, sort_keywords
from sigmine.options.keywords import HoldoutKeywords
from sigmine.options.reading import ReadOptions
from sigmine.options.settings import HoldoutSettings
from sigmine.parallel.launch import open_runner
from sigmine.read.reader import read
from sigmine.read.source import Source
from sigmine.results.base import Run
from sigmine.stats.corrections import log_level
from sigmine.stats.sampling import choose


def holdout(
    data: object, *, holdout_file: object = None, **options: Unpack[HoldoutKeywords]
) -> RuleSet:
    """Find candidate rules on some of the rows, and accept those that pass on the others.

    `data` and `holdout_file` are each as the data of `mine`. The keywords are the options of
    `sigmine holdout`, with underscores. The measures reported are those of the rows tested.

    >>> baskets = [["tea", "milk"]] * 20 + [["beer"]] * 20
    >>> [str(rule) for rule in holdout(baskets, rhs="milk")]
    ['tea -> milk']
    """
    settings, reading, running = sort_keywords(HoldoutSettings, options)
    if holdout_file is not None and (settings.split_by or "holdout_fraction" in options):
        raise OptionError(
            "--holdout-file is the whole holdout part, so it cannot be combined with "
            "--holdout-fraction or --split-by."
        )
    source = read(data, reading)
    study = _Study(source, holdout_file, settings, reading)
    explore = study.explore
    sides = rule_sides(explore.literals, settings)
    critical = (log_level(settings.explore_alpha),) * settings.maxx
    rows = explore.index.rows
    query = rule_query(settings, explore.literals.names, sides, rows, critical)
    scaled_count = (2 * settings.min_count * rows + source.rows) // (2 * source.rows)  # rounded
    query = replace(query, min_count=fewest_rows(rows, settings.min_support, scaled_count))

    with open_runner(**running.as_dict()) as runner:
        candidates, complete = find_rules(explore.index, query, runner)
        verdicts = Verdicts(candidates, study.tested, settings, runner)
    search = {
        "rule_space": sum(rule_space(explore.literals, sides, settings.maxx)),
        **verdicts.figures(),
        "complete": complete,
        "seconds": explore.seconds(),
    }
    run = Run("holdout", study.settings, study.data, search, study.notes)
    return verdicts.result(run, explore.encoding, candidates.count / candidates.antecedent_count)


class _Study:
    """The two parts, both encoded by what was learnt from the exploratory one alone."""

    def __init__(
        self, source: Source, second: object, settings: HoldoutSettings, reading: ReadOptions
    ) -> None:
        explored, held = _split(source, settings) if second is None else (source, source)
        if settings.split_by:
            explored = explored.without(settings.split_by)
        self.explore = Prepared(explored, reading, settings.exclude)
        encoding = self.explore.encoding
        if second is not None:
            held = read(second, reading, like=encoding)
        self.tested = encode(independent_rows(held, settings), encoding)
        self._allow_names_from(held, settings, reading)

        parts = (self.explore.dataset, encode(held, encoding) if settings.split_by else self.tested)
        self.settings = describe_settings(settings, reading)
        self.notes = list(dict.fromkeys([*source.notes, *self.explore.notes, *held.notes]))
        self.data = describe_source(source, len(encoding.item_names))
        self.data |= {"explore_rows": explored.rows, "holdout_rows": self.tested.rows}
        if second is None:
            self.data["fingerprints"] = [fingerprint(*parts)]
            return
        self.settings |= {"holdout_fraction": None, "holdout_file": held.name}
        self.data |= {"rows": source.rows + held.rows, "fingerprints": [*map(fingerprint, parts)]}
        if len(set(self.data["fingerprints"])) == 1:
            raise DataError(
                f"{held.name} has the same rows as {source.name}, and a test on the rows that "
                "were explored means nothing. Leave out --holdout-file to split them at random."
            )

    def _allow_names_from(
        self, held: Source, settings: HoldoutSettings, reading: ReadOptions
    ) -> None:
        """A pattern is no mistake if the split happened to put all its rows in the holdout part."""
        literals = self.explore.literals
        patterns = (*settings.lhs, *settings.rhs, *settings.exclude)
        if unmatched := [pattern for pattern in patterns if not literals.matches(pattern)]:
            held = held.without(settings.split_by) if settings.split_by else held
            elsewhere = Prepared(held, replace(reading, bins=0), settings.exclude).literals
            literals.allow(filter(elsewhere.matches, unmatched))


def _split(source: Source, settings: HoldoutSettings) -> tuple[Source, Source]:
    """The exploratory and the holdout rows."""
    groups = source.groups(settings.split_by) if settings.split_by else np.arange(source.rows)
    unit = f"values of {settings.split_by}" if settings.split_by else "rows"
    count = int(groups.max()) + 1
    chosen = round(count * settings.holdout_fraction)
    if not 0 < chosen < count:
        raise DataError(
            f"{source.name} has too few {unit} ({count:,}) to hold out a share of "
            f"{settings.holdout_fraction:g} and explore the rest."
        )
    held = choose(count, chosen, settings.seed)[groups]
    return source.take(np.flatnonzero(~held)), source.take(np.flatnonzero(held))

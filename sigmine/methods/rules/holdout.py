"""`holdout`: find candidates on one part of the rows, and test them on the other."""

from dataclasses import replace

import numpy as np

from sigmine.engine.query import fewest_rows
from sigmine.errors import DataError
from sigmine.items.encoder import encode, fingerprint
from sigmine.methods.allowing import Allowance
from sigmine.methods.rules.queries import rule_query, rule_sides, rule_space
from sigmine.methods.rules.result import RuleSet
from sigmine.methods.rules.search import find_rules
from sigmine.methods.rules.tested import HoldoutRules, TestedData
from sigmine.methods.rules.verdicts import Verdicts, independent_rows
from sigmine.methods.steps import Prepared, count_items, describe, describe_labels, runner_for
from sigmine.options.declare import takes
from sigmine.options.settings import HoldoutSettings
from sigmine.read.reader import read
from sigmine.read.source import Source
from sigmine.results.run import Run
from sigmine.stats.corrections import log_level
from sigmine.stats.sampling import Groups, choose
from sigmine.wording import option


@takes(HoldoutSettings)
def holdout(data: object, settings: HoldoutSettings) -> RuleSet:
    """Find candidate rules on some of the rows, and accept those that pass on the others.

    `data` and `holdout_file` are each as the data of `mine`. The measures reported are those of
    the rows tested.

    >>> baskets = [["tea", "milk"]] * 20 + [["beer"]] * 20
    >>> [str(rule) for rule in holdout(baskets, rhs="milk")]
    ['tea -> milk']
    """
    source = read(data, settings)
    study = _Study(source, settings)
    explore = study.explore
    sides = rule_sides(explore.literals, settings)
    critical = (log_level(settings.explore_alpha),) * settings.maxx
    rows = explore.index.rows
    query = rule_query(settings, explore.literals.names, sides, rows, critical)
    scaled_count = (2 * settings.min_count * rows + source.rows) // (2 * source.rows)  # rounded
    query = replace(query, min_count=fewest_rows(rows, settings.min_support, scaled_count))

    with runner_for(settings) as runner:
        candidates, complete = find_rules(explore.index, query, runner)
        verdicts = Verdicts(candidates, study.tested, settings, runner)
    space = sum(rule_space(explore.literals, sides, settings.maxx))
    search = verdicts.figures(complete, explore.seconds(), space)
    run = Run("holdout", study.settings, study.data, search, study.notes)
    confidence = candidates.count / candidates.antecedent_count
    return verdicts.result(HoldoutRules, run, explore.codebook, explore_confidence=confidence)


class _Study:
    """The two parts, both encoded by what was learnt from the exploratory one alone."""

    def __init__(self, source: Source, settings: HoldoutSettings) -> None:
        second = settings.holdout_file
        allowance = Allowance.settle(source, settings)
        together = settings.split_by or allowance.group_by
        explored, held = _split(source, together, settings) if second is None else (source, source)
        if settings.split_by:
            explored = explored.without(settings.split_by)
        self.explore = Prepared(explored, settings, settings.exclude, allowance)
        codebook = self.explore.codebook
        if second is not None:
            held = read(second, settings, like=codebook)
            allowance = Allowance.settle(held, settings)
        rows = independent_rows(held, settings)
        self.tested = allowance.label(encode(rows, codebook), rows)
        self._allow_names_from(held, settings)

        parts = (self.explore.dataset, encode(held, codebook) if settings.split_by else self.tested)
        self.settings = allowance.recorded(settings).changed(
            holdout_file=None if second is None else held.name
        )
        self.notes = list(dict.fromkeys([*source.notes, *self.explore.notes, *held.notes]))
        self.data = TestedData(
            **describe(source, explored.rows + held.rows),
            **describe_labels(allowance, self.tested),
            items=count_items(source, codebook),
            shared_groups=None if second is None else _shared(source, held, allowance.group_by),
            explore_rows=explored.rows,
            holdout_rows=self.tested.rows,
            fingerprints=[fingerprint(*parts)] if second is None else [*map(fingerprint, parts)],
        )
        if second is not None and len(set(self.data.fingerprints or ())) == 1:
            raise DataError(
                f"{held.name} has the same rows as {source.name}, and a test on the rows that were "
                f"explored means nothing. Leave out {option('holdout_file')} to split them at "
                "random."
            )

    def _allow_names_from(self, held: Source, settings: HoldoutSettings) -> None:
        """A pattern is no mistake if the split happened to put all its rows in the holdout part."""
        literals = self.explore.literals
        patterns = (*settings.lhs, *settings.rhs, *settings.exclude)
        if unmatched := [pattern for pattern in patterns if not literals.matches(pattern)]:
            held = held.without(settings.split_by) if settings.split_by else held
            elsewhere = Prepared(
                held, settings.changed(bins=0), settings.exclude, Allowance()
            ).literals
            literals.allow(filter(elsewhere.matches, unmatched))


def _shared(explored: Source, held: Source, column: str | None) -> int | None:
    """How many groups have rows in both."""
    if column is None or column not in explored.column_names:
        return None
    return len(set(explored.labels(column)[1]).intersection(held.labels(column)[1]))


def _split(
    source: Source, together: str | None, settings: HoldoutSettings
) -> tuple[Source, Source]:
    """The exploratory and the holdout rows. Rows that share a value of `together` stay together."""
    share, held = settings.holdout_fraction, np.zeros(source.rows, np.bool_)
    if together:
        groups = Groups(*source.labels(together), settings.seed)
        held, units = groups.choose(share), f"values of {together} ({len(groups):,})"
    else:
        units = f"rows ({source.rows:,})"
        if 0 < (chosen := round(source.rows * share)) < source.rows:
            held = choose(source.rows, chosen, settings.seed)
    if held.all() or not held.any():
        raise DataError(
            f"{source.name} has too few {units} to hold out a share of {share:g} and explore "
            "the rest."
        )
    return source.take(np.flatnonzero(~held)), source.take(np.flatnonzero(held))

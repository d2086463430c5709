"""`holdout`: find candidates on one part of the rows, and test them on the other."""

from dataclasses import replace

import numpy as np

from sigmine.errors import DataError
from sigmine.items.encoder import encode, fingerprint
from sigmine.methods.rules.queries import fewest_rows, rule_query, rule_sides, rule_space
from sigmine.methods.rules.result import RuleSet
from sigmine.methods.rules.search import find_rules
from sigmine.methods.rules.tested import HoldoutRules, TestedData
from sigmine.methods.rules.verdicts import Verdicts, independent_rows
from sigmine.methods.steps import Prepared, describe, runner_for
from sigmine.options.declare import takes
from sigmine.options.settings import HoldoutSettings
from sigmine.read.reader import read
from sigmine.read.source import Source
from sigmine.results.run import Run
from sigmine.stats.corrections import log_level
from sigmine.stats.sampling import choose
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
    return verdicts.result(HoldoutRules, run, explore.codebook, confidence)


class _Study:
    """The two parts, both encoded by what was learnt from the exploratory one alone."""

    def __init__(self, source: Source, settings: HoldoutSettings) -> None:
        second = settings.holdout_file
        explored, held = _split(source, settings) if second is None else (source, source)
        if settings.split_by:
            explored = explored.without(settings.split_by)
        self.explore = Prepared(explored, settings, settings.exclude)
        codebook = self.explore.codebook
        if second is not None:
            held = read(second, settings, like=codebook)
        self.tested = encode(independent_rows(held, settings), codebook)
        self._allow_names_from(held, settings)

        parts = (self.explore.dataset, encode(held, codebook) if settings.split_by else self.tested)
        self.settings = settings if second is None else settings.changed(holdout_file=held.name)
        self.notes = list(dict.fromkeys([*source.notes, *self.explore.notes, *held.notes]))
        self.data = TestedData(
            **describe(source, explored.rows + held.rows),
            items=len(codebook.item_names),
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
            elsewhere = Prepared(held, settings.changed(bins=0), settings.exclude).literals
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

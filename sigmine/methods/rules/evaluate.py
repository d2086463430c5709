"""`evaluate`: test saved rules on new data."""

import time

import numpy as np
from numpy.typing import NDArray

from sigmine.errors import DataError, OptionError
from sigmine.items.codebook import Codebook
from sigmine.items.encoder import encode, fingerprint, unmatched_notes
from sigmine.methods.allowing import Allowance
from sigmine.methods.rules.result import RuleSet, tables_of
from sigmine.methods.rules.saved import RuleSource, items_of, load_rules, standing_rules
from sigmine.methods.rules.tested import TestedData, TestedRules
from sigmine.methods.rules.verdicts import Verdicts, independent_rows
from sigmine.methods.steps import count_items, describe, describe_labels, runner_for
from sigmine.options.declare import takes
from sigmine.options.settings import NOTHING, EvaluateSettings, TestedSettings
from sigmine.read.reader import read
from sigmine.read.source import Source
from sigmine.results.run import Run
from sigmine.stats.effects import Tables
from sigmine.wording import option, plural, quote

_CHANGES_NAMED = 5


@takes(EvaluateSettings)
def evaluate(rules: RuleSource, data: object, given: EvaluateSettings) -> RuleSet:
    """Test rules on data that played no part in finding them, as the holdout step does.

    `rules` is a result or the path of its JSON; rejected rules are not tested again.

    >>> import sigmine
    >>> found = sigmine.mine([["tea", "milk"]] * 20 + [["beer"]] * 20, rhs="milk")
    >>> [rule.count for rule in evaluate(found, [["tea", "milk"]] * 9 + [["soda"]] * 9)]
    [9]
    """
    saved = load_rules(rules)
    past = saved.run.settings
    carried = ("by", "m_estimate", "max_basket_size", "adjust_for")
    settings = TestedSettings(**{name: getattr(past, name) for name in carried} | vars(given))
    source = read(data, settings, like=saved.codebook)
    settings, notes = _carry_groups(saved, settings, source)
    candidates, positions = standing_rules(saved)
    literals = np.append(candidates.antecedents, candidates.consequents)
    allowance = _allowance(source, settings, bool((literals >= len(saved.names.items)).any()))

    rows = independent_rows(source, settings)
    tested = allowance.label(encode(rows, saved.codebook, items_of(literals, saved)), rows)
    started = time.perf_counter()
    with runner_for(settings) as runner:
        verdicts = Verdicts(candidates, tested, settings, runner)
    search = verdicts.figures(True, time.perf_counter() - started)

    these, earlier = _fingerprints(source, saved.codebook), saved.run.data.fingerprints or []
    described = TestedData(
        **describe(source),
        **describe_labels(allowance, tested),
        items=count_items(source, saved.codebook),
        holdout_rows=tested.rows,
        same_data=not these.isdisjoint(earlier),
        fingerprints=sorted(these.union(earlier)),
    )
    measured = positions[: len(verdicts.counts.a)].astype(np.intp)
    before = tables_of(saved.rules.take(measured), saved.run.data.rows)
    changed = verdicts.counts.differs_from(before, 1 - settings.alpha / max(len(candidates), 1))
    notes = [*source.notes, *notes, *unmatched_notes(tested)]
    notes += _change_notes(saved.take(measured), before, verdicts.counts, changed)
    run = Run("evaluate", allowance.recorded(settings), described, search, notes)
    confidence = before.measure("confidence")
    return verdicts.result(
        TestedRules, run, saved.codebook, saved_confidence=confidence, changed=changed
    )


def _carry_groups(
    saved: RuleSet, settings: TestedSettings, source: Source
) -> tuple[TestedSettings, list[str]]:
    """Unless told otherwise, group the rows as before, where they have the column for it."""
    if settings.is_given("split_by") or settings.is_given("group_by"):
        return settings, []
    for keyword in ("split_by", "group_by"):
        if column := getattr(saved.run.settings, keyword, None):
            if column in (NOTHING, *source.column_names):
                return settings.changed(**{keyword: column}), []
            return settings, [f"There is no column {quote(column)} to group by, as the rules were."]
    return settings, []


def _allowance(source: Source, settings: TestedSettings, negates: bool) -> Allowance:
    try:
        return Allowance.settle(source, settings, negates)
    except OptionError as error:
        if not settings.factors:
            raise
        raise OptionError(f"{error} {option('adjust_for', NOTHING)} tests unadjusted.") from None


def _change_notes(
    rules: RuleSet, before: Tables, now: Tables, changed: NDArray[np.bool_]
) -> list[str]:
    """Name the rules whose confidence moved most, accepted or not."""
    old, new = before.measure("confidence"), now.measure("confidence")
    moved = sorted(np.flatnonzero(changed).tolist(), key=lambda at: -abs(new[at] - old[at]))
    named = [
        f"{rules.text(at)} from {old[at]:.1%} to {new[at]:.1%}" for at in moved[:_CHANGES_NAMED]
    ]
    named += [f"and {len(moved) - len(named):,} more"] * (len(moved) > len(named))
    subject = f"The confidence of {plural(len(moved), 'rule')} clearly changed"
    return [f"{subject}: {'; '.join(named)}."] if moved else []


def _fingerprints(source: Source, codebook: Codebook) -> set[str]:
    """That of the rows, or none if they lack a column: then they cannot be the rows mined."""
    try:
        return {fingerprint(encode(source, codebook))}
    except DataError:
        return set()

"""`evaluate`: test saved rules on new data."""

import time

import numpy as np

from sigmine.errors import DataError
from sigmine.items.codebook import Codebook
from sigmine.items.encoder import encode, fingerprint, unmatched_notes
from sigmine.methods.rules.result import RuleSet
from sigmine.methods.rules.saved import RuleSource, items_of, load_rules, standing_rules
from sigmine.methods.rules.tested import TestedData, TestedRules
from sigmine.methods.rules.verdicts import Verdicts, independent_rows
from sigmine.methods.steps import describe, runner_for
from sigmine.options.declare import takes
from sigmine.options.settings import EvaluateSettings, TestedSettings
from sigmine.read.reader import read
from sigmine.read.source import Source
from sigmine.results.run import Run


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
    carried = {name: getattr(past, name) for name in ("by", "m_estimate", "max_basket_size")}
    settings = TestedSettings(**carried | vars(given))
    source = read(data, settings, like=saved.codebook)
    split_by = past.split_by if isinstance(past, TestedSettings) else None
    if not given.is_given("split_by") and split_by in source.column_names:
        settings = settings.changed(split_by=split_by)

    candidates, _ = standing_rules(saved)
    needed = items_of(np.append(candidates.antecedents, candidates.consequents), saved)
    tested = encode(independent_rows(source, settings), saved.codebook, needed)
    started = time.perf_counter()
    with runner_for(settings) as runner:
        verdicts = Verdicts(candidates, tested, settings, runner)
    search = verdicts.figures(True, time.perf_counter() - started)

    these, earlier = _fingerprints(source, saved.codebook), saved.run.data.fingerprints or []
    described = TestedData(
        **describe(source),
        items=len(saved.codebook.item_names),
        holdout_rows=tested.rows,
        same_data=not these.isdisjoint(earlier),
        fingerprints=sorted(these.union(earlier)),
    )
    run = Run("evaluate", settings, described, search, [*source.notes, *unmatched_notes(tested)])
    return verdicts.result(TestedRules, run, saved.codebook)


def _fingerprints(source: Source, codebook: Codebook) -> set[str]:
    """That of the rows, or none if they lack a column: then they cannot be the rows mined."""
    try:
        return {fingerprint(encode(source, codebook))}
    except DataError:
        return set()

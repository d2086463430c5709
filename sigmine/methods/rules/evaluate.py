"""`evaluate`: test saved rules on new data."""

import time
from typing import Any, Unpack

import numpy as np

from sigmine.errors import DataError, OptionError
from sigmine.items.encoder import encode, fingerprint, unmatched_notes
from sigmine.items.encoding import Encoding
from sigmine.methods.rules.result import RuleSet
from sigmine.methods.rules.saved import RuleSource, items_of, standing_rules
from sigmine.methods.rules.verdicts import Verdicts, independent_rows
from sigmine.methods.steps import describe_settings, describe_source, sort_keywords
from sigmine.options.checks import optional, texts, whole
from sigmine.options.keywords import EvaluateKeywords
from sigmine.options.settings import EvaluateSettings, SearchSettings
from sigmine.parallel.launch import open_runner
from sigmine.read.reader import read
from sigmine.read.source import Source
from sigmine.results.base import Run
from sigmine.results.saved import load_rules


def evaluate(rules: RuleSource, data: object, **options: Unpack[EvaluateKeywords]) -> RuleSet:
    """Test rules on data that played no part in finding them, as the holdout step does.

    `rules` is a result or the path of its JSON; rejected rules are not tested again. The
    keywords are the options of `sigmine evaluate`, with underscores.

    >>> import sigmine
    >>> found = sigmine.mine([["tea", "milk"]] * 20 + [["beer"]] * 20, rhs="milk")
    >>> [rule.count for rule in evaluate(found, [["tea", "milk"]] * 9 + [["soda"]] * 9)]
    [9]
    """
    saved = load_rules(rules)
    past = _Past(saved)
    keywords: dict[str, Any] = {"max_basket_size": past.max_basket_size, **options}
    settings, reading, running = sort_keywords(EvaluateSettings, keywords)
    source = read(data, reading, like=saved.encoding)
    if "split_by" not in options and past.split_by in source.column_names:
        settings = EvaluateSettings(**settings.as_dict() | {"split_by": past.split_by})

    candidates, _ = standing_rules(saved)
    needed = items_of(np.append(candidates.antecedents, candidates.consequents), saved)
    tested = encode(independent_rows(source, settings), saved.encoding, needed)
    started = time.perf_counter()
    with open_runner(**running.as_dict()) as runner:
        verdicts = Verdicts(candidates, tested, settings, runner)
    search = verdicts.figures() | {"complete": True, "seconds": time.perf_counter() - started}

    these = _fingerprints(source, saved.encoding)
    described = describe_source(source, len(saved.encoding.item_names)) | {
        "holdout_rows": tested.rows,
        "same_data": not these.isdisjoint(past.fingerprints),
        "fingerprints": sorted(these.union(past.fingerprints)),
    }
    chosen = describe_settings(settings, reading) | past.ranking
    notes = [*source.notes, *unmatched_notes(tested)]
    return verdicts.result(Run("evaluate", chosen, described, search, notes), saved.encoding)


class _Past:
    """What carries over from the run that found the rules, checked since it may be from a file."""

    def __init__(self, saved: RuleSet) -> None:
        settings = saved.settings
        try:
            self.ranking = {name: settings.get(name) for name in ("by", "m_estimate")}
            SearchSettings(**self.ranking)
            self.split_by = EvaluateSettings(split_by=settings.get("split_by")).split_by
            size = settings.get("max_basket_size")
            self.max_basket_size = optional(whole(1))("max_basket_size", size)
            self.fingerprints = texts("fingerprints", saved.data.get("fingerprints"))
        except OptionError as error:
            raise DataError(f"The saved rules are damaged: {error}") from error


def _fingerprints(source: Source, encoding: Encoding) -> set[str]:
    """That of the rows, or none if they lack a column: then they cannot be the rows mined."""
    try:
        return {fingerprint(encode(source, encoding))}
    except DataError:
        return set()

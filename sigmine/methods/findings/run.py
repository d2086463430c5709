"""`findings`: a short list of different things that the data shows."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from sigmine.engine.index import Index
from sigmine.methods.findings.candidates import gather, pairs_within_budget
from sigmine.methods.findings.choice import Choice, Restatement
from sigmine.methods.findings.links import LinkChoice
from sigmine.methods.findings.outcome import OutcomeChoice
from sigmine.methods.findings.result import Findings, FindingsSearch
from sigmine.methods.findings.variables import Variables
from sigmine.methods.rules.mine import Mining
from sigmine.methods.rules.mined import MinedRules
from sigmine.methods.rules.search import find_rules, measure_rules
from sigmine.methods.steps import Prepared, runner_for
from sigmine.options.declare import takes
from sigmine.options.settings import BASKET_SIZE, FindingsSettings, MineSettings, RunOptions
from sigmine.parallel.runner import Runner
from sigmine.read.reader import read
from sigmine.read.source import Source

MOST_FINDINGS = 1000  # what `all` comes to
PLAIN_PAIRS = 100  # those that show what the strata and groups did


@takes(FindingsSettings)
def findings(data: object, settings: FindingsSettings) -> Findings:
    """List significant rules, each of which says something that those above it do not.

    `data` is as for `mine`. With `rhs`, the list is about that outcome.

    >>> import numpy as np
    >>> cause, noise = np.random.default_rng(0).random((2, 1000)) < [[0.5], [0.2]]
    >>> len(findings(np.column_stack([cause, cause ^ noise]), layout="table"))
    1
    """
    source = read(data, settings)
    searching = as_search(settings, source)
    mining = Mining(Prepared(source, searching, searching.exclude), searching)
    with budgeted_runner(settings) as runner:
        return describe(mining, choose(mining, runner), runner)


def as_search(settings: FindingsSettings, source: Source) -> MineSettings:
    """The settings under which `mine` would find every finding significant."""
    defaults: dict[str, Any] = {"top": settings.top, "correction": settings.correction}
    if not settings.is_given("bins"):
        defaults["cuts"] = settings.cuts
    # Among a few baskets, no two may be of one size.
    sizes_repeat = source.baskets and np.bincount(np.diff(source.baskets.starts)).max() > 1
    if sizes_repeat and not settings.negate:
        defaults["adjust_for"] = BASKET_SIZE
    return MineSettings(**defaults | vars(settings))


def budgeted_runner(options: RunOptions) -> Runner:
    """Its stages are not "up to" a length: under the budget, one says nothing of the next."""
    if report := options.progress:
        options = options.changed(
            progress=lambda stage, *work: report(stage.replace("up to ", ""), *work)
        )
    return runner_for(options)


def choose(mining: Mining, runner: Runner) -> Choice:
    index, top = mining.prepared.index, min(mining.query.top or MOST_FINDINGS, MOST_FINDINGS)
    candidates = gather(index, mining.query, top, runner, every_cut=bool(mining.settings.rhs))
    kind = OutcomeChoice if mining.settings.rhs else LinkChoice
    return kind(Variables(index), candidates, top)


def describe(mining: Mining, choice: Choice, runner: Runner) -> Findings:
    candidates, name = choice.candidates, choice.variables.name
    folded = defaultdict(list)
    for at, fold in enumerate(choice.folds(candidates.rules, candidates.strength)):
        if fold and fold.under != at:
            folded[fold.under].append(at)
    every = mining.result(MinedRules, "findings", candidates.rules, candidates.complete)
    leads = candidates.rules.take(np.array(choice.leads, np.intp))
    result = mining.result(Findings, "findings", leads, candidates.complete)
    result.restatements = [list(map(name, each.variables)) for each in choice.restatements]
    result.related_rules = [every.take(folded[lead]) for lead in choice.leads]
    result.extras["related"] = np.array(list(map(len, result.related_rules)), np.int64)
    result.write_sentences([list(map(name, choice.companions(at))) for at in choice.leads])

    def definition(restatement: Restatement) -> str | None:
        if restatement.rule is None:
            return None
        rule = every[restatement.rule]  # in the direction that has no exceptions
        sides = rule.antecedent[0], rule.consequent
        return " -> ".join(sides[:: 1 if rule.antecedent_count <= rule.consequent_count else -1])

    examined, removed = _removed(mining, runner)
    search = FindingsSearch(
        **vars(replace(result.run.search, seconds=mining.prepared.seconds())),
        candidates=len(candidates.rules),
        exhaustive=candidates.is_exhaustive,
        searched_items=candidates.searched_items,
        definitions=list(map(definition, choice.restatements)),
        plain_pairs=examined,
        removed_pairs=len(removed),
        removed_example=next(iter(removed), None),
    )
    result.run = replace(result.run, search=search)
    return result


def _removed(mining: Mining, runner: Runner) -> tuple[int, list[str]]:
    """How many of the top pairs that pass without strata or groups were tried with them, and those
    that then failed."""
    index, critical = mining.prepared.index, mining.query.log_critical[:1]
    if index.dataset.strata is None and index.dataset.groups is None:
        return 0, []
    query = replace(mining.query, top=PLAIN_PAIRS)
    plain = Index(replace(index.dataset, strata=None, groups=None))
    pairs = measure_rules(
        index, find_rules(plain, pairs_within_budget(plain, query), runner)[0], runner
    )
    failed = mining.result(
        MinedRules, "mine", pairs.take(np.flatnonzero(pairs.log_p > critical[0])), True
    )
    return len(pairs), list(map(failed.text, range(len(failed))))

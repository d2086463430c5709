"""Says where one significant rule stands among the findings."""

import numpy as np

from sigmine.methods.findings.candidates import strengths
from sigmine.methods.findings.choice import Choice, Reason, Restatement
from sigmine.methods.findings.run import budgeted_runner, choose
from sigmine.methods.rules.explain import Trial
from sigmine.methods.rules.explanation import Place
from sigmine.methods.rules.mined import MinedRules
from sigmine.output.lead import in_words
from sigmine.wording import option_name, plural

_WHY: dict[Reason, str] = {
    "same": "It joins the same {kind}.",
    "longer": "It repeats a link of that rule, with other items.",
    "bundle": "Its items are of one bundle with those.",
    "theme": "Its columns are among many that all go together.",
    "accounted": "Little is left of it among rows that are alike in {variables}.",
    "room": "It comes only from the room that the listed items take in baskets of one size.",
    "overlap": "It adds little to what the list predicts, and its rows are most like that one's.",
}


def place_among_findings(trial: Trial) -> Place:
    with budgeted_runner(trial.mining.settings) as runner:
        choice = choose(trial.mining, runner)
    if not choice.candidates.complete:
        reason = "It passes every test, but time ran out before the findings were chosen."
        return Place(reasons=[reason], is_settled=False, complete=False)
    leads = choice.candidates.rules.take(np.array(choice.leads, np.intp))
    if rank := trial.rank_in(leads):
        return Place(rank, finding=rank)
    (fold,) = choice.folds(trial.rule, strengths(trial.rule, choice.variables.index.rows))
    if fold is None or fold.under not in (*choice.leads, *choice.restatements):
        return Place(reasons=[f"It passes every test, but {_unlisted(trial, choice)}."])

    number, name = None, choice.variables.name
    if isinstance(fold.under, Restatement):
        under = f"the restatement of {in_words(list(map(name, fold.under.variables)))}"
    else:
        number = choice.leads.index(fold.under) + 1
        lead = trial.mining.result(MinedRules, "findings", leads, True).text(number - 1)
        under = f"finding {number:,}, {lead}"
    why = _WHY[fold.reason].format(
        kind="items" if choice.variables.index.dataset.baskets else "columns, or copies of them",
        variables=fold.variables and in_words(list(map(name, fold.variables))),
    )
    return Place(
        reasons=[f"It passes every test, but is folded under {under}. {why}"], finding=number
    )


def _unlisted(trial: Trial, choice: Choice) -> str:
    found, top = plural(len(choice.leads), "finding"), option_name("top")
    if len(choice.leads) == trial.mining.settings.top:
        return f"is below the {found} that {top} allows"
    if trial.rank_in(choice.candidates.rules, by_shape=True):
        return f"adds too little to the {found} and the shorter rules within it"
    if choice.candidates.is_exhaustive:
        return "is beyond the work budget"
    return f"was not among the rules examined. A higher {top} examines more"

"""Chooses the size limit and the test."""

from sigmine.methods.ctarone.feature_sets import Outcome, Shortlist
from sigmine.methods.ctarone.g_test import GTestSearch
from sigmine.methods.ctarone.measuring import MAX_SET_SIZE
from sigmine.methods.ctarone.planning import make_plan
from sigmine.methods.ctarone.rank_table import RankTable
from sigmine.methods.ctarone.tasks import TimeUpError
from sigmine.methods.ctarone.testability import Testability
from sigmine.options.settings import PERMUTATION_SIZE, CtaroneSettings
from sigmine.parallel.runner import Runner

MOST_FEATURES_IN_FULL = 1000  # with more, the number of all sets would not fit a JSON number


def wanted_size(features: int, settings: CtaroneSettings) -> int:
    """The size limit before the work budget has its say."""
    if isinstance(settings.max_size, int):
        size = min(settings.max_size, features)
    elif settings.max_size is None and settings.correction == "permutation":
        size = min(PERMUTATION_SIZE, features)
    else:
        size = features
    if settings.correction != "tarone" and features > MOST_FEATURES_IN_FULL:
        return min(size, MAX_SET_SIZE)
    return size


def find_combinations(
    table: RankTable, settings: CtaroneSettings, runner: Runner
) -> Outcome | None:
    """The significant sets, or None if the time limit passed."""
    size, budgeted = wanted_size(table.features, settings), settings.max_size is None
    best = Shortlist(settings.top, settings.improving)
    try:
        if settings.correction == "permutation":
            from sigmine.methods.ctarone.permutation import affordable_size, max_t

            shuffles = settings.permutations
            size = affordable_size(table, size, shuffles) if budgeted else size
            return max_t(table, size, settings.alpha, shuffles, settings.seed, best, runner)
        rule = Testability(table.class_rows[0], table.rows, settings.alpha)
        bonferroni = settings.correction == "bonferroni"
        plan = make_plan(table, rule, size, budgeted=budgeted, bonferroni=bonferroni)
        search = GTestSearch(table, rule, plan, best, runner)
        return search.bonferroni() if bonferroni else search.tarone()
    except TimeUpError:
        return None

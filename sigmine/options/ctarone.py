"""What `ctarone` can be told, with its defaults and checks. Cheap to import."""

from typing import Any, ClassVar, Literal, get_args

from sigmine.errors import OptionError
from sigmine.options import checks
from sigmine.options.checks import Check, one_of, optional, whole
from sigmine.options.keywords import Limit, Patterns, RunKeywords
from sigmine.options.reading import ReadKeywords
from sigmine.options.settings import SearchSettings, Settings

CtaroneCorrection = Literal["tarone", "bonferroni", "permutation"]

MAX_PERMUTATIONS = 10_000_000
PERMUTATION_SIZE = 3  # the default size limit of --correction permutation


def _size(keyword: str, value: Any) -> Any:
    """Unlike None, which leaves the size to the work budget, "all" lifts every limit."""
    return whole(1, or_all=True)(keyword, value) or value


class CtaroneSettings(Settings):
    """The options of `ctarone`."""

    max_size: int | Literal["all"] | None = None
    top: int | None = SearchSettings.top
    improving: bool = False
    alpha: float = SearchSettings.alpha
    correction: CtaroneCorrection = "tarone"
    permutations: int = 999
    seed: int = 0
    exclude: tuple[str, ...] = ()

    CHECKS: ClassVar[dict[str, Check]] = {
        **{name: SearchSettings.CHECKS[name] for name in ("top", "alpha", "exclude")},
        "max_size": optional(_size),
        "improving": checks.switch,
        "correction": one_of(*get_args(CtaroneCorrection)),
        "permutations": whole(1, MAX_PERMUTATIONS),
        "seed": whole(0),
    }

    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords)
        if self.correction != "permutation":
            if self.permutations != CtaroneSettings.permutations:
                raise OptionError("--permutations needs --correction permutation.")
        elif 1 / (self.permutations + 1) > self.alpha:
            raise OptionError(
                f"With --permutations {self.permutations} no p-value can reach --alpha "
                f"{self.alpha:g}. It takes at least 1 / alpha - 1 of them."
            )


class CtaroneKeywords(ReadKeywords, RunKeywords, total=False):
    max_size: Limit
    top: Limit
    improving: bool
    alpha: float
    correction: CtaroneCorrection
    permutations: int
    seed: int
    exclude: Patterns

"""What each command can be told, with its defaults and checks. Cheap to import.

A class attribute is an option's default; an instance holds checked values.
"""

from collections.abc import Callable
from typing import Any, ClassVar, Literal, NoReturn, Self, get_args

from sigmine.errors import OptionError
from sigmine.options import checks
from sigmine.options.checks import Check, number, one_of, optional, whole
from sigmine.options.choices import MAX_ANTECEDENT_ITEMS, MAX_ITEMSET_SIZE, Filter, Measure

SearchCorrection = Literal["bonferroni", "layered", "none"]
HoldoutCorrection = Literal["holm", "by", "bonferroni"]
Side = Literal["lhs", "rhs", "both"]
ItemsetMeasure = Literal["leverage", "lift"]

MAX_THREADS = 1024
MAX_M_ESTIMATE = 1_000_000
MAX_TOP = 2**31 - 1


class Settings:
    """Immutable, checked options. Not dataclasses, whose definitions would slow every start."""

    CHECKS: ClassVar[dict[str, Check]]

    def __init__(self, **keywords: Any) -> None:
        values = vars(self)
        for name, check in self.CHECKS.items():
            values[name] = (
                check(name, keywords.pop(name)) if name in keywords else getattr(self, name)
            )
        if keywords:
            raise TypeError(f"unexpected keywords: {', '.join(keywords)}")

    @classmethod
    def take(cls, keywords: dict[str, Any]) -> Self:
        """Build the settings from the keywords that are theirs, and remove those."""
        return cls(**{name: keywords.pop(name) for name in cls.CHECKS.keys() & keywords.keys()})

    def as_dict(self) -> dict[str, Any]:
        return {k: list(v) if isinstance(v, tuple) else v for k, v in vars(self).items()}

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("settings cannot be changed")

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({values})"


class RunOptions(Settings):
    """Where and for how long a search runs. None of these changes a complete result."""

    threads: int | None = None  # None: every core that this process may use
    time_limit: float | None = None
    scheduler: Any = None  # a Dask scheduler's address, or a client
    progress: Callable[[str, int, int], None] | None = None  # stage, tasks done, tasks in all

    CHECKS: ClassVar[dict[str, Check]] = {
        "threads": optional(whole(1, MAX_THREADS)),
        "time_limit": optional(number("a number of seconds above 0", lambda x: x > 0)),
        "scheduler": lambda _, scheduler: scheduler,
        "progress": optional(checks.instance(Callable, "a function")),  # type: ignore[arg-type]
    }


class SearchSettings(Settings):
    """What `mine` and `holdout` share."""

    maxx: int = 4
    top: int | None = 100  # None: all
    by: Measure = "leverage"
    filter: Filter = "significant"
    alpha: float = 0.05
    min_count: int = 1
    min_support: float | None = None
    min_coverage: float | None = None
    min_confidence: float | None = None
    min_lift: float | None = None
    min_leverage: float | None = None
    lhs: tuple[str, ...] = ()
    rhs: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    negate: Side | None = None
    m_estimate: float = 0.0

    CHECKS: ClassVar[dict[str, Check]] = {
        "maxx": whole(1, MAX_ANTECEDENT_ITEMS),
        "top": whole(1, MAX_TOP, or_all=True),
        "by": one_of(*get_args(Measure)),
        "filter": one_of(*get_args(Filter)),
        "alpha": checks.risk,
        "min_count": whole(0),
        "min_support": optional(checks.share),
        "min_coverage": optional(checks.share),
        "min_confidence": optional(checks.share),
        "min_lift": optional(number("a number of at least 0", lambda x: x >= 0)),
        "min_leverage": optional(number("a number from -0.25 to 0.25", lambda x: abs(x) <= 0.25)),
        "lhs": checks.texts,
        "rhs": checks.texts,
        "exclude": checks.texts,
        "negate": optional(one_of(*get_args(Side))),
        # Bounded so that the search can compare m-estimates in exact integers.
        "m_estimate": number(
            f"a number from 0 to {MAX_M_ESTIMATE:,} with at most three decimals",
            lambda x: 0 <= x <= MAX_M_ESTIMATE and round(x, 3) == x,
        ),
    }

    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords)
        if self.m_estimate and self.by not in ("confidence", "lift"):
            raise OptionError("--m-estimate needs --by confidence or --by lift.")


class MineSettings(SearchSettings):
    """The options of `mine` and `explain`."""

    correction: SearchCorrection = "bonferroni"

    CHECKS = SearchSettings.CHECKS | {"correction": one_of(*get_args(SearchCorrection))}


class EvaluateSettings(Settings):
    """How given rules are tested on rows that played no part in finding them."""

    alpha: float = SearchSettings.alpha
    correction: HoldoutCorrection = "holm"
    split_by: str | None = None
    seed: int = 0
    show_rejected: bool = False

    CHECKS: ClassVar[dict[str, Check]] = {
        "alpha": checks.risk,
        "correction": one_of(*get_args(HoldoutCorrection)),
        "split_by": optional(checks.instance(str, "the name of a column")),
        "seed": whole(0),
        "show_rejected": checks.switch,
    }


class HoldoutSettings(SearchSettings, EvaluateSettings):
    """The options of `holdout`. Under --by lift or confidence, --filter defaults to significant."""

    top: int | None = 1000
    filter: Filter = "productive"
    holdout_fraction: float = 0.5
    explore_alpha: float = 0.001

    CHECKS = {  # noqa: RUF012
        **SearchSettings.CHECKS,
        **EvaluateSettings.CHECKS,
        "holdout_fraction": number("a number above 0 and below 1", lambda x: 0 < x < 1),
        "explore_alpha": checks.risk,
    }

    def __init__(self, *, filter: Filter | None = None, **keywords: Any) -> None:
        # The productive rules of highest lift or confidence hold in one row each.
        favours_rare = keywords.get("by") in ("lift", "confidence")
        default = "significant" if favours_rare else self.filter
        super().__init__(filter=default if filter is None else filter, **keywords)


class ItemsetSettings(Settings):
    """The options of `itemsets`."""

    top: int | None = SearchSettings.top
    by: ItemsetMeasure = "leverage"
    alpha: float = SearchSettings.alpha
    max_size: int | None = None
    min_count: int = 1
    min_support: float | None = None
    exclude: tuple[str, ...] = ()
    hide_explained: bool = False

    CHECKS: ClassVar[dict[str, Check]] = {
        **{
            name: SearchSettings.CHECKS[name]
            for name in ("top", "alpha", "min_count", "min_support", "exclude")
        },
        "by": one_of(*get_args(ItemsetMeasure)),
        "max_size": whole(2, MAX_ITEMSET_SIZE, or_all=True),
        "hide_explained": checks.switch,
    }


class ApplySettings(Settings):
    """The options of `apply`."""

    top: int | None = 3  # recommendations for each row

    CHECKS: ClassVar[dict[str, Check]] = {"top": SearchSettings.CHECKS["top"]}

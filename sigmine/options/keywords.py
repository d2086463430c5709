"""The keywords of the public functions, for type checkers. `settings` has defaults and checks."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, TypedDict

from sigmine.options.choices import Filter, Measure
from sigmine.options.reading import ReadKeywords
from sigmine.options.settings import HoldoutCorrection, ItemsetMeasure, SearchCorrection, Side

if TYPE_CHECKING:
    from distributed import Client

Limit = int | Literal["all"] | None
Patterns = str | Sequence[str] | None


class RunKeywords(TypedDict, total=False):
    threads: int | None
    time_limit: float | None
    scheduler: "str | Client | None"
    progress: Callable[[str, int, int], None] | None


class _SelectionKeywords(ReadKeywords, RunKeywords, total=False):
    top: Limit
    alpha: float
    min_count: int
    min_support: float | None
    exclude: Patterns


class _SearchKeywords(_SelectionKeywords, total=False):
    maxx: int
    by: Measure
    filter: Filter
    min_coverage: float | None
    min_confidence: float | None
    min_lift: float | None
    min_leverage: float | None
    lhs: Patterns
    rhs: Patterns
    negate: Side | None
    m_estimate: float


class MineKeywords(_SearchKeywords, total=False):
    correction: SearchCorrection


class EvaluateKeywords(ReadKeywords, RunKeywords, total=False):
    alpha: float
    correction: HoldoutCorrection
    split_by: str | None
    seed: int
    show_rejected: bool


class HoldoutKeywords(_SearchKeywords, EvaluateKeywords, total=False):
    holdout_fraction: float
    explore_alpha: float


class ItemsetKeywords(_SelectionKeywords, total=False):
    by: ItemsetMeasure
    max_size: Limit
    hide_explained: bool


class ApplyKeywords(ReadKeywords, total=False):
    top: Limit

"""What a result's report says first."""

from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from sigmine.output.columns import cells_of
from sigmine.output.report import MAX_ROWS, Report
from sigmine.results.sentences import settings_in_words
from sigmine.wording import plural

if TYPE_CHECKING:
    from sigmine.results.base import Result

LEADS = 5
LEADS_AMONG = 200


def report_of(result: "Result[Any]", shown: list[str], title: str | None) -> Report:
    return Report(
        title=title or f"{result.noun.capitalize()}s in {PurePath(result.run.data.name).name}",
        headline=_headline(result),
        noun=result.noun,
        guarantee=result.guarantee,
        leads={position: result._lead(position) for position in _leading(result)},
        restatements=result.restatements,
        summary=[line for line in result.summary() if line != result.guarantee],
        settings=settings_in_words(result.run),
        columns=result._all_columns,
        shown=shown,
        plotted=result.plotted,
        detail=result._detail,
        negates=bool(result.settings.get("negate")) or result.run.command == "evaluate",
    )


def _headline(result: "Result[Any]") -> str:
    accepted, noun = result._all_columns.get("accepted"), result.noun
    standing = len(result) if accepted is None else sum(cells_of(accepted))
    found = plural(standing, noun) if standing else f"No {noun}"
    if not result.complete:
        return f"Stopped early by the time limit. {found} so far: the list is incomplete."
    if result._found_count != len(result):
        return f"A selection of {len(result):,} from {plural(result._found_count, noun)}."
    unit = "row" if result.run.data.layout == "table" else "basket"
    rows = plural(result.data.get("holdout_rows") or result.data["rows"], unit)
    if accepted is not None:
        rejected = f"; {len(result) - standing:,} did not" * (standing < len(result))
        return f"{found} passed the test on {rows}{rejected}."
    if not standing:
        return f"Nothing was found in {rows}."
    return f"{'The top ' * (standing == result.settings.get('top'))}{found} in {rows}."


def _leading(result: "Result[Any]") -> list[int]:
    """Every finding, or else the first few results that stand, less those of the same items."""
    if result._has_sentences:
        return list(range(min(len(result), MAX_ROWS)))
    first: dict[frozenset[str], int] = {}
    for position, each in enumerate(result[:LEADS_AMONG]):
        if getattr(each, "accepted", None) is not False:
            first.setdefault(frozenset(str(each).replace(" -> ", " & ").split(" & ")), position)
    return list(first.values())[:LEADS]

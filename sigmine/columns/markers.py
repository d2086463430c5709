"""The texts that stand for a missing cell."""

from sigmine.options.reading import ReadOptions

NOT_AVAILABLE = ("NA", "N/A", "NaN", "null", "na", "n/a", "nan", "NAN", "NULL", "Null", "<NA>")
SHEET_ERRORS = ("#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!")
MARKERS = ("?", *NOT_AVAILABLE, *SHEET_ERRORS)


def markers_in_text(options: ReadOptions) -> list[str]:
    """Among words, a marker may be declared a value. It can never be a number or a date."""
    return [marker for marker in MARKERS if marker not in options.not_missing]

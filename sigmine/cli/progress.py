"""A progress bar on a terminal, for searches that last long enough to need one."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

DELAY_SECONDS = 0.5


@contextmanager
def progress_bar(wanted: bool) -> Iterator[Callable[[str, int, int], None] | None]:
    """A progress callback for the library, or None where no bar is to be drawn."""
    if not (wanted and sys.stderr.isatty()):
        yield None
        return
    due = time.monotonic() + DELAY_SECONDS
    bar: Progress | None = None

    def report(stage: str, done: int, total: int) -> None:
        nonlocal bar
        if time.monotonic() >= due:
            bar = bar or stack.enter_context(_new_bar())
            bar.update(bar.task_ids[0], description=stage, completed=done, total=total)

    with ExitStack() as stack:
        yield report


def _new_bar() -> "Progress":
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    bar.add_task("", total=None)
    return bar

"""Follows a search: a bar on a terminal, and a word on any that will be long."""

import sys
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from datetime import timedelta
from typing import TYPE_CHECKING, Any

import click

from sigmine.cli.advice import duration, items_in, ways_to_shorten

if TYPE_CHECKING:
    from rich.progress import Progress

BAR_AFTER = 0.5  # seconds, like the next four
FORECAST_AFTER = 3.5
SHORTEST_SAMPLE = 1  # of a stage, to judge its pace by
LONG = 15
BEARABLE = 120
STEEP = 10  # stages whose work grows by less are being pruned, and say little about the next


class Watcher(ExitStack):
    """The library's progress callback. `settings` are the command's, defaults included."""

    def __init__(
        self,
        settings: Mapping[str, Any],
        quiet: bool,
        has_budget: bool = False,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__()
        self.stage: str | None = None
        self._settings, self._quiet, self._clock = settings, quiet, clock
        # A work budget narrows the later stages, so the earlier ones say nothing of them.
        self._most_items = 0 if has_budget else settings.get("maxx", -1) + 1
        self._started = self._stage_started = self._heard = clock()
        self._done = self._total = self._last_total = 0
        self._last_took = self._growth = 0.0
        self._next_forecast = self._started + FORECAST_AFTER
        self._bar: Progress | None = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        now = self._clock()
        if stage != self.stage or done < self._done:
            self._last_took, self._last_total = self._heard - self._stage_started, self._total
            self._stage_started = self._heard if self.stage else now
            self._next_forecast = min(self._next_forecast, max(now, self._started + FORECAST_AFTER))
        self.stage, self._done, self._total, self._heard = stage, done, total, now
        if self._quiet:
            return
        spent = now - self._stage_started
        if now >= self._started + BAR_AFTER and sys.stderr.isatty():
            self._bar = self._bar or self.enter_context(_new_bar())
            clock = timedelta(seconds=int(now - self._started))
            fields: Any = {"description": stage, "completed": done, "total": total, "clock": clock}
            self._bar.update(self._bar.task_ids[0], **fields)
        is_due = now >= self._next_forecast and spent >= SHORTEST_SAMPLE and done < total
        if is_due and (forecast := self._forecast(stage, spent, done, total)):
            self._next_forecast = now + max(3 * spent, LONG)  # a log gets a few lines, not hundreds
            self._say(f"{stage}: {forecast}")

    def advice(self) -> str:
        return ways_to_shorten(self._settings, self.stage)

    def _forecast(self, stage: str, spent: float, done: int, total: int) -> str | None:
        items = items_in(stage)
        # Only the stages of one search count their work in the same unit, and that roughly.
        growth = total / self._last_total if items and self._most_items and self._last_total else 0
        if done:
            whole = spent * total / done
            growth = growth and max(growth, whole / max(self._last_took, SHORTEST_SAMPLE))
            left = f"about {duration(whole - spent)} to go"
        else:  # each worker has dozens of tasks
            growth = max(growth, self._growth)
            whole = max(self._last_took * growth, 30 * spent)
            left = f"no part is done after {duration(spent)}, so expect {duration(whole)} or more"
        later = self._most_items - items if items else 0
        self._growth = growth
        if later > 0 and growth >= STEEP:
            left += f". Longer ones could take {duration(whole * min(growth, 1e4) ** later)}"
        elif whole - spent >= LONG:
            left += ", and then longer ones" * (later > 0)
        else:
            return None
        is_bearable = later > 0 and done > 0 and whole < BEARABLE
        return f"{left}. {ways_to_shorten(self._settings, stage, is_bearable)}"

    def _say(self, text: str) -> None:
        if self._bar:
            self._bar.console.print(text, markup=False, highlight=False)
        else:
            click.echo(text, err=True)


def _new_bar() -> "Progress":
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[clock]}"),  # rich's own stops when a stage is done
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    bar.add_task("", total=None, clock="")
    return bar

"""The command line: a thin layer over the library's functions."""

import gc
import os
import sys


def main() -> None:
    """Run `sigmine` as the whole of this process."""
    # Imports make many objects and little garbage; collecting it would slow the start and the end.
    gc.set_threshold(200_000)
    # No command uses BLAS, whose idle threads would spin on the cores that the search needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from sigmine.cli.group import cli
    from sigmine.cli.signals import stop_promptly_on_signals

    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed, as a job runner may leave it
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_WRONLY), "w"))
    if sys.platform == "win32":
        from sigmine.cli.windows import adapt_streams

        adapt_streams()
    stop_promptly_on_signals()
    try:
        cli(prog_name="sigmine", windows_expand_args=False)
    finally:
        gc.freeze()

"""Makes Ctrl-C, SIGTERM and SIGHUP end the process promptly, and tidily where they can."""

import os
import signal
import sys
import threading
import time
from contextlib import suppress

from sigmine.output.files import discard_drafts

GRACE_SECONDS = 0.6


def stop_promptly_on_signals() -> None:
    """Let the main thread unwind, which removes a half-written file, but not for long.

    Python acts on a signal only between bytecodes, and one call into a library can take many
    seconds. So a second thread hears of the signal too, and ends the process if it lingers.
    """
    ending = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
    for each in ending:
        if signal.getsignal(each) != signal.SIG_IGN:  # as under `nohup`
            signal.signal(each, lambda number, _: sys.exit(128 + number))
    listen, tell = os.pipe()
    if sys.platform != "win32":
        os.set_blocking(tell, False)
    signal.set_wakeup_fd(tell)

    def watch() -> None:
        while (number := os.read(listen, 1)[0]) not in (signal.SIGINT, *ending):
            pass
        time.sleep(GRACE_SECONDS)
        discard_drafts()
        os._exit(128 + number)

    with suppress(RuntimeError):  # no thread to spare
        threading.Thread(target=watch, daemon=True).start()

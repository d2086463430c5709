import threading
import time

import pytest

from sigmine.errors import ResourceError
from sigmine.parallel.runner import ThreadRunner
from sigmine.wording import OPTION_SPELLING, option


class Echo:
    def run(self, task, hint, stop):
        if task == "fail":
            raise ArithmeticError(task)
        if task == "advise":
            task = option("top")
        while task == "wait" and not stop[0]:
            time.sleep(0.001)
        return task, hint, threading.get_ident()


def run(runner, tasks, **options):
    parts = []
    with runner:
        done = runner.run(Echo(), tasks, parts.append, hint=parts.__len__, stage="Echo", **options)
    return done, parts


def test_each_task_gets_a_hint_from_the_parts_before_it():
    done, parts = run(ThreadRunner(1), "abc")
    assert done
    assert [part[:2] for part in parts] == [("a", 0), ("b", 1), ("c", 2)]
    assert threading.get_ident() not in {part[2] for part in parts}


def test_the_time_limit_stops_running_tasks_and_keeps_their_parts():
    done, parts = run(ThreadRunner(2, time_limit=0.3), ["wait", "wait", "never"])
    assert not done
    assert [part[0] for part in parts] == ["wait", "wait"]


def test_untimed_work_runs_after_the_time_limit():
    done, parts = run(ThreadRunner(2, time_limit=1e-9), "abc", timed=False)
    assert done
    assert len(parts) == 3


def test_an_error_in_one_task_stops_the_others():
    with pytest.raises(ArithmeticError):
        run(ThreadRunner(2), ["wait", "fail"])


def test_progress_ends_at_the_total():
    calls = []
    run(ThreadRunner(2, progress=lambda *call: calls.append(call)), "abc")
    assert calls[-1] == ("Echo", 3, 3)


def test_progress_sums_the_weights_of_the_tasks_that_ended():
    calls = []
    runner = ThreadRunner(1, time_limit=0.3, progress=lambda *call: calls.append(call))
    run(runner, ["a", "b", "wait"], weights=[0.0, 6.5, 100])
    assert calls[-1] == ("Echo", 8, 108)


def test_a_task_spells_options_as_its_caller_does():
    before = OPTION_SPELLING.set(lambda name, _: name.upper())
    _, parts = run(ThreadRunner(2), ["advise"] * 4)
    OPTION_SPELLING.reset(before)
    assert [part[0] for part in parts] == ["TOP"] * 4


@pytest.fixture
def allow_threads(monkeypatch):
    def allow(count):
        starts = [threading.Thread.start] * count

        def start(thread):
            if not starts:
                raise RuntimeError("can't start new thread")
            starts.pop()(thread)

        monkeypatch.setattr(threading.Thread, "start", start)

    return allow


def test_the_threads_that_could_start_do_all_the_work(allow_threads):
    allow_threads(2)
    done, parts = run(ThreadRunner(8), range(50))
    assert done
    assert sorted(part[0] for part in parts) == list(range(50))


def test_it_is_an_error_if_no_thread_can_start(allow_threads):
    allow_threads(0)
    with pytest.raises(ResourceError, match="Cannot start a thread"):
        run(ThreadRunner(2), "abc")

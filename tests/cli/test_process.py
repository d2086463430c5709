"""What only a real process shows: imports, pipes, terminals and signals."""

import os
import pty
import re
import signal
import subprocess
import sys

import numpy as np
import pytest

SIGMINE = [sys.executable, "-m", "sigmine"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture
def imports(environment):
    def imported_by(*words):
        line = [sys.executable, "-X", "importtime", *SIGMINE[1:], *words]
        done = subprocess.run(line, env=environment, text=True, check=True, **PIPES)
        return set(re.findall(r"^import time:.*\| +(\S+)$", done.stderr, re.MULTILINE))

    return imported_by


def test_help_imports_nothing_heavy(imports):
    found = imports("--help")
    assert "sigmine.cli.options" in found
    assert not found & {"numpy", "pyarrow", "rich", "sigmine.read", "sigmine.results"}


def test_a_default_run_into_a_pipe_imports_only_what_it_needs(imports, samples):
    found = imports("mine", samples / "customers.csv")
    assert "sigmine.output.text" in found
    assert not found & {"pyarrow", "rich", "pandas", "scipy", "msgspec", "plotly", "dask"}


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_long_search_shows_progress_and_yields_to_a_signal(environment, tmp_path, number, status):
    noise = np.random.default_rng(0).integers(0, 2, (4000, 300))
    np.savetxt(tmp_path / "noise.csv", noise, "%d", ",")
    (tmp_path / "out.csv").write_text("old")
    line = [*SIGMINE, "mine", "noise.csv", "--no-header", "--layout", "table", "--maxx", "8"]
    line += ["--threads", "1", "--time-limit", "30", "-o", "out.csv"]
    screen, terminal = pty.openpty()
    with subprocess.Popen(line, env=environment, cwd=tmp_path, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"%" not in shown:
            shown += os.read(screen, 1024)
        process.send_signal(number)
        assert process.wait() == status
    os.close(screen)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["noise.csv", "out.csv"]
    assert (tmp_path / "out.csv").read_text() == "old"


@pytest.mark.parametrize(
    "work", ["time.sleep(30)", "hashlib.pbkdf2_hmac('sha512', b'', b'', 10**8)"]
)
def test_a_hang_up_leaves_no_half_written_file(environment, tmp_path, work):
    script = f"""if True:
        import hashlib, os, pathlib, signal, threading, time
        from sigmine.cli.signals import stop_promptly_on_signals
        from sigmine.output.files import replacing
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        stop_promptly_on_signals()
        with replacing(pathlib.Path("out.csv")):
            threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGHUP)).start()
            {work}
    """
    done = subprocess.run([sys.executable, "-c", script], env=environment, cwd=tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (129, [])


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sigmine ho", "holdout"),
        ("sigmine mine --neg", "--negate"),
        ("sigmine mine --by li", "lift"),
    ],
)
def test_the_shell_can_complete(environment, typed, offered):
    asking = {"_SIGMINE_COMPLETE": "bash_complete", "COMP_WORDS": typed}
    asking["COMP_CWORD"] = str(typed.count(" "))
    done = subprocess.run(SIGMINE, env=environment | asking, text=True, **PIPES)
    assert done.stdout.split() == [f"plain,{offered}"]


def test_apply_writes_standard_input_to_several_files(environment, samples, rules, tmp_path):
    rules.save(tmp_path / "rules.json")
    line = [*SIGMINE, "apply", "rules.json", "-", "-o", "a.csv", "-o", "b.jsonl"]
    data = (samples / "customers.csv").read_bytes()
    subprocess.run(line, env=environment, cwd=tmp_path, input=data, check=True)
    lines = [(tmp_path / name).read_bytes().count(b"\n") for name in ("a.csv", "b.jsonl")]
    assert lines == [2001, 2000]

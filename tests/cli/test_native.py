"""A real process behaves alike on every system. Most of this takes care only on Windows."""

import json
import os
import shutil
import subprocess
import sys

import pytest

SIGMINE = [sys.executable, "-m", "sigmine"]
NAME = "données 寿司 [1].csv"
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows does this")


@pytest.fixture
def run(environment, write, tmp_path):
    write("café,寿司,a*\n" * 30 + "tea,b\n" * 30, NAME)

    def run(*words, status=0, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        done = subprocess.run([*SIGMINE, *words], env=environment, cwd=tmp_path, **streams)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.mark.parametrize("words", [["mine"], ["mine", "--format", "csv"], ["inspect"]])
def test_redirected_streams_are_utf8_with_plain_line_ends(run, words):
    done = run(*words, NAME)
    assert "寿司" in done.stdout.decode()
    assert NAME in (done.stdout + done.stderr).decode()
    assert b"\r" not in done.stdout + done.stderr


def test_parquet_passes_through_standard_streams(run):
    """Its bytes include line ends and Ctrl-Z, which a stream in text mode would act on."""
    rules = run("mine", NAME, "--format", "parquet").stdout
    assert b"(Parquet)" in run("inspect", "-", "--layout", "table", input=rules).stdout


def test_the_null_device_is_no_terminal(run):
    run("mine", NAME, "--format", "parquet", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    run("mine", NAME, "--format", "csv", "-o", os.devnull)


def test_standard_input_is_read_and_a_closed_pipe_ends_quietly(environment, samples):
    line = [*SIGMINE, "mine", "-", "--filter", "none", "--top", "20000"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with (
        (samples / "customers.csv").open("rb") as data,
        subprocess.Popen(line, env=environment, stdin=data, **pipes) as process,
    ):
        assert b" -> " in process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_an_output_file_is_replaced(run, write, tmp_path):
    old = write("old", "règles 規則.parquet")
    run("mine", NAME, "-o", old.name)
    assert b"(Parquet)" in run("inspect", old.name, "--layout", "table").stdout
    assert {path.name for path in tmp_path.iterdir()} == {NAME, old.name}


def test_a_pattern_of_items_is_not_one_of_files(run, write):
    write("", "the notes.txt")
    rules = json.loads(run("mine", NAME, "--rhs", "t*", "--format", "json").stdout)["rules"]
    assert [rule["consequent"] for rule in rules] == ["tea"]


def test_an_interrupt_in_a_long_call_ends_the_process_and_its_draft(environment, tmp_path):
    script = """if True:
        import hashlib, pathlib, signal, threading
        from sigmine.cli.signals import stop_promptly_on_signals
        from sigmine.output.files import replacing
        stop_promptly_on_signals()
        with replacing(pathlib.Path("out.csv")):
            threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
            hashlib.pbkdf2_hmac("sha512", b"", b"", 10**9)
    """
    done = subprocess.run([sys.executable, "-c", script], env=environment, cwd=tmp_path, timeout=60)
    assert (done.returncode, list(tmp_path.iterdir())) == (130, [])


@on_windows
def test_wildcards_name_data_files(run, tmp_path):
    shutil.copy(tmp_path / NAME, tmp_path / "more [1].csv")
    assert b"120 rows" in run("mine", "* [1].cs?").stderr
    assert b"Cannot read none*.csv" in run("mine", "none*.csv", status=1).stderr


@on_windows
def test_a_file_that_another_program_holds_is_left_whole(run, write):
    with (held := write("old", "out.csv")).open("rb"):
        assert b"open in another program" in run("mine", NAME, "-o", held.name, status=1).stderr
    assert held.read_bytes() == b"old"
    assert len(list(held.parent.iterdir())) == 2


@on_windows
def test_advice_is_quoted_for_cmd(run, write):
    write("unit price,g\n" + "".join(f"{n}.5,x\n" for n in range(40)) + "oops,y\n", "t.csv")
    assert b'--categorical "unit price"' in run("mine", "t.csv", status=1).stderr

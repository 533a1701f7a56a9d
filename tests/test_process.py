"""smelt as a process: help, signals, terminals, libraries and threads."""

import os
import pty
import re
import signal
import time

import pytest

ENDLESS = "---\nmaterialization: table\n---\nSELECT sum(hash(range)) AS x FROM range(1e15::BIGINT)"


def read_terminal(project, *arguments, env=None):
    leader, follower = pty.openpty()
    with project.start(*arguments, stdout=follower, stderr=follower, env={"TERM": "xterm"} | env):
        os.close(follower)
        shown = b""
        try:
            while piece := os.read(leader, 1 << 16):
                shown += piece
        except OSError:  # how Linux says that the other side has closed
            os.close(leader)
    return shown.decode()


def test_every_command_has_help(project):
    commands = re.findall(r"^  ([a-z-]+) ", project.run("--help").stdout, re.MULTILINE)
    assert {"init", "seed", "run", "build", "table", "compile", "ls", "query"} <= set(commands)
    for command in commands:
        assert project.run(command, "--help").stdout.startswith(f"Usage: smelt {command} ")


@pytest.mark.parametrize("command, loads", [
    ("ls", False), ("compile", False), ("--help", False), ("table s", False), ("build", True)])
def test_only_work_on_duckdb_loads_its_library(project, command, loads):
    project.write({"seeds/s.csv": "n\n1\n", "models/m.sql": "FROM smelt.s"})
    trace = project.run(*command.split(), env={"LD_DEBUG": "files"}).stderr
    assert ("libduckdb" in trace) == loads
    assert "libpq" not in trace and "libcurl" not in trace


def test_independent_nodes_run_side_by_side_and_ctrl_c_cancels(project):
    project.write({"models/a.sql": "SELECT 1 AS x", "models/b.sql": "SELECT 1 AS x"})
    project.run("run")
    marker = project.root / "b_ran"
    hook = f"post_hook: [{{sql: \"COPY b TO '{marker}'\", transaction: false}}]"
    project.write({"models/a.sql": ENDLESS, "models/b.sql": f"---\n{hook}\n---\nSELECT 2 AS x"})
    with project.start("run", "--threads", "2") as process:
        while not marker.exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=120)[1].decode()
    assert process.returncode == 130 and "Interrupted" in errors
    assert project.rows("FROM a UNION ALL FROM b") == [["1"], ["2"]]


def test_a_signal_ends_a_python_model_that_does_not_return(project):
    project.write({"models/m.py": "import pathlib, signal\nfrom smelt import model\n@model\n"
                   "def m():\n    pathlib.Path('started').touch()\n    signal.pause()\n"})
    with project.start("run") as process:
        try:
            while not (project.root / "started").exists() and process.poll() is None:
                time.sleep(0.01)
            process.terminate()
            process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == 130


def test_output_is_the_same_on_any_number_of_threads(project):
    project.write({f"models/m{i}.sql": f"FROM smelt.m{i // 3}" for i in range(1, 30)})
    project.write({"models/m0.sql": "SELECT 1 AS x", "models/m2.sql": "SELECT nope"})
    outputs = {re.sub(r"[\d.]+ m?s", "", project.run("run", "--threads", n, code=1).output)
               for n in (1, 2, 8)}
    assert len(outputs) == 1


def test_colour_and_progress_are_for_terminals(project):
    project.write({"seeds/s.csv": "n\n" + "1\n" * 400_000})
    assert "\x1b" not in project.run("seed", "-f").output
    shown = read_terminal(project, "seed", "-f", env={"NO_COLOR": ""})
    assert "\x1b[32mok" in shown and "[####" in shown
    assert "\x1b[32m" not in read_terminal(project, "seed", "-f", env={"NO_COLOR": "1"})


def test_the_project_is_found_from_below(project):
    project.write({"models/deep/a.sql": "SELECT 1 AS x"})
    assert "deep.a" in project.run("ls", cwd=project.root / "models/deep").stdout


def test_history_is_bounded(project):
    project.write({"models/a.sql": "SELECT nope", "target/run_history.json":
                   '{"version": 1, "targets": {"dev": [' + ",".join(["{}"] * 500) + "]}}"})
    project.run("run", code=1)
    runs = project.run("history", "--limit", 1000, "--format", "json").json()
    assert len(runs) == 100
    assert (runs[0]["command"], runs[0]["failed"], runs[0]["failures"]) == ("run", 1, "a")

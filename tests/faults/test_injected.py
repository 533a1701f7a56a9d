"""One fault at each point of a run in turn: in the engine, on the disk, on the wire, in a seed."""

import itertools
import os
import signal

import pytest

from engines.relay import relay_to
from engines.targets import on
from faults.workloads import AT_LENGTH, STRUCK, WORKLOADS, Trial, csv, injecting

POINTS = [("duckdb", kind) for kind in ("call", "reply", "full", "kill")] + [
    ("postgres", kind) for kind in ("call", "reply", "full")]


def points(name):
    """Every point at length. Otherwise a few, which differ between workloads."""
    return itertools.count(1) if AT_LENGTH else itertools.count(2 + list(WORKLOADS).index(name), 13)


def meet_each_fault(trial, kind, numbers, before=lambda: None):
    """Returns how many faults struck."""
    for struck, number in enumerate(numbers):
        before()
        trial.advance()
        outcome = trial.project.run(*trial.workload.command, "--threads", 1,
                                    env=injecting(kind, number), code=(0, 1, 2, -signal.SIGKILL))
        assert outcome.code <= 0 or "error" in outcome.output, outcome.output
        trial.recover(outcome.code)
        if STRUCK not in outcome.stderr:
            assert struck and outcome.code == 0, outcome.output
            return struck


@pytest.mark.parametrize("engine, kind, name", [
    on(*point, name) for index, point in enumerate(POINTS) for name in WORKLOADS
    if AT_LENGTH or name == list(WORKLOADS)[(index + 1) % len(WORKLOADS)]])
def test_each_point(engine, kind, name, project_on, tmp_path, record_property):
    trial = Trial(project_on, tmp_path, engine, name)
    record_property("faults", meet_each_fault(trial, kind, points(name)))


@pytest.mark.parametrize("kind", ["full", "kill"])
def test_each_write_of_a_first_run(kind, project_on, tmp_path, record_property):
    trial = Trial(project_on, tmp_path, "duckdb", "seed")
    numbers = itertools.count(1) if AT_LENGTH else [1, 3, 1000]
    record_property("faults", meet_each_fault(trial, kind, numbers, trial.forget))


@pytest.mark.engines
@pytest.mark.parametrize("name", WORKLOADS)
def test_the_server_goes_away_at_each_packet(name, project_on, tmp_path, record_property):
    trial = Trial(project_on, tmp_path, "postgres", name)
    project, direct = trial.project, trial.project.admin["port"]
    files = project.base_files(trial.workload.is_dbt)
    for struck, number in enumerate(points(name)):
        trial.advance()
        packets = itertools.count(1)
        with relay_to(int(direct), carry=lambda data: next(packets) < number) as port:
            project.write({path: text.replace(direct, f"{port}") for path, text in files.items()})
            outcome = project.run(*trial.workload.command, "--threads", 1, code=None)
        project.write(files)
        trial.recover(outcome.code)
        if outcome.code == 0:
            break
    assert struck
    record_property("faults", struck)


EDITS = {
    "rewritten": lambda file: file.write(csv(9).encode()),  # of the same length as version 2
    "truncated": lambda file: file.truncate(csv(2).index("\n1000,") + 1),
}


@pytest.mark.parametrize("engine, edit", [
    on(engine, edit) for engine in ("duckdb", "postgres") for edit in EDITS])
def test_a_seed_changes_at_each_read(engine, edit, project_on, tmp_path, record_property):
    project = project_on(engine, tmp_path)
    project.write(project.base_files(is_dbt=False))
    summary = "SELECT version, count(*) FROM t GROUP BY version"
    for number in itertools.count(1):
        project.write({"seeds/t.csv": csv(1)}).run("seed")
        old = project.rows(summary)
        with project.write({"seeds/t.csv": csv(2)}).start(
                "seed", env=injecting("stop", number)) as process:
            event = os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
            if event.si_code != os.CLD_STOPPED:
                break
            with open(project.root / "seeds/t.csv", "r+b") as file:
                EDITS[edit](file)
            process.send_signal(signal.SIGCONT)
            errors = process.communicate(timeout=300)[1].decode()
        edited = [["9", "2502"]] if edit == "rewritten" else [["2", "1000"]]
        if process.returncode:
            assert process.returncode == 1 and "changed while" in errors, errors
        assert project.rows(summary) == (old if process.returncode else edited)
        project.run("seed")
        assert project.rows(summary) == edited
    assert number > 2
    record_property("faults", number - 1)

"""Other programs, damaged files and lost output."""

import json
import os
import random
import re
import subprocess

import pytest

from engines.targets import on
from faults.workloads import AT_LENGTH, Trial
from support import duckdb


@pytest.mark.parametrize("name", ["build", "incremental"])
def test_state_files_cut_at_any_byte(name, project_on, tmp_path, record_property):
    trial = Trial(project_on, tmp_path, "duckdb", name)
    project = trial.project
    files = {path: path.read_bytes() for path in project.root.rglob("*.json")}
    longest = max(map(len, files.values()))
    cuts = range(longest) if AT_LENGTH else [0, *random.Random(1).sample(range(longest), 2)]
    for cut in cuts:
        for path, whole in files.items():
            path.write_bytes(whole[:cut % len(whole)])
        for command in "status", "history":
            project.run(command)
        trial.advance()
        trial.finish()
        assert all(json.loads(path.read_text())["version"] == 1 for path in files)
    record_property("cuts", f"{len(cuts)} in each of {len(files)} files")


@pytest.mark.parametrize("engine", [on("duckdb"), on("postgres")])
def test_runs_that_start_at_once(engine, project_on, tmp_path, record_property):
    trial, refused = Trial(project_on, tmp_path, engine, "build"), 0
    rounds = 40 if AT_LENGTH else 2
    for number in range(rounds):
        if engine == "duckdb" and number % 2:
            trial.forget()
        trial.advance()
        runs = [trial.project.start("build") for _ in range(3)]
        outcomes = [(run.communicate(timeout=300)[1].decode(), run.returncode) for run in runs]
        for errors, code in outcomes:
            assert code == 0 or (code == 2 and re.search("in use by|another", errors)), errors
            refused += code != 0
        trial.recover(min(code for _, code in outcomes))
    record_property("runs", f"{3 * rounds} started, {refused} refused")


def test_a_held_file_stops_each_command_that_needs_it_and_is_left_alone(project_on, tmp_path):
    trial = Trial(project_on, tmp_path, "duckdb", "build")
    trial.advance()
    with duckdb.connect(trial.project.database):
        for command in ["build"], ["test"], ["diff"], ["query", "SELECT 1"]:
            assert "is in use by" in trial.project.run(*command, code=(1, 2)).stderr
        for command in "ls", "compile", "validate":
            trial.project.run(command)
    assert trial.look() == trial.held
    trial.finish()


def test_a_short_file_that_is_no_database_is_left_alone(project):
    project.write({"target/dev.duckdb": "my notes, in the wrong place", "seeds/s.csv": "x\n1\n"})
    project.run("seed", code=2)
    assert project.read("target/dev.duckdb") == "my notes, in the wrong place"


def test_output_to_a_closed_pipe_stops_no_build(project_on, tmp_path):
    trial = Trial(project_on, tmp_path, "duckdb", "build")
    trial.advance()
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        trial.project.run("build", stdout=pipe, stderr=pipe)
        endless = "SELECT * FROM range(1_000_000_000_000)"
        assert not trial.project.run("query", endless, "--format", "csv", stdout=pipe).stderr
    assert trial.is_new(trial.look())


def test_output_to_a_full_disk_is_an_error(project):
    with open("/dev/full", "wb") as full:
        outcome = project.run("query", "SELECT 1", stdout=full, code=1)
    assert "No space left" in outcome.stderr


def test_closed_streams_do_not_become_the_database(project_on, tmp_path):
    """A file that is opened takes the lowest free descriptor, and would get what is printed."""
    trial = Trial(project_on, tmp_path, "duckdb", "build")
    for streams in [1], [2], [0, 1, 2]:
        trial.advance()
        outcome = trial.project.run("build", stdout=subprocess.DEVNULL, code=None,
                                    preexec_fn=lambda: [os.close(each) for each in streams])
        assert trial.is_new(trial.look()), outcome.output
        assert b"copied  " not in trial.project.database.read_bytes()

"""SIGKILL and SIGINT at random moments."""

import random
import signal
import statistics
import time
from collections import Counter

import pytest

from engines.targets import on
from faults.workloads import AT_LENGTH, WORKLOADS, Trial

# How many signals must land before their run has ended.
QUOTAS = [on(engine, name, 125 if AT_LENGTH else 4)
          for engine in ("duckdb", "postgres") for name in WORKLOADS]
if AT_LENGTH:
    QUOTAS += [on("spark", "seed", 7), on("spark", "build", 6), on("spark", "incremental", 7)]


def signal_after(trial, seconds, how):
    with trial.project.start(*trial.workload.command) as process:
        time.sleep(seconds)
        process.send_signal(how)
        output = process.communicate(timeout=300)
    # Until main has begun, SIGINT kills too.
    assert process.returncode in (0, 130, -how), output
    return process.returncode


@pytest.mark.parametrize("engine, name, quota", QUOTAS)
def test_signals(engine, name, quota, project_on, tmp_path, record_property):
    trial, chance = Trial(project_on, tmp_path, engine, name), random.Random(name)
    lengths, landed, sent = [], Counter(), 0
    while landed.total() < quota:
        if sent % 20 == 0:  # measured anew, since the machine's load changes
            trial.advance()
            lengths.append(trial.finish())
        if engine == "duckdb" and chance.random() < 0.1:
            trial.forget()
        trial.advance()
        how = chance.choice([signal.SIGKILL, signal.SIGINT])
        code = signal_after(trial, chance.uniform(0, statistics.median(lengths[-3:])), how)
        sent += 1
        landed[how.name] += code != 0
        trial.recover(code)
    record_property("signals", f"{sent} sent, and mid-run {sorted(landed.items())}")

"""Times whole processes, turn by turn, so that a slow spell of the machine slows both sides."""
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Mapping, Sequence

from bench.report import Figure, seconds


class Absent(Exception):
    """A peer is not on PATH. The race ends, and keeps the figures that it has."""


class Broken(Exception):
    """A command failed, or gave a wrong result."""


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_bytes: int
    output: str


@dataclass(frozen=True)
class Command:
    name: str
    argv: Sequence[str | Path]
    cwd: Path
    empties: str | None = "target"  # a folder below cwd that is made empty before each run
    env: Mapping[str, str] = field(default_factory=dict)
    removes: str | None = None  # a file below cwd that is removed before each run
    status: int = 0  # the exit code that is expected

    def run(self) -> Usage:
        if self.empties:
            shutil.rmtree(self.cwd / self.empties, ignore_errors=True)
            (self.cwd / self.empties).mkdir()
        if self.removes:
            (self.cwd / self.removes).unlink(missing_ok=True)
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            start = time.perf_counter()
            process = subprocess.Popen(self.argv, cwd=self.cwd, env={**os.environ, **self.env},
                                       stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            _, status, usage = os.wait4(process.pid, 0)
            elapsed = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            text = output.read()
        if process.returncode != self.status:
            raise Broken(f"{self.name} exited with {process.returncode}:\n{text[-2000:]}")
        return Usage(elapsed, usage.ru_maxrss * 1024, text)


class Bench:
    def __init__(self, program: Path, rounds: int | None) -> None:
        self.program = program
        self.rounds = rounds
        self.folder = Path()  # empty, and the current race's own
        self.figures: list[Figure] = []
        self.absent: set[str] = set()

    def smelt(self, *arguments: str, cwd: Path | None = None,
              empties: str | None = "target") -> Command:
        return Command("smelt", [self.program, *arguments], cwd or self.folder, empties)

    def peer(self, program: str) -> str:
        """The path of a peer's program."""
        path = shutil.which(program)
        if not path:
            self.absent.add(program)
            raise Absent(program)
        return path

    def duckdb_script(self, name: str, sql: str) -> Command:
        """DuckDB's shell, running `sql` on a new database, peer/peer.duckdb."""
        (self.folder / "peer.script").write_text(sql)
        argv = [self.peer("duckdb"), "-no-init", "-bail", "peer/peer.duckdb", "-f", "peer.script"]
        return Command(name, argv, self.folder, "peer")

    def record(self, figure: Figure) -> None:
        self.figures.append(figure)
        print(f"  {figure.row()}", file=sys.stderr)

    def time(self, *commands: Command, rounds: int = 5) -> list[float]:
        """The median seconds of each command. One that takes over three runs only once."""
        times: list[list[float]] = [[] for _ in commands]
        os.sync()  # or the first command would wait for the inputs to reach the disk
        for _ in range(self.rounds or rounds):
            for command, taken in zip(commands, times):
                if self.rounds or not taken or taken[0] < 3:
                    taken.append(command.run().seconds)
        return [statistics.median(taken) for taken in times]

    def race(self, work: str, ours: Command, peer: Command, must: float | None = None,
             aim: float | None = None, rounds: int = 5) -> None:
        """Records how many times as fast as `peer` smelt is."""
        theirs, own = self.time(peer, ours, rounds=rounds)
        self.record(Figure(work, f"{peer.name} {seconds(theirs)}", seconds(own), theirs / own,
                           must, aim))

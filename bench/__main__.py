"""Runs the races and prints a Markdown table.

A race is a function `race_NAME(bench: Bench) -> None` in a file bench/race_GROUP.py. It is called
GROUP.NAME. The exit code is 1 if a race broke or a figure misses its Must.
"""
import argparse
import importlib
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Callable

from bench.harness import Absent, Bench, Broken
from bench.report import markdown

HERE = Path(__file__).resolve().parent
Race = Callable[[Bench], None]


def discover() -> dict[str, Race]:
    races = {}
    for file in sorted(HERE.glob("race_*.py")):
        for name, race in vars(importlib.import_module(f"bench.{file.stem}")).items():
            if name.startswith("race_"):
                races[f"{file.stem.removeprefix('race_')}.{name.removeprefix('race_')}"] = race
    return races


def parse_arguments(races: dict[str, Race]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python3 -m bench", description=__doc__, epilog="Races: " + ", ".join(races))
    parser.add_argument("names", nargs="*", help="run the races whose names contain one of these")
    parser.add_argument("--smelt", type=Path, default=HERE.parent / "build/smelt")
    parser.add_argument("--rounds", type=int, help="time each command this often")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the inputs here")
    arguments = parser.parse_args()
    for name in arguments.names:
        if not any(name in race for race in races):
            parser.error(f"no race is called {name}")
    return arguments


def run_race(bench: Bench, name: str, race: Race, keep: Path | None) -> bool:
    print(name, file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix="smelt-bench-") as scratch:
        bench.folder = keep.resolve() / name if keep else Path(scratch) / name
        shutil.rmtree(bench.folder, ignore_errors=True)
        bench.folder.mkdir(parents=True)
        try:
            race(bench)
        except Absent as absent:
            print(f"  left out: needs {absent}", file=sys.stderr)
        except Broken as broken:
            print(f"  broken: {broken}", file=sys.stderr)
            return False
    return True


def main() -> int:
    races = discover()
    arguments = parse_arguments(races)
    bench = Bench(arguments.smelt.resolve(), arguments.rounds)
    broken = [name for name, race in races.items()
              if any(part in name for part in arguments.names or [""])
              and not run_race(bench, name, race, arguments.keep)]
    print(markdown(bench.figures))
    if bench.absent:
        print(f"\nNot on PATH, so not raced: {', '.join(sorted(bench.absent))}.")
    if broken:
        print(f"\nBroken: {', '.join(broken)}.")
    return int(bool(broken) or not all(figure.meets(figure.must) for figure in bench.figures))


if __name__ == "__main__":
    sys.exit(main())

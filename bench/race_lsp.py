"""The language server as an editor meets it, in a small project and in a large one.

The time of a request is its 95th percentile, from the writing of it to the reading of its answer.
"""
import itertools
import statistics
import time
from pathlib import Path
from typing import Callable, Sequence

from bench import inputs
from bench.harness import Bench, Broken
from bench.report import Figure, seconds
from tests.support.editor import CURSOR, Editor

SMALL, LARGE = 20, 2000
SAMPLES = 200
# Seconds between keystrokes, so that some fall on the check that follows a pause.
TYPING = [0.1 + n * 0.005 for n in range(40)]
OPEN = "models/open.sql"
SEED = "id,amount,kind\n" + "".join(f"{n},{n}.25,k{n % 7}\n" for n in range(100))


def write_project(root: Path, models: int) -> None:
    """The open model has half of the others above it and half below."""
    def parent(number: int) -> str:
        return "facts" if number == 0 else "open" if number == models // 2 else f"m{number - 1}"

    files = {f"models/m{n}.sql": f"SELECT id, amount, kind FROM smelt.{parent(n)} WHERE id <> {n}"
             for n in range(models)}
    inputs.smelt_project(root, files | {OPEN: open_sql(models, 0), "seeds/facts.csv": SEED})


def open_sql(models: int, edit: int) -> str:
    return (f"WITH recent AS (SELECT * FROM smelt.m{models // 2 - 1} WHERE id > {edit})\n"
            f"SELECT r.id, r.amount, f.kind FROM recent r JOIN smelt.facts f USING (id)\n")


def percentile_95(action: Callable[[], object], pauses: Sequence[float] = (0,) * SAMPLES) -> float:
    times = []
    for pause in pauses:
        time.sleep(pause)
        start = time.perf_counter()
        if not action():
            raise Broken("the language server gave an empty answer")
        times.append(time.perf_counter() - start)
    return statistics.quantiles(times, n=20)[-1]


def start(bench: Bench, root: Path) -> Editor:
    """A server that has checked the whole project, which ends with the seed's warning."""
    editor = Editor(bench.program, root)
    editor.initialize()
    editor.expect("seeds/facts.csv", "pin it")
    return editor


def edit_time(editor: Editor, models: int, pauses: Sequence[float] = (0,) * SAMPLES) -> float:
    edits = itertools.count(1)

    def edit() -> bool:
        editor.type(OPEN, open_sql(models, next(edits)))
        return not editor.diagnostics(OPEN)

    return percentile_95(edit, pauses)


def measure(bench: Bench, models: int) -> dict[str, float]:
    root = bench.folder / str(models)
    write_project(root, models)
    began = time.perf_counter()
    editor = start(bench, root)
    times = {"start-up, to a fully checked project": time.perf_counter() - began}
    for work, method, before in [("hover", "hover", "smelt.m"),
                                 ("completion of an address", "completion", "smelt."),
                                 ("completion of a column", "completion", "SELECT r.")]:
        place = editor.place(OPEN, open_sql(models, 0).replace(before, before + CURSOR, 1))
        times[work] = percentile_95(lambda: editor.ask(f"textDocument/{method}", place))
    times["edit to diagnostics"] = edit_time(editor, models)
    times["edit to diagnostics, with pauses"] = edit_time(editor, models, TYPING)
    editor.quit()
    return times


def race_latency(bench: Bench) -> None:
    small, large = measure(bench, SMALL), measure(bench, LARGE)
    for work, taken in large.items():
        bench.record(Figure(f"`lsp`, {LARGE:,} models: {work}",
                            f"{SMALL} models {seconds(small[work])}", seconds(taken),
                            taken / small[work], None if work.startswith("start") else 2,
                            is_ceiling=True))


def race_large_seed(bench: Bench) -> None:
    """Typing goes on while a 100 MB seed, on which the open model depends, is read."""
    write_project(bench.folder, SMALL)
    editor = start(bench, bench.folder)
    quiet = edit_time(editor, SMALL)
    header, rows = SEED.split("\n", 1)
    (bench.folder / "seeds/facts.csv").write_text(f"{header}\n" + rows * (10**8 // len(rows)))
    time.sleep(0.05)  # the server starts to read after a short pause
    busy = edit_time(editor, SMALL)
    editor.quit()
    bench.record(Figure("`lsp`: edit to diagnostics, while a 100 MB seed is read",
                        f"with a small seed {seconds(quiet)}", seconds(busy), busy * 1000,
                        aim=20, unit=" ms", is_ceiling=True))

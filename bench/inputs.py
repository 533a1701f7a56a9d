"""Generated projects and tables. The same call always gives the same bytes."""
import csv
import datetime
import random
import string
import uuid
from pathlib import Path
from typing import Callable, Iterator, Mapping

Row = list[str]
Shape = Callable[[random.Random, int], Iterator[Row]]  # yields the header, then the rows

DATABASE = "target/dev.duckdb"
SMELT_YML = f"""\
name: bench
version: 1
paths: [models, seeds]
targets:
  dev: {{type: duckdb, database: {DATABASE}, schema: main}}
"""


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def smelt_project(folder: Path, files: Mapping[str, str] | None = None) -> None:
    write_files(folder, {"smelt.yml": SMELT_YML, **(files or {})})
    for name in ("models", "seeds"):
        (folder / name).mkdir(exist_ok=True)


def words(rng: random.Random, count: int) -> list[str]:
    return ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 9))) for _ in range(count)]


def mixed(rng: random.Random, rows: int) -> Iterator[Row]:
    """Orders: a key, text of few and of many values, money with gaps, a flag and times."""
    names, cities = words(rng, min(rows, 5000)), words(rng, 40)
    days = [str(datetime.date(2020, 1, 1) + datetime.timedelta(day)) for day in range(1500)]
    yield ["id", "email", "city", "amount", "quantity", "paid", "day", "seen_at"]
    for row in range(rows):
        n = rng.getrandbits(96)
        yield [str(row + 1), f"{names[n % len(names)]}.{row % 9973}@example.com",
               cities[n // 7 % 40], "" if n % 53 == 0 else f"{n // 11 % 9000}.{n // 13 % 100:02}",
               str(n // 17 % 500), "true" if n >> 40 & 1 else "false", days[n // 19 % 1500],
               f"{days[n // 23 % 1500]} {n // 29 % 24:02}:{n // 31 % 60:02}:{n // 37 % 60:02}"]


def numeric(rng: random.Random, rows: int) -> Iterator[Row]:
    """Measurements: whole numbers of three sizes, decimals and doubles."""
    yield ["id", "sensor", "count", "serial", "price", "change", "latitude", "longitude", "weight"]
    for row in range(rows):
        n = rng.getrandbits(96)
        yield [str(row + 1), str(n % 200), str(n // 7 % 1000003), str(n >> 56),
               f"{rng.random() * 1000:.2f}", f"{rng.gauss(0, 9):.3f}",
               f"{rng.random() * 180 - 90:.6f}", f"{rng.random() * 360 - 180:.6f}",
               f"{rng.random():.8f}"]


def text(rng: random.Random, rows: int) -> Iterator[Row]:
    """Reviews: sentences with commas, and now and then a quote or a line break."""
    vocabulary = words(rng, 3000)
    phrases = [" ".join(rng.choices(vocabulary, k=rng.randint(2, 6))) for _ in range(50000)]
    yield ["id", "title", "body"]
    for row in range(rows):
        title, *body = rng.choices(phrases, k=5)
        ending = ' "quoted"' if row % 10 == 0 else "\nsecond line" if row % 50 == 1 else "."
        yield [str(row + 1), title, ", ".join(body) + ending]


def people(rng: random.Random, rows: int) -> Iterator[Row]:
    """Customers: short text that hardly repeats."""
    names = words(rng, 5000)
    yield ["id", "key", "name", "email", "balance"]
    for row in range(rows):
        first, last = rng.choices(names, k=2)
        yield [str(row + 1), str(uuid.UUID(int=rng.getrandbits(128))), f"{first} {last}",
               f"{first}{row}@example.com", f"{rng.random() * 1000:.2f}"]


def categories(rng: random.Random, rows: int) -> Iterator[Row]:
    """A survey: short text that repeats."""
    answers = [words(rng, count) for count in (3, 5, 12, 50, 200, 1000)]
    yield ["id", *(f"answer_{n}" for n in range(len(answers)))]
    for row in range(rows):
        yield [str(row + 1), *(rng.choice(choices) for choices in answers)]


def doubles(rng: random.Random, rows: int) -> Iterator[Row]:
    """Computed results, written to all their 17 digits."""
    yield ["id", "probability", "score", "longitude", "error"]
    for row in range(rows):
        yield [str(row + 1), *map(repr, (rng.random(), rng.random() * 1000,
                                         rng.uniform(-180, 180), rng.gauss(0, 1)))]


def write_table(path: Path, shape: Shape, rows: int, seed: int = 1, delimiter: str = ",",
                line_end: str = "\n", quote_all: bool = False) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter, lineterminator=line_end,
                            quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
        writer.writerows(shape(random.Random(seed), rows))

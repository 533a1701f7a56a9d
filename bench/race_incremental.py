"""One day of an incremental aggregate, against a full refresh over a year of events."""
from dataclasses import replace

from bench import inputs
from bench.harness import Bench

EVENTS = 20_000_000
YEAR_SECONDS = 365 * 86400
MAKE_EVENTS = f"""CREATE TABLE events AS SELECT
    TIMESTAMP '2024-01-01' + to_seconds(i * {YEAR_SECONDS} // {EVENTS}) AS seen_at,
    (hash(i) % 50000)::INTEGER AS user_id, (hash(i, 1) % 9000 / 100)::DECIMAL(8, 2) AS amount
    FROM range({EVENTS}) t(i)"""
DAILY = """---
materialization: table
incremental: {enabled: true, event_time_column: seen_at, partition_column: day, granularity: day}
---
SELECT CAST(seen_at AS DATE) AS day, count(DISTINCT user_id) AS users, sum(amount) AS amount
FROM smelt.events GROUP BY 1
"""


def race_one_day(bench: Bench) -> None:
    inputs.smelt_project(bench.folder, {"models/events.yml": "description: a year of events\n",
                                        "models/daily.sql": DAILY})
    bench.smelt("query", MAKE_EVENTS).run()
    one_day = bench.smelt("run", "--start", "2024-07-01", "--end", "2024-07-02", empties=None)
    refresh = replace(bench.smelt("run", "--full-refresh", empties=None), name="a full refresh")
    bench.race(f"One day of a daily aggregate over a year of {EVENTS:,} events", one_day,
               refresh)

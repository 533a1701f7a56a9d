"""examples/timeseries, against figures worked out here from its seed files."""

import csv
import datetime
import itertools
from collections import defaultdict
from decimal import Decimal

from support.project import Project


def read_events(project):
    with open(project.root / "seeds/raw/events.csv") as file:
        for event in csv.DictReader(file):
            day = datetime.date.fromisoformat(event["occurred_at"][:10])
            yield event | {"day": day, "week": day - datetime.timedelta(day.weekday())}


def grouped(events, key):
    groups = defaultdict(list)
    for event in events:
        groups[event[key]].append(event)
    return sorted(groups.items())


def revenue(events):
    return sum(Decimal(event["amount"] or "0.00") for event in events)


def as_text(rows):
    return [[str(cell) for cell in row] for row in rows]


def test_figures(tmp_path):
    project = Project.from_example("timeseries", tmp_path)
    assert "warning" not in project.run("run").output
    project.run("test")
    events = list(read_events(project))
    assert project.rows("FROM marts_weekly_summary ORDER BY week") == as_text(
        [week, len({e["user_id"] for e in group}), sum(e["kind"] == "purchase" for e in group),
         revenue(group)] for week, group in grouped(events, "week"))
    days = grouped([event for event in events if event["amount"]], "day")
    totals = itertools.accumulate(revenue(group) for _, group in days)
    assert project.rows("FROM metrics_running_revenue ORDER BY day") == as_text(
        [day, revenue(group), total] for (day, group), total in zip(days, totals))
    summary = "SELECT user_id, active_days, spent FROM marts_user_summary ORDER BY user_id::TEXT"
    assert project.rows(summary) == as_text(
        [user, len({e["day"] for e in group}), revenue(group)]
        for user, group in grouped(events, "user_id"))

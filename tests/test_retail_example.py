"""Builds examples/retail_analytics, and works out its reports again in plain Python."""

import csv
from collections import Counter, defaultdict
from datetime import date, timedelta
from decimal import Decimal
from types import SimpleNamespace

import pytest

from support.project import ROOT, Project

PRIME = 2**31 - 1
CUSTOMERS, ITEMS = 2000, 200


def seed(name):
    with open(ROOT / "examples/retail_analytics/seeds/raw" / f"{name}.csv") as file:
        return list(csv.DictReader(file))


def pick(n, salt, choices):
    return (pow(n + salt * 1000003, 2, PRIME) + salt) ** 2 % PRIME % choices


def sale_lines(channel, orders, salt, return_chance):
    categories, promotions = seed("categories"), seed("promotions")
    for index in range(3 * orders):
        order, number = divmod(index, 3)
        day = date(2024, 1, 1) + timedelta(pick(order, salt, 366))
        item = min(pick(index, salt + 2, ITEMS), pick(index, salt + 3, ITEMS)) + 1
        category, price = categories[pick(item, 1, 5)], Decimal(pick(item, 2, 95) + 5)
        promotion = next((p for p in promotions if p["category_id"] == category["category_id"]
                          and p["starts_on"] <= str(day) <= p["ends_on"]), {})
        paid = price * (100 - int(promotion.get("discount_percent", 0))) / 100
        quantity = pick(index, salt + 4, 5) + 1
        returned = pick(3 * (order + 1) + number + 1, 7, 100) < return_chance
        yield SimpleNamespace(
            channel=channel, order=order + 1, day=day, item=item, category=category["category"],
            customer=pick(order, salt + 1, CUSTOMERS) + 1, promotion=promotion.get("promotion"),
            quantity=quantity, returned=returned, revenue=(quantity - returned) * paid,
            margin=(quantity - returned) * (paid - price * int(category["cost_percent"]) / 100))


@pytest.fixture(scope="module")
def lines():
    return [*sale_lines("store", 7000, 10, 5), *sale_lines("web", 3000, 20, 15)]


@pytest.fixture(scope="module")
def retail(tmp_path_factory):
    project = Project.from_example("retail_analytics", tmp_path_factory.mktemp("retail"))
    assert "warning" not in project.run("run").output
    return project


def totals(lines, key, field):
    sums = Counter()
    for line in lines:
        sums[key(line)] += getattr(line, field)
    sums.pop(None, None)
    return {str(name): total for name, total in sums.items()}


def figures(project, select):
    return {key: Decimal(value) for key, value in project.rows(select)}


def test_it_is_clean_and_its_tests_pass(retail):
    kinds = Counter(node["kind"] for node in retail.run("ls", "--format", "json").json())
    assert kinds["model"] == 25
    assert "warning" not in retail.run("test").output
    assert "warning" not in retail.run("validate").stderr


STORES = [store["store_name"] for store in seed("stores")]
SUMS = [
    ("day, net_revenue FROM marts_daily_revenue", lambda s: s.day, "revenue"),
    ("category, margin FROM marts_category_performance", lambda s: s.category, "margin"),
    ("promotion, units_sold FROM marts_promotion_results", lambda s: s.promotion, "quantity"),
    ("channel || month, net_revenue FROM marts_monthly_channels",
     lambda s: f"{s.channel}{s.day.replace(day=1)}", "revenue"),
    ("channel || category, units_returned FROM marts_return_rates",
     lambda s: s.channel + s.category, "returned"),
    ("store_name, net_revenue FROM marts_store_performance",
     lambda s: STORES[pick(s.order, 5, 6)] if s.channel == "store" else None, "revenue"),
]


@pytest.mark.parametrize("select, key, field", SUMS, ids=[s.split()[-1] for s, *_ in SUMS])
def test_sums(retail, lines, select, key, field):
    assert figures(retail, f"SELECT {select}") == totals(lines, key, field)


def test_top_items(retail, lines):
    wanted = {}
    for category in {line.category for line in lines}:
        sums = totals(lines, lambda s: s.item if s.category == category else None, "revenue")
        best = sorted(sums, key=sums.get, reverse=True)[:3]
        wanted |= {item: place for place, item in enumerate(best, 1)}
    assert figures(retail, "SELECT item_id, place FROM marts_top_items") == wanted


def test_segments_and_cohorts(retail, lines):
    orders = defaultdict(dict)
    for line in lines:
        orders[line.customer][line.channel, line.order] = line.day
    last_day = max(line.day for line in lines)
    segments, cohorts = Counter(prospect=CUSTOMERS - len(orders)), Counter()
    for days in (list(each.values()) for each in orders.values()):
        lapsed = (last_day - max(days)).days > 120
        segments["lapsed" if lapsed else "loyal" if len(days) >= 7 else "active"] += 1
        first = min(days).month
        cohorts.update({f"{first}+{day.month - first}" for day in days})
    assert figures(retail, "SELECT segment, count(*) FROM marts_customer_segments "
                           "GROUP BY 1") == segments
    assert figures(retail, "SELECT month(cohort) || '+' || months_later, customers "
                           "FROM marts_cohort_retention") == cohorts


def test_stock(retail, lines):
    sold = Counter()
    for line in lines:
        sold[line.item, line.day - timedelta(line.day.weekday())] += line.quantity
    short = Counter(str(item) for (item, week), units in sold.items()
                    if units > pick(item * 100 + week.isocalendar().week, 8, 80))
    assert figures(retail, "SELECT item_id, weeks_short FROM marts_stock_cover "
                           "WHERE weeks_short > 0") == short

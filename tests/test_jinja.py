"""The Jinja interpreter on its own, against Python's Jinja2."""

import datetime
import decimal
import itertools
import json
import os
import random
import re
import subprocess

import jinja2
import pytest
import yaml

from jinja import generate
from support.project import BUILD, ROOT, environment

FOLDER = ROOT / "tests/jinja"
PYTHON = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
                            optimized=False)
PYTHON.globals.update(datetime=datetime, itertools=itertools, re=re, Decimal=decimal.Decimal)


def render(templates):
    """The output and the error of each template, one of which is None."""
    done = subprocess.run([BUILD / "tests/jinja/jinja-render"], input=json.dumps(templates),
                          env=environment(), stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout)


def python_output(template):
    try:
        return PYTHON.from_string(template).render()
    except Exception:
        return None


def test_generated_templates():
    chance = random.Random(int(os.environ.get("SMELT_SEED", 1)))
    templates = [generate.template(chance) for _ in range(1200)]
    expected = [python_output(template) for template in templates]
    assert expected.count(None) < len(templates) / 3
    differences = [(template.removeprefix(generate.PRELUDE), wanted, result)
                   for template, wanted, result in zip(templates, expected, render(templates))
                   if wanted != result[0] and "64 bits" not in (result[1] or "")]
    assert not differences, "\n".join(map(repr, sorted(differences, key=lambda d: len(d[0]))[:25]))


def test_written_templates():
    lines = (FOLDER / "like_python.txt").read_text().splitlines()
    templates = [line for line in lines if line and not line.startswith("#")]
    for template, result in zip(templates, render(templates)):
        assert result == [PYTHON.from_string(template).render(), None], template


def test_time_zones():
    noon = "datetime.datetime(2024, 7, 1, 12, tzinfo=pytz.utc)"
    zone = "pytz.timezone('Europe/Paris')"
    winter = zone + ".localize(datetime.datetime(2024, 1, 1))"
    cases = {
        noon + ".astimezone(pytz.timezone('America/Lima')).strftime('%H %z')": "07 -0500",
        noon + ".astimezone(pytz.timezone('Europe/London')).strftime('%H %Z')": "13 BST",
        noon + ".timestamp()": "1719835200.0",
        noon + " == datetime.datetime(2024, 7, 1, 12)": "False",
        noon + ".astimezone(pytz.FixedOffset(-90))": "2024-07-01 10:30:00-01:30",
        noon + f".replace(tzinfo={zone})": "2024-07-01 12:00:00+00:09",
        winter: "2024-01-01 00:00:00+01:00",
        winter + ".replace(month=7).strftime('%z %Z')": "+0100 CET",
        f"{zone}.normalize({winter}.replace(month=7)).tzname()": "CEST",
        zone + ".localize(datetime.datetime(2024, 10, 27, 2), true)": "2024-10-27 02:00:00+02:00",
        f"{zone} == {zone}": "True",
    }
    assert render(["{{ %s }}" % text for text in cases]) == [[v, None] for v in cases.values()]


def test_errors():
    cases = yaml.safe_load((FOLDER / "errors.yml").read_text())
    for (template, wanted), (_, error) in zip(cases.items(), render(list(cases))):
        assert error and error.startswith(wanted), template


DOUBLING = ("{%% set n = namespace(x=%s) %%}"
            "{%% for i in range(99) %%}{%% set n.x = %s %%}{%% endfor %%}")


@pytest.mark.parametrize("template, limit", [
    ("{{ " + "(" * 100000, "200 levels"),
    ("{{ " + "not " * 100000, "200 levels"),
    ("{% if 1 %}" * 100000, "200 levels"),
    ("{{ 1" + " + 1" * 100000 + " }}", "2000 levels"),
    ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "2000 levels"),
    ("{% for x in [1] recursive %}{{ loop([1]) }}{% endfor %}", "2000 levels"),
    ("{% set l = range(9999) %}{% for a in l %}{% for b in l %}{% endfor %}{% endfor %}", "steps"),
    ("{{ 'ab' * 10 ** 15 }}", "64 MiB"),
    ("{{ 'a'.center(10 ** 15) }}", "64 MiB"),
    (DOUBLING % ("'a'", "n.x ~ n.x"), "64 MiB"),
    ("{{ [1] * 10 ** 15 }}", "512 MiB"),
    ("{{ range(10 ** 15) }}", "512 MiB"),
    ("{% set l = [] %}{% do l.append(l) %}{{ l | tojson }}", "200 levels"),
    (DOUBLING % ("1", "[n.x, n.x]") + "{{ n.x | tojson }}", "5000000 items"),
], ids=lambda value: value[:30])
def test_limits(template, limit):
    [(_, error)] = render([template])
    assert "limit" in error and limit in error


def test_a_long_chain_of_elif_is_no_depth():
    branches = "".join(f"{{% elif x == {n} %}}{n}" for n in range(5000))
    assert render(["{% set x = 4999 %}{% if 0 %}" + branches + "{% endif %}"]) == [["4999", None]]

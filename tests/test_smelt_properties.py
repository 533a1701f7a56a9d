"""Random smelt projects, checked against what Python makes of the same thing."""

import operator
import random
import re
from collections import Counter

import pytest

OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
PARAMETERS = ["a", "b", "c"]


def expression(rng, names, functions, depth):
    """SQL with no brackets of its own, and a function from the names' values to its value."""
    roll = rng.random()
    if depth and functions and roll < 0.4:
        return call(rng, names, functions, depth)
    if depth and roll < 0.8:
        symbol = rng.choice(list(OPERATORS))
        (left, f), (right, g) = (expression(rng, names, functions, 0) for _ in range(2))
        return f"{left} {symbol} {right}", lambda scope: OPERATORS[symbol](f(scope), g(scope))
    if names and rng.random() < 0.7:
        name = rng.choice(names)
        return rng.choice([name, name.upper()]), lambda scope: scope[name]
    number = rng.randint(-9, 9)
    return f"{number}::HUGEINT", lambda scope: number


def call(rng, names, functions, depth):
    name = rng.choice(list(functions))
    arguments = {p: expression(rng, names, functions, depth - 1) for p in PARAMETERS}
    if rng.random() < 0.3:
        del arguments["c"]
    positional = rng.randint(0, len(arguments))
    named = rng.sample(list(arguments)[positional:], len(arguments) - positional)
    written = [sql for sql, _ in list(arguments.values())[:positional]]
    written += [f"{p} => {arguments[p][0]}" for p in named]

    def value(scope):
        values = {p: f(scope) for p, (_, f) in arguments.items()}
        return functions[name]({"c": values["a"] - values["b"]} | values)

    return f"smelt.{name}({', '.join(written)})", value


@pytest.mark.parametrize("seed", range(3))
def test_inlining_keeps_the_value_of_a_call(project, seed):
    rng = random.Random(seed)
    functions, declarations = {}, []
    for name in "fghij":
        sql, value = expression(rng, PARAMETERS, dict(functions), 1)
        declarations.append(f"smelt.define {name}(a, b, c = a - b) AS ({sql})")
        functions[name] = value
    calls = [call(rng, [], functions, 2) for _ in range(60)]
    select = "SELECT " + ",\n".join(f"1 - {sql} * 2" for sql, _ in calls)
    project.write({"models/lib.sql": "\n".join(declarations), "models/m.sql": select}).run("build")
    assert project.rows("FROM m") == [[str(1 - value({}) * 2) for _, value in calls]]


def test_unit_tests_compare_multisets(project):
    rng = random.Random(1)
    tests, wanted = [], {}
    for number in range(100):
        actual = [(rng.choice(["1", "2.5", "NULL"]), rng.choice(["'a'", "''", "NULL"]))
                  for _ in range(rng.randint(1, 5))]
        expected = rng.sample(actual, len(actual))[rng.random() < 0.3:]
        expected += [("1", "'a'")] * (rng.random() < 0.3)
        values = ", ".join(f"({n}::DOUBLE, {s}::TEXT)" for n, s in actual)
        rows = ", ".join(f"{{s: {s}, n: {n}}}" for n, s in expected)
        tests.append(f"smelt.test t{number} AS (FROM (VALUES {values}) v(n, s)) EXPECT ({rows})")
        missing, extra = Counter(expected) - Counter(actual), Counter(actual) - Counter(expected)
        if missing or extra:
            wanted[f"t{number}"] = (str(missing.total()), str(extra.total()))
    output = project.write({"tests/all.sql": "\n".join(tests)}).run("test", code=1).output
    failed = re.findall(r"FAIL +test +(\w+) +(\d+) expected rows? missing, (\d+)", output)
    assert {name: tuple(counts) for name, *counts in failed} == wanted
    assert len(re.findall(r"^ok ", output, re.MULTILINE)) == len(tests) - len(wanted)


def test_deep_calls_are_refused(project):
    nested = "smelt.f(" * 5000 + "1" + ")" * 5000
    project.write({"models/m.sql": f"smelt.define f(x) AS (x)\nSELECT {nested}"})
    assert "deeper than the limit of 100" in project.run("compile", code=1).output

"""Input that would run away is refused by name, under a cap on memory and processor time."""

import ctypes
import os
import re
import resource

import pytest

from support.project import BUILD, ROOT

CPU_SECONDS, DATA_BYTES = 30, 2 << 30
DEEP = 100_000
PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH = 24, 1, 2
SANITIZED = "SMELT_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text()

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
MERGE_BOMB = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}], k{n}: *a{n - 1}}}\n" for n in range(1, 60))
NESTED = "a: " + "[" * DEEP + "]" * DEEP + "\n"
ALIASED = "a0: &a0 x\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 2000))


def template(text):
    return {"models/m.sql": text + " SELECT 1"}


def doubling(name, first, next_one, count=40):
    return {name.format(0): first} | {name.format(n): next_one.replace("@", str(n - 1))
                                      for n in range(1, count)}


# The kind of project, its files, and what the refusal says.
RUNAWAYS = {
    "aliases in smelt.yml": ("smelt", {"smelt.yml": BOMB}, "limit of 5000000 values"),
    "aliases in frontmatter": ("smelt", {"models/m.sql": f"---\n{BOMB}---\nSELECT 1"}, "limit of"),
    "aliases in a sidecar": ("smelt", {"seeds/s.csv": "x\n1\n", "seeds/s.yml": BOMB}, "limit of"),
    "aliases in properties": ("dbt", {"models/p.yml": BOMB}, "limit of 5000000 values"),
    "aliases in fromyaml": ("dbt", template(f"{{{{ fromyaml({BOMB!r}) }}}}"), "limit of"),
    "merges of aliases": ("dbt", {"profiles.yml": MERGE_BOMB}, "limit of 5000000 values"),
    "nested YAML": ("smelt", {"smelt.yml": NESTED}, "limit of 200 levels"),
    "YAML nested by aliases": ("dbt", {"models/p.yml": ALIASED}, "limit of 200 levels"),
    "nested brackets": ("dbt", template("{{" + "(" * DEEP + "1" + ")" * DEEP + "}}"), "limit of"),
    "nested blocks": ("dbt", template("{% if 1 %}" * DEEP + "{% endif %}" * DEEP), "limit of"),
    "a chain of filters": ("dbt", template("{{ 1" + "|abs" * DEEP + "}}"), "limit of"),
    "a chain of sums": ("dbt", template("{{ 1" + "+1" * DEEP + "}}"), "limit of"),
    "a recursive macro": ("dbt", template("{{ f() }}") | {
        "macros/f.sql": "{% macro f() %}{{ f() }}{% endmacro %}"}, "limit of 2000 levels"),
    "a recursive render": ("dbt", template("{{ f() }}") | {
        "macros/f.sql": "{% macro f() %}{{ render('{{ f() }}') }}{% endmacro %}"}, "limit of"),
    "a recursive var": ("dbt", template("{{ var('v') }}") | {
        "dbt_project.yml": "{name: shop, profile: shop, vars: {v: \"{{ var('v') }}\"}}"}, "limit"),
    "an endless loop": ("dbt", template("{% set r = range(9999) %}" + "{% for a in r %}" * 3
                                        + "{% endfor %}" * 3), "limit of"),
    "a growing string": ("dbt", template(
        "{% set n = namespace(s='x') %}{% for a in range(99) %}{% set n.s = n.s ~ n.s %}"
        "{% endfor %}"), "limit of 64 MiB"),
    "a vast list": ("dbt", template("{{ [1] * 10**11 }}"), "limit of"),
    "a list in itself": ("dbt", template(
        "{% set a = [] %}{% do a.append(a) %}{{ config(meta=a) }}"), "limit of"),
    "a pattern that backtracks": ("dbt", template(
        "{{ modules.re.match('(a+)+$', 'a' * 60 ~ 'b') }}"), "limit"),
    "nested SQL": ("smelt", {"models/m.sql": "SELECT " + "(" * DEEP + "1" + ")" * DEEP},
                   "limit of 1000 levels"),
    "nested subqueries": ("smelt", {"models/m.sql": "SELECT * FROM (" * DEEP + "SELECT 1"
                                                    + ")" * DEEP}, "limit of 1000 levels"),
    "nested SQL in a hook": ("dbt", template(
        "{{ config(post_hook='SELECT ' ~ '[' * 100000 ~ ']' * 100000) }}"), "limit of 1000 levels"),
    "a selector in itself": ("dbt", template("") | {"selectors.yml": (
        "selectors: [{name: s, default: true, definition: {method: selector, value: s}}]")},
        "limit of 2000 parts"),
}


def confine():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS * (10 if SANITIZED else 1),) * 2)
    if not SANITIZED:  # a sanitizer reserves terabytes
        resource.setrlimit(resource.RLIMIT_DATA, (DATA_BYTES, DATA_BYTES))
    # Root would read any file.
    for capability in CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH:
        ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, capability, 0, 0, 0)


def refusal(project, command="build"):
    return project.run(command, code=(1, 2), preexec_fn=confine).output


@pytest.mark.parametrize("name", RUNAWAYS)
def test_runaway(name, project, dbt_project):
    kind, files, words = RUNAWAYS[name]
    output = refusal((dbt_project if kind == "dbt" else project).write(files))
    assert re.search(words, output) and len(output) < 20_000, output[:2000]


def test_ephemeral_models_that_double_are_inlined_once(project):
    ephemeral = "---\nmaterialization: ephemeral\n---\n"
    project.write(doubling("models/m{}.sql", ephemeral + "SELECT 1 AS x",
                           ephemeral + "FROM smelt.m@ UNION ALL FROM smelt.m@"))
    project.write({"models/top.sql": "FROM smelt.m39"}).run("compile", preexec_fn=confine)
    assert len(project.read("target/compiled/top.sql")) < 20_000


@pytest.fixture(params=["smelt", "dbt"])
def either(request, project, dbt_project):
    chosen = project if request.param == "smelt" else dbt_project
    return chosen.write({"models/m.sql": "SELECT 1 AS x", "seeds/s.csv": "x\n1\n"})


@pytest.mark.parametrize("link, target, words", [
    ("models/up", "..", "loop"), ("models/self.sql", "self.sql", "symbolic links"),
    ("seeds/self.csv", "self.csv", "symbolic links"), ("models/gone.sql", "none", "No such file"),
    ("models/zero.sql", "/dev/zero", "regular file"), ("seeds/zero.csv", "/dev/zero", "regular"),
])
def test_bad_link(either, link, target, words):
    (either.root / link).symlink_to(target)
    output = refusal(either)
    assert link in output and words in output


@pytest.mark.parametrize("path", ["models", "models/m.sql", "seeds/s.csv"])
def test_unreadable(either, path):
    (either.root / path).chmod(0)
    output = refusal(either)
    (either.root / path).chmod(0o700)
    assert path in output and "Permission denied" in output


@pytest.mark.parametrize("path", ["models/pipe.sql", "seeds/pipe.csv"])
def test_a_named_pipe_is_not_awaited(either, path):
    os.mkfifo(either.root / path)
    assert "regular file" in refusal(either)


def test_a_vast_file(either):
    os.truncate(either.root / "models/m.sql", 1 << 40)
    assert "limit of 64 MiB" in refusal(either)


@pytest.mark.skipif(SANITIZED, reason="a sanitizer cannot run under a cap on memory")
def test_running_out_of_memory_is_an_error(project):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (48 << 20,) * 2)

    project.write({"models/m.sql": "SELECT 1" + ",1" * 4_000_000})
    assert "out of memory" in project.run("compile", code=1, preexec_fn=cap).output


def test_the_page_of_limits_names_constants_that_exist():
    code = "".join(path.read_text() for path in (ROOT / "src").rglob("*") if path.is_file())
    names = re.findall(r"`([A-Z][A-Z_]+)` \|$", (ROOT / "docs/limits.md").read_text(), re.M)
    assert names
    assert [name for name in names if not re.search(f"{name} = |#define {name} ", code)] == []

"""Each feature of the language server, through the protocol."""

import pytest
from support.editor import ERROR, HINT, WARNING, covered

PIN_WARNING = "Seed schema is inferred and may drift if the CSV changes — pin it"
USERS, REPORT, PEOPLE = "seeds/raw/users.csv", "models/report.sql", "models/staging/people.sql"
SIDECAR = "seeds/raw/users.yml"
FILES = {
    USERS: "id,name,zip,full name\n1,Ann,02134,Ann A\n2,Bo,10001,Bo B\n",
    "models/ext/visits.yml": """\
description: Page views
columns:
  - {name: user_id, type: INTEGER, description: Who came}
  - {name: seen, type: DATE}
""",
    "models/ext/opaque.yml": "description: Nothing is declared\n",
    PEOPLE: "---\ndescription: One row a person\n---\nSELECT id, name FROM smelt.raw.users\n",
    REPORT: "SELECT name FROM smelt.staging.people\n",
    "models/top.sql": "SELECT name FROM smelt.report\n",
    "models/lib.sql": "smelt.define twice(x: Expr<Numeric>) -> Expr<Numeric> AS (x * 2)\n",
}


@pytest.fixture
def editor(project, open_editor):
    return open_editor(project.write(FILES))


def hover(editor, marked, path=REPORT):
    result = editor.ask("textDocument/hover", editor.place(path, marked))
    return result and " ".join(result["contents"]["value"].split())


def completion(editor, marked, path=REPORT):
    return editor.ask("textDocument/completion", editor.place(path, marked))


def labels(editor, marked, path=REPORT):
    return " ".join(item["label"] for item in completion(editor, marked, path)["items"])


def spot(editor, location):
    start = location["range"]["start"]
    return location["uri"].removeprefix(editor.uri("") + "/"), start["line"], start["character"]


def actions(editor, path, line=0, **context):
    at = {"line": line, "character": 0}
    return editor.ask("textDocument/codeAction", {
        "textDocument": {"uri": editor.uri(path)}, "range": {"start": at, "end": at},
        "context": {"diagnostics": editor.shown(path)} | context})


def test_the_pin_warning_follows_the_sidecar(editor, project):
    editor.expect(USERS, PIN_WARNING)
    [warning] = editor.shown(USERS)
    assert (warning["message"], warning["severity"]) == (PIN_WARNING, WARNING)
    assert warning["range"]["start"] == {"line": 0, "character": 0}
    project.write({SIDECAR: "description: People\n"})
    editor.expect(USERS)
    assert actions(editor, USERS) == []
    project.write({SIDECAR: None})
    editor.expect(USERS, PIN_WARNING)


def test_the_quick_fix_writes_what_pin_writes(editor, project):
    editor.expect(USERS, PIN_WARNING)
    [action] = actions(editor, USERS, line=2)
    assert (action["title"], action["kind"]) == ("Pin schema to sidecar YAML", "quickfix")
    assert action["diagnostics"] == editor.shown(USERS)
    assert actions(editor, USERS, only=["refactor"]) == actions(editor, REPORT) == []
    create, fill = action["edit"]["documentChanges"]
    assert create == {"kind": "create", "uri": editor.uri(SIDECAR)}
    assert not (project.root / SIDECAR).exists()
    project.run("pin")
    assert fill["edits"][0]["newText"] == project.read(SIDECAR)


def test_the_quick_fix_reads_every_row_of_a_large_seed(project, open_editor):
    editor = open_editor(project.write({USERS: "n\n" + "1\n" * 2_000_000 + "2.5\n"}),
                         {"workspace": {"workspaceEdit": {}}})
    [action] = actions(editor, USERS)
    assert "DECIMAL" in action["edit"]["changes"][editor.uri(SIDECAR)][0]["newText"]


MISTAKES = [
    (REPORT, "SELECT 1 FROM smelt.staging.peeple", "smelt.staging.peeple", "staging.people"),
    (REPORT, "SELECT nmae FROM smelt.staging.people", "nmae", '"nmae" not found'),
    (REPORT, "SELECT '😀é' AS a,\r\n '😀' AS é, nope FROM smelt.raw.users", "nope", "not found"),
    (REPORT, "SELECT '😀é' FROM FROM", "FROM", "syntax error"),
    (REPORT, "SELECT upper(id) FROM smelt.raw.users", "upper", "no function matches"),
    (REPORT, "SELECT smelt.twice(name) FROM smelt.raw.users", "name", "VARCHAR, not Numeric"),
    (REPORT, "SELECT name FROM smelt.top", "smelt.top", "cycle"),
    (REPORT, "---\nmaterialization: tabel\n---\nSELECT 'a' AS name", "tabel", "tabel"),
    ("models/lib.sql", "smelt.define twice(x: Expr<Date>) -> Expr<Text> AS (x)", "x", "DATE"),
    ("models/ext/visits.yml", "colums: []\n", "colums", "columns"),
    (USERS, "id,name\n1,Ann\n2,Bo,3\n", None, "cells"),
]


def test_mistakes_show_as_they_are_typed_and_go_when_mended(editor):
    for path, text, marked, words in MISTAKES:
        editor.type(path, text)
        [error] = [each for each in editor.diagnostics(path) if each["severity"] == ERROR]
        assert words in error["message"]
        assert marked in (None, covered(text, error["range"]))
        editor.type(path, FILES[path])
        assert all(each["severity"] != ERROR for each in editor.diagnostics(path))


def test_an_error_marks_the_name_that_is_wrong(editor):
    for text in ["SELECT 1 AS nope, u.nope FROM smelt.raw.users u",
                 "SELECT * EXCLUDE (id, nope) FROM smelt.raw.users",
                 "FROM smelt.raw.users JOIN smelt.staging.people USING (nope)",
                 "SELECT smelt.twice(id + nope) FROM smelt.raw.users"]:
        editor.type(REPORT, text)
        [error] = editor.diagnostics(REPORT)
        assert covered(text, error["range"]) == "nope"
        assert error["range"]["start"]["character"] == text.rindex("nope")


def test_a_cycle_shows_in_each_of_its_files(editor):
    editor.type(REPORT, "SELECT name FROM smelt.top")
    editor.expect("models/top.sql", "cycle")
    editor.expect(REPORT, "cycle")


def test_a_changed_header_flags_the_model_it_breaks_and_none_below(editor, project):
    editor.type(USERS, "id,title\n1,Ann\n")
    editor.expect(PEOPLE, '"name" not found')
    assert editor.shown(REPORT) == editor.shown("models/top.sql") == []
    editor.close(USERS)
    editor.expect(PEOPLE)
    project.write({USERS: "key,name\n1,Ann\n"})
    editor.expect(PEOPLE, '"id" not found')


def test_an_edit_reaches_other_files_when_it_changes_what_they_see(editor):
    editor.expect(USERS, PIN_WARNING)
    editor.type(REPORT, "SELECT upper(name) AS name FROM smelt.staging.people")
    for select, problems in [("id AS name", ["upper(INTEGER)"]), ("name", []), ("id", ["name"]),
                             ("nope", [])]:
        editor.type(PEOPLE, f"SELECT {select} FROM smelt.raw.users")
        editor.expect(REPORT, *problems)


def test_a_cell_that_does_not_fit_its_pinned_type(editor, project):
    project.write({"seeds/n.yml": "columns: [{name: a, type: TEXT}, {name: n, type: INTEGER}]",
                   "seeds/n.csv": "a,n\n"})
    text = "a,n\nx,1\n😀,two\n"
    editor.type("seeds/n.csv", text)
    [error] = editor.diagnostics("seeds/n.csv")
    assert covered(text, error["range"]) == "two"


def test_files_and_folders_come_and_go_on_disk(editor, project):
    editor.type(REPORT, "SELECT 'a' AS name FROM smelt.new.deep.thing")
    editor.expect(REPORT, "new.deep.thing")
    project.write({"models/new/deep/thing.sql": "SELECT 1 AS x"})
    editor.expect(REPORT)
    project.write({"models/new/deep/thing.sql": "SELECT nope"})
    editor.expect("models/new/deep/thing.sql", "nope")
    project.write({"models/new": None})
    editor.expect("models/new/deep/thing.sql")
    editor.expect(REPORT, "new.deep.thing")


def test_changes_that_only_the_editor_reports(project, open_editor):
    project.write({"smelt.yml": project.read("smelt.yml").replace("tests", "logs"),
                   "logs/a.sql": "SELECT nope"})
    editor = open_editor(project,
                         {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}})
    editor.expect("logs/a.sql", "nope")
    assert [request["method"] for request in editor.requests] == ["client/registerCapability"]
    project.write({"logs/a.sql": "SELECT 1"})
    editor.notify("workspace/didChangeWatchedFiles",
                  {"changes": [{"uri": editor.uri("logs/a.sql"), "type": 2}]})
    editor.expect("logs/a.sql")


def test_what_cannot_be_known_is_a_hint(editor):
    editor.type(REPORT, "SELECT anything FROM smelt.ext.opaque")
    [hint] = editor.diagnostics(REPORT)
    assert hint["severity"] == HINT and "not checked" in hint["message"]


HOVERS = [
    ("FROM smelt.raw.us‸ers", ["seed raw.users (2 rows)", "id INTEGER", "zip VARCHAR --", "02134"]),
    ("FROM smelt.sta‸ging.people", ["model", "One row a person", "id INTEGER name VARCHAR"]),
    ("FROM ‸smelt.ext.visits", ["source", "Page views", "user_id INTEGER -- Who came"]),
    ("FROM smelt.ext.op‸aque", ["declares no columns"]),
    ("SELECT smelt.tw‸ice(1)", ["twice(x: Expr<Numeric>) -> Expr<Numeric>"]),
    ("SELECT '😀', v.user‸_id FROM smelt.ext.visits v", ["user_id INTEGER", "Who came"]),
    ('SELECT "full‸ name" FROM smelt.raw.users', ["full name VARCHAR", "raw.users"]),
    ("SELECT seen + 1 AS ne‸xt FROM smelt.ext.visits", ["next DATE"]),
    ("SELECT id / 2 AS i‸d FROM smelt.raw.users", ["id DOUBLE"]),
    ("WITH c AS (SELECT 1.5 AS half) SELECT ha‸lf FROM c", ["half DECIMAL(2,1)", "column of c"]),
    ("WITH cte AS (SELECT 1.5 AS half) SELECT 1 FROM c‸te", ["half DECIMAL(2,1)"]),
]


def test_hover(editor):
    for marked, parts in HOVERS:
        text = hover(editor, marked)
        assert text and all(part in text for part in parts), marked
    assert hover(editor, "SEL‸ECT 1 AS x") is None


def test_hover_shows_pinned_types_and_unsaved_models(editor, project):
    project.write({SIDECAR: "columns: [{name: id, type: TEXT}]"})
    assert "id VARCHAR" in hover(editor, "FROM smelt.raw.us‸ers")
    editor.type(PEOPLE, "SELECT true AS fresh")
    assert "fresh BOOLEAN" in hover(editor, "FROM smelt.staging.peo‸ple")


def test_hover_keeps_markup_as_text_and_secrets_out(project, open_editor):
    project.env["API_TOKEN"] = "sesame-4711"
    editor = open_editor(project.write({
        "models/s.yml": "description: '![x](y) <b> sesame-4711'\ncolumns: [{name: '```'}]"}))
    text = hover(editor, "FROM smelt.‸s")
    assert r"!\[x](y) \<b>" in text and "`````` ``` ``````" in text and "sesame" not in text


def test_hover_masks_a_secret_that_markdown_would_escape(project, open_editor):
    project.env["API_TOKEN"] = "sesame~47[11"
    editor = open_editor(project.write({"models/s.yml": "description: 'key sesame~47[11'"}))
    text = hover(editor, "FROM smelt.‸s")
    assert "key *****" in text and "sesame" not in text


COMPLETIONS = [
    ("FROM smelt.ext.‸", "ext.opaque ext.visits"),
    ("SELECT * FROM smelt.peo‸ WHERE", "staging.people"),
    ("SELECT smelt.tw‸", "twice"),
    ("SELECT ‸ FROM smelt.staging.people", "id name"),
    ("SELECT id, na‸ FROM smelt.staging.people WHERE", "id name"),
    ("SELECT count(v.‸ FROM smelt.ext.visits v", "user_id seen"),
    ("SELECT visits.‸ FROM smelt.ext.visits, smelt.staging.people", "user_id seen"),
    ("FROM smelt.staging.people p JOIN smelt.ext.visits v ON p.id = v.‸", "user_id seen"),
    ("FROM smelt.staging.people p JOIN smelt.ext.visits v ON ‸", "id name user_id seen"),
    ("WITH a AS (SELECT id AS k FROM smelt.raw.users), b AS (SELECT ‸ FROM a) FROM b", "k"),
    ("WITH a AS (SELECT 1 AS k) SELECT * FROM ‸", "a"),
    ("SELECT s.‸ FROM (SELECT seen AS day FROM smelt.ext.visits) s", "day"),
    ("SELECT ‸ FROM range(3) r(n)", "n"),
    ("SELECT id FROM smelt.raw.users UNION ALL SELECT ‸ FROM smelt.ext.visits", "user_id seen"),
    ("FROM smelt.staging.people p WHERE EXISTS (FROM smelt.ext.visits WHERE p.‸)", "id name"),
    ("WITH a AS (SELECT x, f(y) z, 1 + y FROM smelt.ext.opaque), b AS (SELECT a.*, q AS r FROM a)"
     " SELECT ‸ FROM b", "x z r"),
    ("SELECT id AS k FROM smelt.staging.people GROUP BY ‸", "id name k"),
    ("SELECT count(*) n FROM smelt.staging.people p ORDER BY p.id, ‸", "id name n"),
    ("SELECT count(*) n FROM smelt.staging.people p ORDER BY p.‸", "id name"),
    ("SELECT 1 AS a UNION SELECT 2 AS b ORDER BY ‸", "a"),
    ("SELECT id AS k FROM smelt.staging.people WHERE ‸", "id name"),
    ("SELECT smelt.twice(‸ FROM smelt.staging.people", "id name"),
    ("SELECT p.‸ FROM smelt.staging.people p JOIN smelt.nowhere n", "id name"),
    ("WITH a AS (SELECT 1 +), b AS (FROM smelt.staging.people) SELECT ‸ FROM b", "id name"),
    ("WITH a(x, y) AS (SELECT nope, 1) SELECT ‸ FROM a", "x y"),
    ("WITH RECURSIVE t AS (SELECT 1 AS n UNION ALL SELECT ‸ FROM t) FROM t", "n"),
    ("SELECT l.‸ FROM smelt.staging.people p, LATERAL (SELECT p.id + 1 AS next) l", "next"),
    ("SELECT 1 -- ‸\nFROM smelt.raw.users", ""),
    ("SELECT 'a‸' FROM smelt.raw.users", ""),
]


def test_completion(editor):
    for marked, expected in COMPLETIONS:
        assert labels(editor, marked) == expected, marked


def test_completion_quotes_and_replaces_what_was_typed(editor, project):
    edit = completion(editor, "SELECT '😀', fu‸ FROM smelt.raw.users")["items"][-1]["textEdit"]
    assert (covered("SELECT '😀', fu", edit["range"]), edit["newText"]) == ("fu", '"full name"')
    project.write({"models/odd one.sql": "SELECT 1"})
    assert labels(editor, 'FROM smelt."odd‸') == '"odd one"'


@pytest.mark.parametrize("engine, price", [("duckdb", "Price"), ("postgres", '"Price"')])
def test_completion_quotes_what_the_engine_would_misread(project, open_editor, engine, price):
    editor = open_editor(project.write({
        "smelt.yml": "targets: {dev: {type: %s}}" % engine,
        "models/s.csv": "id,order,user,Price\n1,2,3,4\n"}))
    items = completion(editor, "SELECT ‸ FROM smelt.s")["items"]
    assert [item["textEdit"]["newText"] for item in items] == ["id", '"order"', '"user"', price]


@pytest.mark.parametrize("typed", ['"‸"', '"fu‸', '"full n‸"'])
def test_completion_inside_quotes(editor, typed):
    marked = f"SELECT u.{typed} FROM smelt.raw.users u"
    item = completion(editor, marked)["items"][-1]
    assert item["filterText"] == item["textEdit"]["newText"] == '"full name"'
    assert covered(marked.replace("‸", ""), item["textEdit"]["range"]) == typed.replace("‸", "")


def test_a_warning_is_taken_back_under_the_uri_that_it_was_sent_to(editor, project):
    editor.expect(USERS, PIN_WARNING)
    editor.notify("textDocument/didOpen", {"textDocument": {
        "uri": editor.uri(USERS).replace("users.csv", "%75sers.csv"), "version": 1,
        "text": project.read(USERS)}})
    editor.expect(USERS)


def test_a_folder_that_leaves_the_workspace_takes_its_diagnostics_along(editor):
    editor.expect(USERS, PIN_WARNING)
    editor.notify("workspace/didChangeWorkspaceFolders",
                  {"event": {"added": [], "removed": [{"uri": editor.uri("")}]}})
    editor.expect(USERS)
    assert editor.ask("workspace/symbol", {"query": ""}) == []


def test_a_half_typed_project_file_is_the_only_error(editor):
    editor.type("smelt.yml", "paths: [models, se")
    editor.expect("smelt.yml", "invalid YAML")
    editor.type(PEOPLE)
    assert editor.diagnostics(PEOPLE) == []


def test_a_long_list_of_addresses_is_cut_and_says_so(editor, project):
    project.write({f"models/many/m{n}.sql": "SELECT 1" for n in range(120)})
    assert completion(editor, "FROM smelt.many.‸")["isIncomplete"]
    assert labels(editor, "FROM smelt.many.m59‸") == "many.m59"


def test_definition(editor):
    for marked, expected in [
        ("FROM smelt.raw.us‸ers", (USERS, 0, 0)),
        ("FROM smelt.stag‸ing.people", (PEOPLE, 3, 0)),
        ("SELECT smelt.tw‸ice(1)", ("models/lib.sql", 0, 13)),
        ("SELECT se‸en FROM smelt.ext.visits", ("models/ext/visits.yml", 3, 11)),
        ("WITH\n  a AS (SELECT 1) FROM ‸a", (REPORT, 1, 2)),
    ]:
        found = editor.ask("textDocument/definition", editor.place(REPORT, marked))
        assert spot(editor, found) == expected, marked


def test_references_include_unsaved_ones(editor):
    def references(place, declaration):
        found = editor.ask("textDocument/references",
                           place | {"context": {"includeDeclaration": declaration}})
        return sorted(spot(editor, location) for location in found)

    mentions = [(REPORT, 1, 5), (PEOPLE, 3, 21)]
    assert references(editor.place(REPORT, "\nFROM smelt.raw.u‸sers"), False) == mentions
    assert references(editor.place(USERS, "‸" + FILES[USERS]), True) == mentions + [(USERS, 0, 0)]


def test_workspace_symbols(editor):
    found = editor.ask("workspace/symbol", {"query": "StgPeo"})
    assert [(each["name"], spot(editor, each["location"])[0]) for each in found] == [
        ("staging.people", PEOPLE)]
    assert len(editor.ask("workspace/symbol", {"query": ""})) == len(FILES)


@pytest.mark.parametrize("opted_in", [False, True])
def test_python_runs_only_if_the_editor_opts_in(project, open_editor, tmp_path, opted_in):
    mark = tmp_path / "ran"
    project.write({"models/made.py": f"""\
from smelt import model
open({str(mark)!r}, "w").close()
print("noise")

@model
def made(project):
    return "SELECT 1 AS one"
"""})
    editor = open_editor(project.write({REPORT: "SELECT 1"}), runPython=opted_in)
    assert ("one INTEGER" if opted_in else "not checked") in hover(editor, "FROM smelt.ma‸de")
    assert mark.exists() == opted_in


DBT_FILES = {
    "seeds/users.csv": "id,name\n1,Ann\n",
    "models/people.sql": "{{ config(materialized='table') }}\nselect * from {{ ref('users') }}",
    "models/sources.yml": """\
sources:
  - name: web
    tables:
      - name: visits
        columns: [{name: user_id, data_type: integer}, {name: url}]
      - name: clicks
""",
    REPORT: "select name from {{ ref('people') }}",
}


def test_a_dbt_project(dbt_project, open_editor):
    editor = open_editor(dbt_project.write(DBT_FILES))
    assert "name VARCHAR" in hover(editor, "select 1 from {{ ref('peo‸ple') }}")
    assert labels(editor, "select 1 from {{ ref('‸") == "users people"
    assert labels(editor, "select 1 from {{ source('‸') }}") == "web"
    assert labels(editor, "select 1 from {{ source('web', 'v‸') }}") == "visits"
    assert labels(editor, "{% set t = 'people' %} select p.‸ from {{ ref(t) }} p") == "id name"
    place = editor.place(REPORT, "select 1 from {{ source('web', 'vi‸sits') }}")
    assert spot(editor, editor.ask("textDocument/definition", place))[0] == "models/sources.yml"

    text = "{# 😀 #} select nope from {{ ref('people') }}"
    editor.type(REPORT, text)
    assert [covered(text, each["range"]) for each in editor.diagnostics(REPORT)] == ["nope"]
    editor.type(REPORT, "select 1 from {{ ref('peeple') }}")
    assert ["peeple" in each["message"] for each in editor.diagnostics(REPORT)] == [True]
    editor.type("seeds/users.csv")
    assert editor.diagnostics("seeds/users.csv") == actions(editor, "seeds/users.csv") == []


def test_a_macro_is_shown_and_found(dbt_project, open_editor):
    editor = open_editor(dbt_project.write(DBT_FILES | {
        "macros/money.sql": "\n{% macro cents(x) %}{{ x }} * 100{% endmacro %}"}))
    for marked in "select {{ ce‸nts('1') }}", "{% set c = shop.cen‸ts('1') %} select {{ c }}":
        assert "{% macro cents(x) %}" in hover(editor, marked)
        found = editor.ask("textDocument/definition", editor.place(REPORT, marked))
        assert spot(editor, found)[0] == "macros/money.sql" and found["range"]["start"]["line"] == 1
    for marked in "select {{ 1 }}, ce‸nts(1)", "select {{ other.ce‸nts(1) }}", "{{ ha‸sh(1) }}":
        assert editor.ask("textDocument/definition", editor.place(REPORT, marked)) is None


def test_columns_are_offered_where_a_template_does_not_render(dbt_project, open_editor):
    editor = open_editor(dbt_project.write(DBT_FILES))
    for marked in [
        "{{ config(materialized='incremental') }} with p as (select * from {{ ref('people') }})\n"
        "select * from p {% if is_incremental() %} where ‸ {% endif %}",
        "select {{ nope() }}, ‸ from {{ ref('people') }} {# , {{ ref('users') }} #}",
        "select p.‸ from {{ ref('people') }} p join {{ ref('nowhere') }} using (id)",
    ]:
        assert labels(editor, marked) == "id name", marked
    marked = "with v as (select * from {{ source('web', 'visits') }}) select ‸ from v"
    assert labels(editor, marked) == "user_id url"

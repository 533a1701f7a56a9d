"""The language server's life cycle, and what it makes of malformed and half-finished input."""

import random

import pytest
from support.editor import CURSOR, HINT, frame, position
from support.project import SMELT_FILES

MODEL = "models/m.sql"
FILES = {MODEL: "SELECT 1 AS x", "seeds/s.csv": "id,name\n1,Ann\n"}
POSITION_REQUESTS = ["hover", "completion", "definition", "references"]
HANGS = "FROM range(levenshtein(repeat('a', 900000), repeat('b', 900000)))"


@pytest.fixture
def editor(project, open_editor):
    return open_editor(project.write(FILES))


def error_code(editor, method, params=None):
    editor.write(editor.request_frame(method, params))
    return editor.response(editor.last_id).get("error", {}).get("code")


def test_life_cycle(project, start_editor):
    editor = start_editor(project)
    assert error_code(editor, "workspace/symbol") == -32002
    assert editor.initialize()["capabilities"]["positionEncoding"] == "utf-16"
    assert error_code(editor, "initialize", {}) == -32600
    assert error_code(editor, "textDocument/rename") == -32601
    assert error_code(editor, "textDocument/hover", {"position": 3}) == -32602
    assert editor.ask("shutdown") is None
    assert error_code(editor, "workspace/symbol") == -32600
    editor.notify("exit")
    assert editor.process.wait() == 0


@pytest.mark.parametrize("farewell", [b"", frame({"method": "exit"}), frame({})[:-1]])
def test_ending_without_a_shutdown_is_a_failure(project, start_editor, farewell):
    editor = start_editor(project)
    editor.initialize()
    editor.process.communicate(farewell)
    assert editor.process.returncode == 1


def test_malformed_messages(editor):
    for data, code in [
        (frame(b"{"), -32700),
        (frame(b'{"method": "\xff"}'), -32700),
        (frame(b"[" * 100_000), -32700),
        (b"Content-Length: 99999999999999999999\r\n\r\n", -32700),
        (b"Content-Length: -5\r\n\r\n", -32700),
        (b"Content-Length: 2\r\n\r\n{\"longer\": \"than it said\"}", -32700),
        (b"noise\r\n\r\n" + frame([]), -32600),
        (frame({"id": [1], "method": "shutdown"}), -32600),
        (b"content-length: 1\r\nContent-Type: x\r\n\r\n7", -32600),
    ]:
        editor.write(data)
        assert editor.response(None)["error"]["code"] == code, data[:40]
        assert editor.ask("workspace/symbol", {"query": "m"})


def test_an_edit_may_hold_half_a_surrogate_pair(editor):
    editor.type(MODEL, "SELECT '\ud83d \ude00 \U0001f600 \\ud83d', nope")
    [error] = editor.diagnostics(MODEL)
    assert "nope" in error["message"] and error["range"]["start"]["character"] == 24


def mutate(rng, value):
    if isinstance(value, dict) and value and rng.random() < 0.8:
        key = rng.choice(sorted(value))
        return value | {key: mutate(rng, value[key])}
    if isinstance(value, list) and value and rng.random() < 0.8:
        return [mutate(rng, value[0])]
    return rng.choice([None, -1, 2**62, 1.5, "", "a\0b", "file:///", "file://%", {}, [[]], True])


def test_parameters_of_every_wrong_shape(editor):
    rng = random.Random(1)
    at = {"line": 0, "character": 3}
    change = {"text": "x", "range": {"start": at, "end": at}, "uri": editor.uri(MODEL), "type": 1}
    params = {"textDocument": {"uri": editor.uri(MODEL), "text": "SELECT 1", "version": 1},
              "position": at, "contentChanges": [change], "changes": [change], "query": "m",
              "context": {"only": ["quickfix"], "diagnostics": [{"message": "m"}]}, "id": 1}
    for _ in range(150):
        notification = rng.choice(["textDocument/didOpen", "textDocument/didChange",
                                   "textDocument/didClose", "workspace/didChangeWatchedFiles",
                                   "$/cancelRequest", "workspace/didChangeWorkspaceFolders"])
        editor.notify(notification, mutate(rng, params))
        method = "textDocument/" + rng.choice(POSITION_REQUESTS + ["codeAction"])
        assert error_code(editor, method, mutate(rng, params)) in (None, -32602)


def test_a_waiting_request_can_be_cancelled(editor):
    request = editor.request_frame("workspace/symbol", {"query": ""})
    editor.write(request + frame({"method": "$/cancelRequest", "params": {"id": editor.last_id}}))
    assert editor.response(editor.last_id)["error"]["code"] == -32800
    assert editor.ask("workspace/symbol", {"query": ""})
    assert editor.responses == []


def test_edits_by_range_keep_the_text_in_step(editor):
    """The text stays a comment and one unknown column, whose place shows what the server holds."""
    rng = random.Random(2)
    head, tail = "SELECT /*", "*/ nope"
    pieces = []
    editor.type(MODEL, head + tail)
    for _ in range(60):
        start = rng.randint(0, len(pieces))
        end = rng.randint(start, min(start + 2, len(pieces)))
        added = rng.choices(["a", "é", "😀", "\n", "\r\n", "\r ", "\0"], k=rng.randint(0, 4))
        text = head + "".join(pieces) + tail
        ends = [position(text, len(head + "".join(pieces[:n]))) for n in (start, end)]
        editor.change(MODEL, {"range": dict(zip(("start", "end"), ends)), "text": "".join(added)})
        pieces[start:end] = added
        text = head + "".join(pieces) + tail
        [error] = editor.diagnostics(MODEL)
        assert error["range"]["start"] == position(text, text.index("nope"))


@pytest.mark.parametrize("kind, text", [
    ("project", "---\ntags: [a]\n---\nWITH c AS (FROM smelt.s) SELECT c.\"id\", 'é' FROM (c JOIN"
                " range(2) r(n) ON (id = n))"),
    ("project", "smelt.define f(t: TableExpr<{a: Date}>, n = 1) -> TableExpr AS (FROM t LIMIT n)"),
    ("dbt_project", "{% set n = 'id' %}select {{ n }}, s.name from {{ ref('s') }} s"),
])
def test_every_prefix_of_a_file_is_served(request, open_editor, kind, text):
    editor = open_editor(request.getfixturevalue(kind).write(FILES))
    for length in range(len(text) + 1):
        place = editor.place(MODEL, text[:length] + CURSOR)
        for method in POSITION_REQUESTS:
            editor.ask(f"textDocument/{method}", place)
    assert editor.diagnostics(MODEL) == []


def test_a_model_that_hangs_the_binder(editor):
    editor.type(MODEL, HANGS)
    assert editor.diagnostics(MODEL) == []
    assert editor.ask("workspace/symbol", {"query": "m"})
    editor.expect(MODEL, "ran past the limit")
    assert editor.shown(MODEL)[0]["severity"] == HINT
    editor.type(MODEL, "SELECT nope")
    editor.expect(MODEL, "nope")


@pytest.mark.parametrize("was_open", [False, True])
def test_a_very_large_file_is_checked_as_it_was_saved(editor, project, was_open):
    if was_open:
        editor.type("seeds/s.csv", "id,typed\n1,Ann\n")
    editor.type("seeds/s.csv", "id,unsaved\n" + '1,"\\"\n' * 1_000_000)
    editor.type(MODEL, "SELECT name, nope FROM smelt.s")
    editor.expect(MODEL, '"nope" not found')
    project.write({"seeds/s.csv": "id,saved\n1,Ann\n"})
    editor.expect(MODEL, '"name" not found')


def test_a_broken_project_file_is_reported_and_outlived(editor):
    editor.type("smelt.yml", "targets: [")
    assert editor.diagnostics("smelt.yml")
    for method in POSITION_REQUESTS:
        editor.ask(f"textDocument/{method}", editor.place(MODEL, f"SELECT no{CURSOR}pe"))
    editor.close("smelt.yml")
    editor.expect("smelt.yml")
    editor.expect(MODEL, "nope")


def test_projects_below_the_editors_folder(project, open_editor):
    project.write({"smelt.yml": None, "loose.sql": "", "a b/é/smelt.yml": SMELT_FILES["smelt.yml"],
                   "a b/é/models/m.sql": "SELECT nope"})
    editor = open_editor(project)
    assert editor.ask("textDocument/hover", editor.place("loose.sql", f"SELECT {CURSOR}1")) is None
    editor.type("a b/é/models/m.sql")
    editor.expect("a b/é/models/m.sql", "nope")

"""The docs page: what it holds, and how it behaves in Chromium."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from support.project import Project

HOSTILE = "</script><img src=x onerror=\"document.title='run'\"><!--"
CHROMIUM_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update --window-size=1400,900""".split()
# Runs after the page's own script, and leaves what `act` returns where --dump-dom shows it.
DRIVER = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const click = (element) => new Promise((done) => {
  addEventListener("hashchange", done, {once: true});
  element.dispatchEvent(new MouseEvent("click", {bubbles: true}));
});
const type = (text) => { search.value = text; search.dispatchEvent(new Event("input")); };
(async () => { %s })().catch(String).then((result) => {
  document.body.append(html("output", {}, JSON.stringify(result)));
});
</script>"""


def browse(project, script):
    page = project.root / "driven.html"
    page.write_text(project.read("target/index.html") + DRIVER % script)
    flags = CHROMIUM_FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else [])
    dom = subprocess.run([shutil.which("chromium"), *flags, "--virtual-time-budget=20000",
                          f"--user-data-dir={project.root / '.browser'}", "--dump-dom",
                          page.as_uri()], capture_output=True, text=True, timeout=300).stdout
    return json.loads(html.unescape(re.search("<output>(.*)</output>", dom)[1]))


def test_rows_of_seeds_and_secrets_stay_off_the_page(project):
    project.write({
        "seeds/people.csv": "name\nfirst-person\nsecond-person\n",
        "seeds/people.yml": "materialization: ephemeral",
        "models/m.sql": "SELECT 'a<b-secret' AS key, * FROM smelt.people",
    })
    project.run("docs", env={"API_TOKEN": "a<b-secret"})
    page = project.read("target/index.html")
    assert "-person" not in page and "b-secret" not in page and "*****" in page
    project.run("docs", "generate", "--seed-rows", 1)
    page = project.read("target/index.html")
    assert "first-person" in page and "second-person" not in page


def test_seed_rows_reach_past_the_first_batch(project):
    project.write({"seeds/long.csv": "name\n" + "".join(f"row{i}\n" for i in range(200_002))})
    project.run("docs", "--seed-rows", 200_001)
    page = project.read("target/index.html")
    assert '"row200000"' in page and '"row200001"' not in page


@pytest.mark.tools
def test_search_and_click_through_the_lineage(tmp_path):
    project = Project.from_example("timeseries", tmp_path)
    project.run("build")
    project.run("docs")
    found = browse(project, """
        type("revenue_to_date");
        const matches = texts("nav a");
        await click(all("nav a")[0]);
        await click(all(".lineage a").find((a) => a.textContent.includes("raw.events")));
        return {matches, title: texts("h1"), cells: texts("td"), status: texts("dd .status")};""")
    assert found["matches"] == ["metrics.running_revenue · revenue_to_date"]
    assert found["title"] == ["raw.events"] and found["status"] == ["success"]
    cells = set(found["cells"])
    assert {"occurred_at", "TIMESTAMP", "not null", "Set for a purchase only."} <= cells


@pytest.mark.tools
def test_hostile_names_and_cells_are_text(project):
    cell = '"' + HOSTILE.replace('"', '""') + '"'
    project.write({"seeds/<b>x.csv": f"{cell}\n{cell}\n",
                   "seeds/<b>x.yml": json.dumps({"description": HOSTILE, "tags": [HOSTILE]})})
    project.run("docs", "--seed-rows", 5)
    found = browse(project, """
        await click(all("nav a")[0]);
        return {made: all("img, b").length, title: document.title,
                shown: texts(".description, dd, th, td")};""")
    assert found["made"] == 0 and "<b>x" in found["title"]
    assert found["shown"].count(HOSTILE) == 5


@pytest.mark.tools
def test_a_large_project_is_drawn_a_part_at_a_time(project):
    project.write({"models/f0/m0.sql": "SELECT 1 AS x"} | {
        f"models/f{i // 100}/m{i}.sql": f"FROM smelt.f{i // 4 // 100}.m{i // 4}"
        for i in range(1, 2000)})
    project.run("docs")
    found = browse(project, """
        const folders = all(".lineage a").length;
        type("f0.m1");
        await click(all("nav a")[0]);
        return [folders, all(".lineage a").length, texts("h1")];""")
    assert found == [20, 60, ["f0.m1"]]


@pytest.mark.tools
def test_the_list_leaves_out_what_a_folder_says(project):
    project.write({"models/a/b/c.sql": "SELECT 1", "models/top.sql": "SELECT 1"}).run("docs")
    assert browse(project, 'return texts("nav a");') == ["top", "c"]

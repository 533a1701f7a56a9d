"""`smelt deps`, against repositories in a scratch folder and a stand-in hub on loopback."""

import functools
import http.server
import json
import subprocess
import tarfile
import threading

import pytest
import yaml

from support.project import Project


def package_files(name, answer):
    return {"dbt_project.yml": f"name: {name}\n",
            "macros/answer.sql": f"{{% macro answer() %}}'{answer}'{{% endmacro %}}"}


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Hub:
    def __init__(self, folder, url):
        self.files, self.url, self.versions = Project(folder), url, {}

    def publish(self, name, version, needs=(), project_name=None, **fields):
        top = f"{name}-{version}"
        Project(self.files.root / top, package_files(project_name or name, version))
        with tarfile.open(self.files.root / f"{top}.tar.gz", "w:gz") as archive:
            archive.add(self.files.root / top, top)
        versions = self.versions.setdefault(name, {})
        versions[version] = dict(name=name, packages=list(needs), **fields,
                                 downloads={"tarball": f"{self.url}{top}.tar.gz"})
        self.files.write({f"api/v1/acme/{name}.json": json.dumps({"versions": versions})})


@pytest.fixture
def hub(tmp_path, dbt_project):
    handler = functools.partial(QuietHandler, directory=tmp_path / "hub")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        dbt_project.env |= {"DBT_PACKAGE_HUB_URL": url, "no_proxy": "127.0.0.1"}
        yield Hub(tmp_path / "hub", url)
        server.shutdown()


def require(project, *packages):
    project.write({"packages.yml": yaml.safe_dump({"packages": list(packages)})})


def answer(project, package):
    query = f"select {{{{ {package}.answer() }}}} as a"
    return project.run("query", "--format", "json", query).json()[0]["a"]


def commit(repository, files):
    repository.write(files)
    git = ["git", "-C", repository.root, "-c", "user.name=test", "-c", "user.email=test@invalid"]
    for command in (["init", "-q", "-b", "main"], ["add", "."], ["commit", "-qm", "Change"]):
        subprocess.run(git + command, check=True)
    return subprocess.check_output(git + ["rev-parse", "HEAD"], text=True).strip()


def test_newest_version_that_all_accept(dbt_project, hub):
    for version in ("1.2.0", "1.10.0", "1.11.0", "1.10.1-rc1", "2.0.0"):
        hub.publish("base", version)
    hub.publish("base", "1.10.2", require_dbt_version=[">=99.0.0"])
    hub.publish("top", "0.1.0", [{"package": "acme/base", "version": [">=1.0.0", "<1.11.0"]}])
    require(dbt_project, {"package": "acme/base", "version": [">=1.0.0", "<2.0.0"]},
            {"package": "acme/top", "version": "0.1.0"})
    assert "Installed base from acme/base at 1.10.0" in dbt_project.run("deps").stdout
    assert (answer(dbt_project, "base"), answer(dbt_project, "top")) == ("1.10.0", "0.1.0")


def test_lock_holds_until_upgrade(dbt_project, hub):
    hub.publish("base", "1.0.0")
    require(dbt_project, {"package": "acme/base", "version": ">=1.0.0"})
    dbt_project.run("deps")
    hub.publish("base", "1.1.0")
    dbt_project.run("deps")
    assert answer(dbt_project, "base") == "1.0.0"
    dbt_project.run("deps", "--upgrade")
    assert answer(dbt_project, "base") == "1.1.0"


@pytest.mark.parametrize("entry, message", [
    ({"package": "acme/base", "version": "3.0.0"}, 'no version of "acme/base"'),
    ({"package": "acme/none", "version": "1.0.0"}, "404"),
    ({"package": "acme/odd", "version": "1.0.0"}, "letters, digits and underscores"),
    ({"local": "nowhere"}, "has no dbt_project.yml"),
    ({"local": "dbt_packages/base"}, "cannot be in the folder"),
    ({"private": "acme/base"}, "a package needs one of"),
])
def test_failure_keeps_what_is_installed(dbt_project, hub, entry, message):
    hub.publish("base", "1.0.0")
    hub.publish("odd", "1.0.0", project_name="../models")
    require(dbt_project, {"package": "acme/base", "version": "1.0.0"})
    dbt_project.run("deps")
    require(dbt_project, entry)
    assert message in dbt_project.run("deps", code=2).stderr
    assert [path.name for path in (dbt_project.root / "dbt_packages").iterdir()] == ["base"]
    assert answer(dbt_project, "base") == "1.0.0"


def test_git_local_and_archive(dbt_project, hub, tmp_path):
    hub.publish("packed", "0.1.0")
    repository = Project(tmp_path / "token-1234")
    first = commit(repository, {f"kit/{path}": text
                                for path, text in package_files("kit", "first").items()})
    near = Project(tmp_path / "near", package_files("near", "here"))
    require(near, {"tarball": f"{hub.url}packed-0.1.0.tar.gz", "name": "packed"})
    dbt_project.env["DBT_ENV_SECRET_PART"] = "token-1234"
    require(dbt_project, {"local": "../near"},
            {"git": f"file://{tmp_path}/{{{{ env_var('DBT_ENV_SECRET_PART') }}}}",
             "revision": "main", "subdirectory": "kit"})
    assert "token-1234" not in dbt_project.run("deps").output
    assert first in dbt_project.read("package-lock.yml")
    commit(repository, {"kit/macros/answer.sql": "{% macro answer() %}'second'{% endmacro %}"})
    dbt_project.run("deps")
    assert [answer(dbt_project, name) for name in ("kit", "near", "packed")] == [
        "first", "here", "0.1.0"]
    require(dbt_project, {"local": "../near"})
    dbt_project.run("deps")
    assert not (dbt_project.root / "dbt_packages/kit").exists()
    assert (near.root / "dbt_project.yml").exists()

"""The language server in a real editor, and the packaging of the VS Code extension."""

import json
import subprocess
import zipfile

import pytest
from support.project import ROOT, environment

pytestmark = pytest.mark.tools


def test_neovim_pins_a_seed(project, tmp_path):
    project.write({"seeds/users.csv": "id,name\n1,Ann\n2,Bo\n"})
    home = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "CACHE", "DATA", "STATE")}
    done = subprocess.run(
        ["nvim", "--headless", "-n", "-u", ROOT / "editors/neovim/smelt.lua", "seeds/users.csv",
         "-S", ROOT / "tests/neovim_pins_a_seed.lua"],
        cwd=project.root, env=environment(home), stdin=subprocess.DEVNULL, capture_output=True,
        text=True, timeout=180)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [
        "Seed schema is inferred and may drift if the CSV changes — pin it",
        "Pin schema to sidecar YAML"]
    assert "name: id\n    type: INTEGER" in project.read("seeds/users.yml")
    project.run("validate", "--warn-error")


def test_the_extension_packages(tmp_path):
    folder, package = ROOT / "editors/vscode", tmp_path / "smelt.vsix"
    subprocess.run(["node", "--check", "extension.js"], cwd=folder, check=True)
    subprocess.run(["npm", "run", "package", "--", "--out", package], cwd=folder, check=True)
    with zipfile.ZipFile(package) as archive:
        manifest = json.loads(archive.read("extension/package.json"))
        assert f"extension/{manifest['main']}" in archive.namelist()
        assert "extension/node_modules/vscode-languageclient/node.js" in archive.namelist()

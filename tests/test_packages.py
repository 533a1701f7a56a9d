"""An installed or unpacked smelt stands on its own."""

import os
import subprocess

import pytest

from support.project import BUILD, ROOT


def run(*argv, **options):
    return subprocess.run(argv, check=True, capture_output=True, text=True, **options)


def check_installation(prefix, scratch):
    smelt = prefix / "bin/smelt"
    run(smelt, "init", scratch / "shop")
    alone = os.environ | {"LD_DEBUG": "libs", "LD_LIBRARY_PATH": ""}
    built = run(smelt, "build", cwd=scratch / "shop", env=alone)
    loaded = [line.split()[-1] for line in built.stderr.splitlines() if "calling init" in line]
    assert "succeeded" in built.stdout
    assert any("libduckdb" in path for path in loaded)
    assert not any(path.startswith(str(ROOT)) for path in loaded)
    assert list(prefix.glob("share/man/man1/smelt.1*"))
    assert (prefix / "share/doc/smelt/licenses/duckdb").exists()
    completion = prefix / "share/bash-completion/completions/smelt"
    script = f"source '{completion}'; COMP_WORDS=(smelt run --dr) COMP_CWORD=2; _smelt"
    assert run("bash", "-c", script + "; echo $COMPREPLY").stdout == "--dry-run\n"


def test_an_installation_can_be_moved(tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "here")
    check_installation((tmp_path / "here").rename(tmp_path / "there"), tmp_path)


@pytest.mark.tools
def test_packages(tmp_path):
    run(ROOT / "scripts/package")
    packages = ROOT / "build/packages"
    run("dpkg-deb", "--extract", *packages.glob("*.deb"), tmp_path / "deb")
    check_installation(tmp_path / "deb/usr", tmp_path / "deb")
    run("tar", "-C", tmp_path, "-xf", *packages.glob("*.tar.gz"))
    check_installation(*tmp_path.glob("smelt-*"), tmp_path)

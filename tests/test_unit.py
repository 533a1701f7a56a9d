"""Runs the C test programs in unit/."""

import subprocess

import pytest

from support.project import BUILD, ROOT, environment


@pytest.mark.parametrize("name", sorted(path.stem for path in (ROOT / "tests/unit").glob("*.c")))
def test_program(name, tmp_path):
    done = subprocess.run([BUILD / "tests/unit" / name], cwd=tmp_path, env=environment(),
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=900)
    output = done.stdout.decode(errors="replace")
    assert done.returncode == 0 and "\nok 1 " in output, output

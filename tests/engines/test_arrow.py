"""The Arrow codec of the Spark module, against pyarrow."""

import subprocess
from pathlib import Path

import pytest

from engines.on_spark import PYTHON
from support.project import BUILD, environment


@pytest.mark.engines
@pytest.mark.parametrize("check",
                         ["values_come_back", "other_layouts_are_refused", "damage_is_survived"])
def test_codec(check, tmp_path):
    script = Path(__file__).with_name("arrow_check.py")
    subprocess.run([PYTHON, script, BUILD / "tests/engines/arrow_relay", tmp_path, check],
                   env=environment(), check=True)

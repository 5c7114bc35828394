import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import models

BIN_A_COLUMN = """
import numpy as np
from models.trees import bin
assert bin.bin_features(np.array([[5.0], [3.0]]), np.ones(2)).by_row.tolist() == [[2], [1]]
print("cached" if bin._encode.stats.cache_hits else "compiled")
"""


@pytest.fixture
def installed(tmp_path):
    shutil.copytree(Path(models.__file__).parent, tmp_path / "models", ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path


def run(folder):
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment["XDG_CACHE_HOME"] = str(folder / "user-cache")
    return subprocess.check_output([sys.executable, "-c", BIN_A_COLUMN], cwd=folder, env=environment, text=True).strip()


def test_compiled_code_is_kept_until_any_stage_changes(installed):
    assert [run(installed), run(installed)] == ["compiled", "cached"]
    with (installed / "models/trees/split.py").open("a") as source:
        source.write("# changed\n")
    assert run(installed) == "compiled"


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache with XDG_CACHE_HOME")
def test_an_unwritable_install_uses_the_users_cache_or_none(installed):
    # A file in a folder's place blocks writing even for root.
    (installed / "models/trees/__pycache__").touch()
    assert [run(installed), run(installed)] == ["compiled", "cached"]
    shutil.rmtree(installed / "user-cache")
    (installed / "user-cache").touch()
    assert run(installed) == "compiled"

"""Runs the manual's examples."""

import re
import runpy

import pytest
from common import ROOT


@pytest.fixture(autouse=True)
def folder_like_a_checkout(tmp_path, monkeypatch):
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    monkeypatch.chdir(tmp_path)


def test_the_examples_run_in_turn(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    exec("\n".join(examples), {})
    assert (tmp_path / "iris_c/iris.c").exists()


def test_the_example_of_the_first_release_still_runs(capsys):
    runpy.run_path("tests/python/released_example.py")
    assert float(capsys.readouterr().out.split()[0]) > 0.9

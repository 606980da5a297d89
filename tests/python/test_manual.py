"""Runs the manual's examples."""

import runpy

import pytest
from common import ROOT


@pytest.fixture(autouse=True)
def folder_like_a_checkout(tmp_path, monkeypatch):
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    monkeypatch.chdir(tmp_path)


def test_the_example_of_the_first_release_still_runs(capsys):
    runpy.run_path("tests/python/released_example.py")
    assert float(capsys.readouterr().out.split()[0]) > 0.9

import json
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def data():
    return ROOT / "tests/data"


@pytest.fixture(scope="session")
def dendra():
    """Runs the program and checks its exit status; other keywords go to subprocess.run."""

    def run(*args, status=0, **keywords):
        command = [ROOT / "build/dendra", *map(str, args)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=240, **keywords)
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def trained(dendra, data, tmp_path_factory):
    """The model of a table in tests/data, trained once a session for each set of options."""
    folder = tmp_path_factory.mktemp("models")

    def train(table, *options):
        model = folder / ("_".join(map(str, (table, *options))) + ".json")
        if not model.exists():
            dendra("train", data / f"{table}_train.csv", "-o", model, *options)
        return model

    return train


@pytest.fixture
def train(dendra, tmp_path):
    """Trains briefly on some text; the result also has the model's path and its info, if any."""

    def run(text, *options, status=0):
        path = tmp_path / "model.json"
        quick = ("--epochs", 3, "--pairs", 64, "--threads", 1)
        result = dendra("train", "-", "-o", path, *quick, *options, input=text, status=status)
        result.model = path
        result.info = None if status else json.loads(dendra("info", path, "--json").stdout)
        return result

    return run

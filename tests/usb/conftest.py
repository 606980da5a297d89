import pytest
from virtual import DENDRA, ROOT, SMALL_MODEL, Job, run


@pytest.fixture(scope="session")
def letter(tmp_path_factory):
    """A Letter model, trained once a session for each set of options."""
    folder = tmp_path_factory.mktemp("models")

    def train(options):
        model = folder / "_".join(map(str, options))
        if not model.exists():
            table = ROOT / "tests/data/letter_train.csv"
            run(DENDRA, "train", table, "-o", model, *options, check=True)
        return model

    return train


@pytest.fixture
def job(letter, tmp_path):
    return lambda rows, *flags, model=SMALL_MODEL: Job(tmp_path, letter(model), rows, *flags)

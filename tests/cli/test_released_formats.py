"""Model files of each released format, which must keep their answers. Never regenerate them."""

import pytest


@pytest.mark.parametrize("model", ["vote", "tree"])
def test_format_1_gives_its_recorded_scores(dendra, data, model):
    folder = data / "format1"
    result = dendra("predict", folder / f"{model}.json", folder / "rows.csv", "--scores")
    assert result.stdout == (folder / f"{model}.csv").read_text()

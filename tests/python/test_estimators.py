"""What the three estimators share, and the regressor's and the detector's own parts."""

import numpy as np
import pandas as pd
import pytest
from common import FRAME, LABELS, QUICK, predicted
from dendra import DendraClassifier, DendraDetector
from sklearn.metrics import roc_auc_score

RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=(1200, 4))


def test_the_detector_finds_rows_that_break_a_pattern_and_its_file_agrees(tmp_path):
    normal = pd.DataFrame({"a": NOISE[:, 0], "b": NOISE[:, 0] + NOISE[:, 1] / 10})
    detector = DendraDetector(n_jobs=1).fit(normal[:800])
    rows = pd.concat([normal[800:], normal[800:].assign(b=-normal["b"])])
    assert roc_auc_score([1] * 400 + [0] * 400, detector.score_samples(rows)) > 0.85
    assert np.mean(detector.predict(normal[800:]) == -1) < 0.03
    detector.save(tmp_path / "model.json")
    is_outlier = predicted(tmp_path / "model.json", rows)["class"].isna()
    assert (is_outlier == (detector.decision_function(rows) < 0)).all()
    assert (DendraDetector.load(tmp_path / "model.json").predict(rows) == 1 - 2 * is_outlier).all()


def test_rows_that_weigh_nothing_are_not_learnt():
    weights = (LABELS != "versicolor").astype(float)
    table = FRAME.assign(note=np.where(weights, "kept", "dropped"))
    classifier = DendraClassifier(**QUICK).fit(table, LABELS, weights)
    assert classifier.classes_.tolist() == ["setosa", "virginica"]
    assert classifier.rejected(table[weights == 0]).all()


@pytest.mark.parametrize("wrong", [{"as_": "vhdl"}, {"input": "floats"}, {"lanes": -1}])
def test_a_wrong_option_of_export_is_named_and_writes_nothing(tmp_path, wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        DendraClassifier(**QUICK).fit(FRAME, LABELS).export(tmp_path / "core", **wrong)
    assert not (tmp_path / "core").exists()

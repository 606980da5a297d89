"""What the three estimators share, and the regressor's and the detector's own parts."""

import pickle

import numpy as np
import pandas as pd
import pytest
from common import FRAME, LABELS, QUICK, QUICK_OPTIONS, predicted, program
from dendra import DendraClassifier, DendraDetector, DendraRegressor
from sklearn.ensemble import AdaBoostClassifier
from sklearn.feature_selection import SelectFromModel
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.utils.estimator_checks import check_estimator

RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=(1200, 4))


@pytest.mark.parametrize("estimator", [DendraClassifier, DendraRegressor, DendraDetector])
def test_every_check_of_scikit_learn_passes(estimator):
    results = check_estimator(estimator(**QUICK | {"epochs": 100}), on_fail=None)
    assert not [(r["check_name"], r["exception"]) for r in results if r["status"] != "passed"]


def test_the_regressor_is_the_programs(tmp_path):
    table = FRAME.assign(species=LABELS)
    rows, widths = table.drop(columns="petal_width"), table["petal_width"]
    regressor = DendraRegressor(**QUICK).fit(rows, widths)
    assert regressor.score(rows, widths) > 0.8
    model = tmp_path / "model.json"
    text = table.to_csv(index=False)
    program("train", "-", "-o", model, "--target", "petal_width", *QUICK_OPTIONS, text=text)
    rows.loc[0, "sepal_width"] = 1000
    expected = predicted(model, rows)
    for other in (regressor, DendraRegressor.load(model), pickle.loads(pickle.dumps(regressor))):
        np.testing.assert_allclose(other.predict(rows), expected["estimate"], atol=1e-3)
        assert (other.rejected(rows) == expected["value"].isna()).all()
    assert regressor.rejected(rows)[0]
    with pytest.raises(ValueError, match="DendraRegressor"):
        DendraClassifier.load(model)


def test_the_detector_finds_rows_that_break_a_pattern_and_its_file_agrees(tmp_path):
    normal = pd.DataFrame({"a": NOISE[:, 0], "b": NOISE[:, 0] + NOISE[:, 1] / 10})
    detector = DendraDetector(n_jobs=1).fit(normal[:800])
    rows = pd.concat([normal[800:], normal[800:].assign(b=-normal["b"])])
    assert roc_auc_score([1] * 400 + [0] * 400, detector.score_samples(rows)) > 0.85
    assert np.mean(detector.predict(normal[800:]) == -1) < 0.05
    detector.save(tmp_path / "model.json")
    is_outlier = predicted(tmp_path / "model.json", rows)["class"].isna()
    assert (is_outlier == (detector.decision_function(rows) < 0)).all()
    assert (DendraDetector.load(tmp_path / "model.json").predict(rows) == 1 - 2 * is_outlier).all()


@pytest.mark.parametrize("weighted", ["balanced", "by class", "by row"])
def test_weights_make_a_rare_class_count(weighted):
    is_rare = np.arange(len(NOISE)) % 20 == 0
    rows = NOISE[:, :2] + 1.5 * is_rare[:, None] * [1, 0]
    class_weight = {"balanced": "balanced", "by class": {False: 1, True: 19}}.get(weighted)
    weights = 1 + 18.0 * is_rare if weighted == "by row" else None
    classifier = DendraClassifier(class_weight=class_weight, **QUICK).fit(rows, is_rare, weights)
    assert balanced_accuracy_score(is_rare, classifier.predict(rows)) > 0.72  # unweighted, 0.57


def test_rows_that_weigh_nothing_are_not_learnt():
    weights = (LABELS != "versicolor").astype(float)
    table = FRAME.assign(note=np.where(weights, "kept", "dropped"))
    classifier = DendraClassifier(**QUICK).fit(table, LABELS, weights)
    assert classifier.classes_.tolist() == ["setosa", "virginica"]
    assert classifier.rejected(table[weights == 0]).all()


def test_importances_and_weights_serve_scikit_learns_own_tools():
    labels = NOISE[:, 1] * NOISE[:, 3] > 0
    selector = SelectFromModel(DendraClassifier(**QUICK)).fit(NOISE, labels)
    assert selector.get_support().tolist() == [False, True, False, True]
    assert selector.estimator_.feature_importances_.sum() == pytest.approx(1, abs=0.01)
    boosted = AdaBoostClassifier(DendraClassifier(**QUICK), n_estimators=2, random_state=0)
    assert boosted.fit(FRAME, LABELS).score(FRAME, LABELS) > 0.9


@pytest.mark.parametrize(
    ("parameters", "keywords", "options"),
    [
        (QUICK, {"input": "codes", "lanes": 2}, ["--input", "codes", "--lanes", 2]),
        (QUICK, {"bus": "axi-lite"}, ["--bus", "axi-lite"]),
        (QUICK, {"as_": "c", "name": "iris"}, ["--as", "c", "--name", "iris"]),
        ({"luts": 40}, {"as_": "logic", "bits": 12}, ["--as", "logic", "--bits", 12]),
    ],
)
def test_export_writes_the_programs_files(tmp_path, parameters, keywords, options):
    classifier = DendraClassifier(**parameters).fit(FRAME, LABELS)
    classifier.export(tmp_path / "python", **keywords)
    classifier.save(tmp_path / "model.json")
    program("export", tmp_path / "model.json", "-o", tmp_path / "program", *options)
    ours, theirs = (
        {file.name: file.read_bytes() for file in (tmp_path / folder).iterdir()}
        for folder in ("python", "program")
    )
    assert "names.json" in ours
    assert ours == theirs


@pytest.mark.parametrize("wrong", [{"as_": "vhdl"}, {"input": "floats"}, {"lanes": -1}])
def test_a_wrong_option_of_export_is_named_and_writes_nothing(tmp_path, wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        DendraClassifier(**QUICK).fit(FRAME, LABELS).export(tmp_path / "core", **wrong)
    assert not (tmp_path / "core").exists()

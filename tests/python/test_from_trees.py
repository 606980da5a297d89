"""from_trees, against the libraries whose models it imports."""

import json

import numpy as np
import pandas as pd
import pytest
import xgboost
from common import predicted, program
from dendra import DendraClassifier, DendraRegressor, from_trees
from lightgbm import LGBMClassifier, LGBMRegressor
from scipy import sparse
from sklearn import ensemble, tree
from xgboost import XGBClassifier, XGBRegressor

FEW = {"n_estimators": 12, "random_state": 0}
XGB = FEW | {"n_jobs": 1, "max_depth": 4}
LGBM = FEW | {"n_jobs": 1, "num_leaves": 12, "verbose": -1}


def table(rows, seed, gaps=True):
    """Rows, and a number that depends on their values and on their gaps."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 4))
    X[:, 3] = random.integers(6, size=rows)
    y = X[:, 0] * X[:, 1] + np.sin(3 * X[:, 2]) + X[:, 3] / 3 + random.normal(0, 0.3, rows)
    if gaps:
        X[:, :2][random.random((rows, 2)) < 0.1] = np.nan
    return X, y + np.isnan(X[:, 0])


X, Y = table(600, seed=0)
LATER = table(1000, seed=1)[0]
WHOLE = table(600, seed=0, gaps=False)[0]
CLASSES = {2: (Y > 1).astype(int), 3: np.digitize(Y, [0.3, 1.5])}


def assert_alike(imported, original, rows):
    ours, theirs = imported.predict_proba(rows), original.predict_proba(rows)
    np.testing.assert_allclose(ours, theirs, atol=0.01)
    is_clear = np.diff(np.sort(theirs))[:, -1] > 0.005
    assert (imported.predict(rows) == original.predict(rows))[is_clear].all()


def info(imported, folder):
    imported.save(folder / "model.json")
    return json.loads((folder / "model.json").read_text())


@pytest.mark.parametrize("classes", CLASSES)
@pytest.mark.parametrize(
    "original",
    [
        XGBClassifier(**XGB),
        XGBClassifier(**XGB, booster="dart", rate_drop=0.3),
        xgboost.XGBRFClassifier(**XGB),
        LGBMClassifier(**LGBM),
        LGBMClassifier(**LGBM, sigmoid=2.0),
        LGBMClassifier(**LGBM, boosting_type="rf", subsample=0.5, subsample_freq=1),
        ensemble.RandomForestClassifier(**FEW),
        ensemble.RandomForestClassifier(n_estimators=5, max_depth=5, random_state=0),
        ensemble.ExtraTreesClassifier(**FEW),
        ensemble.HistGradientBoostingClassifier(max_iter=12),
    ],
    ids=lambda original: type(original).__name__,
)
def test_a_classifier_keeps_its_answers_and_its_gaps_their_sides(original, classes):
    imported = from_trees(original.fit(X, CLASSES[classes]))
    assert_alike(imported, original, LATER)
    assert not imported.rejected(np.vstack([LATER, LATER * 1e9, LATER * np.nan])).any()


@pytest.mark.parametrize(("classes", "loss"), [(3, "log_loss"), (2, "exponential")])
def test_scikit_learns_plain_boosting_keeps_its_answers(classes, loss):
    original = ensemble.GradientBoostingClassifier(**FEW, loss=loss).fit(WHOLE, CLASSES[classes])
    assert_alike(from_trees(original), original, np.nan_to_num(LATER))


@pytest.mark.parametrize(
    "original",
    [
        XGBRegressor(**XGB),
        LGBMRegressor(**LGBM, objective="l1"),
        ensemble.RandomForestRegressor(**FEW),
        ensemble.HistGradientBoostingRegressor(max_iter=12),
    ],
    ids=lambda original: type(original).__name__,
)
def test_a_regressor_keeps_its_estimates(original):
    imported = from_trees(original.fit(X, 500 + 40 * Y), X)
    assert isinstance(imported, DendraRegressor)
    assert imported.agreement_ > 0.999
    np.testing.assert_allclose(imported.predict(LATER), original.predict(LATER), atol=0.5)


@pytest.mark.parametrize(
    "original", [XGBRegressor(**XGB), LGBMRegressor(**LGBM), ensemble.RandomForestRegressor(**FEW)]
)
def test_a_row_that_the_guard_rejects_keeps_the_librarys_answer(original):
    imported = from_trees(original.fit(WHOLE, Y), WHOLE)
    odd = np.vstack([LATER[np.isnan(LATER).any(axis=1)], WHOLE + 99, WHOLE - 99])
    assert imported.rejected(odd).all()
    np.testing.assert_allclose(imported.predict(odd), original.predict(odd), atol=0.02)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "original",
    [
        XGBRegressor(n_estimators=1, learning_rate=1, reg_lambda=0, n_jobs=1),
        LGBMRegressor(**LGBM | {"n_estimators": 1, "learning_rate": 1}),
        ensemble.RandomForestRegressor(1, bootstrap=False),
        ensemble.HistGradientBoostingRegressor(max_iter=1, learning_rate=1),
    ],
    ids=lambda original: type(original).__name__,
)
def test_values_on_and_beside_each_threshold_go_the_librarys_way(tmp_path, original, dtype):
    steps = np.arange(200) % 5
    imported = from_trees(original.fit((steps / 10 - 0.17)[:, None], steps))
    cuts = np.array(info(imported, tmp_path)["features"][0]["cuts"], dtype)
    rows = np.concatenate([cuts, np.nextafter(cuts, -9), np.nextafter(cuts, 9)])[:, None]
    assert len(set(original.predict(rows).round())) == 5
    np.testing.assert_allclose(imported.predict(rows), original.predict(rows), atol=0.1)


def test_a_forest_of_pure_leaves_is_exact_and_smaller_than_its_leaves(tmp_path):
    original = ensemble.RandomForestClassifier(20, random_state=0).fit(X, CLASSES[3])
    imported = from_trees(original)
    np.testing.assert_allclose(
        imported.predict_proba(LATER), original.predict_proba(LATER), atol=1e-9
    )
    assert (imported.predict(LATER) == original.predict(LATER)).all()
    model = info(imported, tmp_path)
    assert len(model["features"]) > 2 * X.shape[1]  # past 8 bits of thresholds, on both sides
    votes = sum(len(neuron["dendrites"]) for neuron in model["neurons"])
    assert votes <= sum(member.get_n_leaves() for member in original)


def test_a_few_huge_leaves_do_not_blunt_the_rest():
    y = np.where(np.arange(len(Y)) < 3, 3000, Y)
    original = XGBRegressor(**XGB).fit(WHOLE, y, sample_weight=np.where(y == 3000, 0.001, 1))
    np.testing.assert_allclose(
        from_trees(original).predict(WHOLE), original.predict(WHOLE), atol=0.05
    )


def test_only_the_trees_up_to_the_best_iteration_count():
    original = XGBClassifier(n_estimators=40, learning_rate=1, early_stopping_rounds=5, n_jobs=1)
    original.fit(X[:300], CLASSES[2][:300], eval_set=[(X[300:], CLASSES[2][300:])], verbose=False)
    assert original.best_iteration + 1 < original.get_booster().num_boosted_rounds()
    assert_alike(from_trees(original), original, LATER)


@pytest.mark.parametrize("classes", CLASSES)
def test_a_bare_booster_gives_numbered_classes(classes):
    for original in (XGBClassifier(**XGB), LGBMClassifier(**LGBM)):
        original.fit(X, CLASSES[classes])
        imported = from_trees(getattr(original, "booster_", None) or original.get_booster(), X)
        assert imported.classes_.tolist() == list(range(classes))
        assert imported.agreement_ >= 0.995


def test_with_its_rows_a_model_gets_names_a_guard_and_a_file(tmp_path, caplog):
    frame = pd.DataFrame(X, columns=["a", "b", "long name", "d"])
    original = LGBMClassifier(**LGBM, importance_type="gain")
    imported = from_trees(original.fit(frame, np.take(["x", "y", "z"], CLASSES[3])), frame)
    assert f"{imported.agreement_:.2%}" in caplog.text
    assert imported.agreement_ == np.mean(imported.predict(frame) == original.predict(frame))
    assert imported.rejected(frame).mean() <= 0.005
    assert imported.rejected(frame.assign(d=60)).all()
    assert imported.rejected(frame.assign(d=np.nan)).all()
    gains = original.feature_importances_
    np.testing.assert_allclose(imported.feature_importances_, gains / gains.sum(), atol=1e-4)

    imported.save(tmp_path / "model.json")
    assert (predicted(tmp_path / "model.json", frame)["nearest"] == imported.predict(frame)).all()
    assert "imported" in program("info", tmp_path / "model.json")
    assert (from_trees(original).predict(frame) == imported.predict(frame)).all()
    with pytest.raises(ValueError, match="columns"):
        from_trees(original, frame.iloc[:, ::-1])


@pytest.mark.parametrize("rows", [None, X])
def test_every_device_gives_the_same_bits(tmp_path, rows):
    from_trees(XGBClassifier(**XGB).fit(X, CLASSES[3]), rows).save(tmp_path / "model.json")
    ref, *others = (
        DendraClassifier.load(tmp_path / "model.json", device=d) for d in ("ref", "cpu", "sim")
    )
    later = np.vstack([LATER[:100], LATER[:20] * 50])
    for other in others:
        assert (other.decision_function(later) == ref.decision_function(later)).all()
        assert (other.rejected(later) == ref.rejected(later)).all()


def test_a_column_with_one_threshold_exports_with_room_on_both_sides(tmp_path):
    original = ensemble.RandomForestClassifier(1, bootstrap=False).fit([[0.2], [0.6]], [0, 1])
    from_trees(original).export(tmp_path / "c", "c")
    (entry,) = json.loads((tmp_path / "c/names.json").read_text())["row"]
    sent = (np.array([0.2, 0.6]) - entry.get("offset", 0)) * entry["scale"]
    assert 1000 < abs(sent).max() < 2**15


def test_sparse_rows_are_refused_where_the_library_reads_them_otherwise():
    rows = sparse.csr_matrix(np.maximum(WHOLE, 0))
    assert from_trees(LGBMRegressor(**LGBM).fit(rows, Y), rows).agreement_ > 0.999
    with pytest.raises(ValueError, match="sparse"):
        from_trees(XGBRegressor(**XGB).fit(rows, Y)).predict(rows)


WORDS = pd.DataFrame({"size": pd.Categorical(CLASSES[3])})


@pytest.mark.parametrize(
    ("original", "rows", "targets", "cause"),
    [
        (XGBClassifier(**XGB, enable_categorical=True), WORDS, CLASSES[2], "'size' by category"),
        (LGBMClassifier(**LGBM), WORDS, CLASSES[2], "categorical"),
        (XGBClassifier(**XGB, missing=-999), X, CLASSES[2], "-999"),
        (XGBClassifier(n_estimators=2, booster="gblinear"), X, CLASSES[2], "gblinear"),
        (XGBClassifier(**XGB, objective="binary:hinge"), X, CLASSES[2], "hinge"),
        (XGBRegressor(**XGB, objective="count:poisson"), X, CLASSES[3], "exponential"),
        (XGBRegressor(**XGB), X, WHOLE[:, :2], "several targets"),
        (LGBMRegressor(**LGBM, linear_tree=True), X, Y, "linear_tree"),
        (LGBMRegressor(**LGBM, objective="cross_entropy"), X, CLASSES[2], "sigmoid"),
        (LGBMRegressor(**LGBM, zero_as_missing=True), X, Y, "zero_as_missing"),
        (LGBMClassifier(**LGBM, objective="multiclassova"), X, CLASSES[3], "ova"),
        (
            ensemble.HistGradientBoostingRegressor("poisson", max_iter=2),
            X,
            CLASSES[3],
            "exponential",
        ),
        (ensemble.IsolationForest(**FEW), WHOLE, None, "isolation"),
        (ensemble.AdaBoostClassifier(**FEW), WHOLE, CLASSES[2], "AdaBoostClassifier"),
        (tree.DecisionTreeClassifier(), WHOLE, CLASSES[2], "DecisionTreeClassifier"),
    ],
)
def test_what_cannot_be_imported_is_refused_by_name(original, rows, targets, cause):
    original.fit(rows, targets)
    with pytest.raises(ValueError, match=cause):
        from_trees(original)

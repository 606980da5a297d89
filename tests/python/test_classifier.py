"""DendraClassifier, against scikit-learn's rules and against the program."""

import io
import json
import os
import pickle
import signal
import subprocess
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

os.environ["SCIPY_ARRAY_API"] = "1"  # or scikit-learn skips one of its checks

import numpy as np
import pandas as pd
import pytest
from dendra import DendraClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
QUICK = {"pairs": 64, "epochs": 20, "n_jobs": 1}
IRIS = pd.read_csv(DATA / "iris_train.csv")
FRAME, LABELS = IRIS.drop(columns="class"), IRIS["class"]
ROWS = np.ascontiguousarray(FRAME)


def program(*args, text=None):
    command = [ROOT / "build/dendra", *map(str, args)]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def predicted(model, table, *options):
    return pd.read_csv(io.StringIO(program("predict", model, "-", *options, text=table.to_csv())))


@pytest.fixture(scope="module")
def fitted():
    return DendraClassifier(**QUICK).fit(ROWS, LABELS)


def test_every_check_of_scikit_learn_passes():
    results = check_estimator(DendraClassifier(**QUICK))
    assert {result["status"] for result in results} == {"passed"}


def test_a_grid_search_runs_in_two_processes():
    search = GridSearchCV(DendraClassifier(**QUICK), {"pairs": [32, 64]}, cv=2, n_jobs=2)
    assert search.fit(FRAME, LABELS).best_score_ > 0.8


def test_python_and_the_program_train_the_same_model(tmp_path):
    model = tmp_path / "model.json"
    program("train", DATA / "iris_train.csv", "-o", model, "--pairs", 64, "--epochs", 20)
    expected = predicted(model, FRAME, "--scores")
    for classifier in (DendraClassifier(**QUICK).fit(FRAME, LABELS), DendraClassifier.load(model)):
        assert (classifier.decision_function(FRAME) == expected.iloc[:, 3:]).all(axis=None)
        assert (classifier.predict(FRAME) == expected["nearest"]).all()
        assert (classifier.score_samples(FRAME) == expected["score"]).all()


def test_a_frame_with_words_gives_the_model_of_its_csv(tmp_path):
    words = {"setosa": "zinc", "versicolor": "iron", "virginica": "tin"}
    table = FRAME.assign(metal=LABELS.map(words).mask(FRAME.index % 9 == 0, "gold"))
    table.loc[[1, 2], "metal"] = ["", None]
    DendraClassifier(**QUICK).fit(table, LABELS).save(tmp_path / "frame.json")
    text = table.assign(label=LABELS).to_csv(index=False)
    program("train", "-", "-o", tmp_path / "csv.json", "--pairs", 64, "--epochs", 20, text=text)
    from_frame, from_csv = (json.loads(file.read_text()) for file in tmp_path.iterdir())
    assert from_frame | {"label": ""} == from_csv | {"label": ""}


@pytest.mark.parametrize("dtype", ["float32", "int64", "bool", "Float64", "object"])
def test_a_frame_of_any_type_gives_the_answers_of_its_numbers(fitted, dtype):
    classifier = DendraClassifier(**QUICK).fit(FRAME, LABELS)
    for table in (FRAME.astype(dtype), FRAME.astype({"petal_width": dtype})):
        assert (
            classifier.score_samples(table) == fitted.score_samples(table.to_numpy(float))
        ).all()


def test_a_frame_must_have_rows_and_the_columns_of_fit():
    classifier = DendraClassifier(**QUICK).fit(FRAME, LABELS)
    with pytest.raises(ValueError, match="same order"):
        classifier.predict(FRAME.iloc[:, ::-1])
    with pytest.raises(ValueError, match="0 sample"):
        classifier.predict(FRAME[:0])


def test_the_program_reads_a_model_with_words_and_gaps(tmp_path):
    table = FRAME.assign(kind=LABELS.str[:2].mask(FRAME.index % 9 == 0))
    classifier = DendraClassifier(**QUICK).fit(table, LABELS)
    classifier.save(tmp_path / "model.json")
    table.loc[1, "kind"] = "new"
    table.loc[2, "petal_width"] = 1e6
    expected = predicted(tmp_path / "model.json", table, "--fuzzy")
    assert list(classifier.rejected(table)[:3]) == [False, True, True]
    assert (classifier.rejected(table) == expected["class"].isna()).all()
    np.testing.assert_allclose(classifier.memberships(table), expected.iloc[:, 3:], atol=1e-5)
    assert "petal_width" in classifier.explain(table)[2]


def test_the_program_reads_a_boolean_feature_that_is_named_class(tmp_path):
    table = FRAME.assign(**{"class": FRAME["petal_width"] > 1})
    classifier = DendraClassifier(**QUICK).fit(table, LABELS)
    classifier.save(tmp_path / "model.json")
    expected = predicted(tmp_path / "model.json", table)
    assert (classifier.score_samples(table) == expected["score"]).all()


def test_a_stray_word_among_numbers_is_refused():
    table = FRAME.astype(str)
    table.iloc[3, 0] = "tall"
    with pytest.raises(ValueError, match="tall"):
        DendraClassifier(**QUICK).fit(table, LABELS)


@pytest.mark.parametrize("classes", [[2, 10, 11], [1.0, 2.0, 3.0], ["a", "b", "é"], [0, 1, 1]])
def test_a_saved_or_pickled_model_gives_the_same_labels(tmp_path, classes):
    classifier = DendraClassifier(**QUICK).fit(ROWS, np.take(classes, LABELS.factorize()[0]))
    expected = classifier.predict(ROWS).tolist()
    classifier.save(tmp_path / "model.json")
    assert DendraClassifier.load(tmp_path / "model.json").predict(ROWS).tolist() == expected
    assert pickle.loads(pickle.dumps(classifier)).predict(ROWS).tolist() == expected


@pytest.mark.parametrize("device", ["ref", "sim"])
def test_every_device_gives_the_same_scores(fitted, device):
    other = pickle.loads(pickle.dumps(fitted)).set_params(device=device)
    assert (other.decision_function(ROWS) == fitted.decision_function(ROWS)).all()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("view", [np.asarray, np.asfortranarray, lambda rows: rows[::-2]])
def test_an_array_is_read_where_it_lies(fitted, dtype, view):
    rows = view(np.tile(ROWS, (400, 1)).astype(dtype))
    expected = fitted.score_samples(rows.tolist())
    assert (fitted.score_samples(rows) == expected).all()
    tracemalloc.start()
    fitted.rejected(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows.nbytes


def test_threads_may_share_a_classifier(fitted):
    batches = [np.tile(ROWS[first:], (200, 1)) for first in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(fitted.score_samples, batches))
    for batch, scores in zip(batches, together, strict=True):
        assert (scores == fitted.score_samples(batch)).all()


def test_ctrl_c_stops_training_from_a_thread_that_needs_the_gil():
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        DendraClassifier(epochs=1_000_000, n_jobs=1).fit(ROWS, LABELS)


@pytest.mark.parametrize(
    "wrong", [{"method": "magic"}, {"pairs": -1}, {"reject": 2}, {"board": "paper"}]
)
def test_a_wrong_parameter_is_a_value_error(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        DendraClassifier(**wrong).fit(ROWS, LABELS)


def test_a_missing_file_is_an_os_error(tmp_path):
    with pytest.raises(OSError, match="absent"):
        DendraClassifier.load(tmp_path / "absent.json")

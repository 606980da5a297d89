"""DendraClassifier, against scikit-learn's rules and against the program."""

import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from common import DATA, FRAME, LABELS, QUICK, QUICK_OPTIONS, ROWS, predicted, program
from dendra import DendraClassifier
from scipy.special import softmax
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV


@pytest.fixture(scope="module")
def fitted():
    return DendraClassifier(**QUICK).fit(ROWS, LABELS)


def test_a_grid_search_runs_in_two_processes():
    search = GridSearchCV(DendraClassifier(**QUICK), {"pairs": [32, 64]}, cv=2, n_jobs=2)
    assert search.fit(FRAME, LABELS).best_score_ > 0.8


def test_python_and_the_program_train_the_same_model(tmp_path):
    model = tmp_path / "model.json"
    program("train", DATA / "iris_train.csv", "-o", model, *QUICK_OPTIONS)
    expected = predicted(model, FRAME, "--scores")
    for classifier in (DendraClassifier(**QUICK).fit(FRAME, LABELS), DendraClassifier.load(model)):
        assert (classifier.decision_function(FRAME) == expected.iloc[:, 3:]).all(axis=None)
        assert (classifier.predict(FRAME) == expected["nearest"]).all()
        assert (classifier.score_samples(FRAME) == expected["score"]).all()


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


def test_an_ordinary_fit_logs_its_held_out_score_and_warns_of_nothing(caplog):
    caplog.set_level("INFO", "dendra")
    DendraClassifier(**QUICK).fit(ROWS, LABELS)
    assert [(note.levelname, note.message[:8]) for note in caplog.records] == [("INFO", "held-out")]


def test_a_missing_file_is_an_os_error(tmp_path):
    with pytest.raises(OSError, match="absent"):
        DendraClassifier.load(tmp_path / "absent.json")


def test_probabilities_have_about_the_least_log_loss_that_their_scores_allow():
    random = np.random.default_rng(0)
    labels = random.integers(3, size=4000)
    rows = random.normal(size=(4000, 3)) + 1.5 * np.eye(3)[labels]
    classifier = DendraClassifier(pairs=192, n_jobs=1).fit(rows[:1000], labels[:1000])
    logits = classifier.predict_log_proba(rows[1000:])
    losses = {
        sharpness: log_loss(labels[1000:], softmax(sharpness * logits, axis=1))
        for sharpness in (1 / 3, 1, 3)
    }
    assert losses[1] < min(losses[1 / 3], losses[3], 0.65)  # the truth's own is 0.56


@pytest.mark.parametrize(
    ("classes", "unknown"),
    [(["a", "b", "c"], "none of these"), ([1, 2, 3], -1), ([1, 2, 3], "?"), (["a", "b", "c"], 0)],
)
def test_predict_gives_the_unknown_label_to_rejected_rows(classes, unknown):
    classifier = DendraClassifier(**QUICK).fit(ROWS, np.take(classes, LABELS.factorize()[0]))
    rows = np.vstack([ROWS[0], ROWS[0] + [0, 1e6, 0, 0]])
    assert classifier.predict(rows)[1] in classes
    assert classifier.set_params(unknown_label=unknown).predict(rows).tolist() == [
        classes[0],
        unknown,
    ]


@pytest.mark.parametrize("dtype", ["i1", "i4", "i8", "f4", "U3", "M8[D]"])
def test_predict_gives_labels_of_the_type_that_it_was_taught(fitted, dtype):
    classes = np.array([101, 102, 103]).astype(dtype)
    classifier = DendraClassifier(**QUICK).fit(ROWS, classes[fitted.classes_.searchsorted(LABELS)])
    labels = classifier.predict(ROWS)
    assert labels.dtype == classes.dtype
    assert (labels == classes[classifier.decision_function(ROWS).argmax(1)]).all()


def test_a_row_that_the_guard_rejects_ranks_below_every_accepted_one(fitted):
    far = ROWS + np.array([0, np.inf, 0, 0])
    assert fitted.rejected(far).all()
    assert (
        fitted.score_samples(far).max() < fitted.score_samples(ROWS[~fitted.rejected(ROWS)]).min()
    )


def test_loaded_classes_are_sorted_with_their_columns(tmp_path):
    labels = LABELS.map({"setosa": "3", "versicolor": "20", "virginica": "100"})
    classifier = DendraClassifier(**QUICK).fit(ROWS, labels)
    classifier.save(tmp_path / "model.json")
    loaded = DendraClassifier.load(tmp_path / "model.json")
    assert loaded.classes_.tolist() == [3, 20, 100]
    assert (loaded.predict_proba(ROWS) == classifier.predict_proba(ROWS)[:, ::-1]).all()
    assert (loaded.decision_function(ROWS) == classifier.decision_function(ROWS)[:, ::-1]).all()
    assert loaded.score(ROWS, labels) == classifier.score(ROWS, labels) > 0.9


def test_score_takes_a_label_in_any_spelling():
    is_setosa = LABELS == "setosa"
    classifier = DendraClassifier(**QUICK).fit(ROWS, is_setosa)
    for spelt in (is_setosa.astype(float), is_setosa.map({True: " TRUE", False: "false"})):
        assert classifier.score(ROWS, spelt) == 1


@pytest.mark.parametrize("twins", [("on", " on"), ("7", "7.0"), ("TRUE", "true")])
def test_one_label_in_two_spellings_is_refused(twins):
    with pytest.raises(ValueError, match="two ways"):
        DendraClassifier(**QUICK).fit(ROWS, np.take([*twins, "off"], LABELS.factorize()[0]))


@pytest.mark.parametrize(
    ("labels", "parameters"), [(np.linspace(0, 1, len(ROWS)), {}), (LABELS.str[:2], {"reject": 2})]
)
def test_a_fit_that_fails_leaves_the_last_one_whole(labels, parameters):
    classifier = DendraClassifier(**QUICK).fit(FRAME, LABELS)
    before = classifier.predict(FRAME)
    with pytest.raises(ValueError, match=r"label type|reject"):
        classifier.set_params(**parameters).fit(FRAME.iloc[:, :0:-1], labels)
    assert classifier.feature_names_in_.tolist() == FRAME.columns.tolist()
    assert (classifier.predict(FRAME) == before).all()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_that_is_forked_during_a_call_gets_its_own_answers(fitted):
    expected = fitted.score_samples(ROWS)
    with fitted._runner._lock:  # as a thread in the middle of a call holds it
        child = os.fork()
        if not child:
            signal.alarm(10)
            os._exit(int((fitted.score_samples(ROWS) != expected).any()))
    assert os.waitpid(child, 0)[1] == 0
    assert (fitted.score_samples(ROWS) == expected).all()

"""Estimators with a window, against the program."""

import numpy as np
import pandas as pd
import pytest
from common import QUICK, QUICK_OPTIONS, predicted, program
from dendra import DendraClassifier, DendraDetector

WINDOWS = {"window": 32, "hop": 16}
LENGTH = 128


def recordings(count, seed):
    """A slow or a fast tone on the first of two channels, in turn."""
    random = np.random.default_rng(seed)
    is_fast = np.arange(count) % 2
    angles = np.outer(0.3 + 1.2 * is_fast, np.arange(LENGTH)) + random.uniform(0, 7, (count, 1))
    samples = random.normal(0, 10, (count, LENGTH, 2))
    samples[:, :, 0] += 100 * np.sin(angles)
    return samples.round(), np.take(["slow", "fast"], is_fast)


def as_log(samples):
    log = pd.DataFrame(samples.reshape(-1, 2), columns=["x", "y"])
    return log.assign(recording=np.arange(len(samples)).repeat(LENGTH))


X, Y = recordings(24, seed=0)
LATER, LATER_Y = recordings(10, seed=1)


@pytest.fixture(scope="module")
def fitted():
    return DendraClassifier(**WINDOWS, **QUICK).fit(X, Y)


def test_each_of_several_recordings_gets_one_answer(fitted):
    assert fitted.predict(LATER).tolist() == LATER_Y.tolist()
    uneven = [recording[: 40 + 8 * i] for i, recording in enumerate(LATER)]
    assert fitted.score(uneven, LATER_Y) == 1
    assert (fitted.classes_[fitted.predict_proba(uneven).argmax(axis=1)] == LATER_Y).all()
    assert fitted.rejected([LATER[0], 0 * LATER[0]]).tolist() == [False, True]
    assert fitted.n_features_in_ == len(fitted.feature_importances_) == 2


def test_one_recording_gets_the_programs_answer_for_each_window(tmp_path):
    model, log = tmp_path / "model.json", as_log(X).assign(label=Y.repeat(LENGTH))
    options = ["--window", 32, "--hop", 16, *QUICK_OPTIONS]
    program("train", "-", "-o", model, *options, text=log.to_csv(index=False))
    frames = [pd.DataFrame(recording, columns=["x", "y"]) for recording in X]
    later = as_log(LATER)[["x", "y"]]
    expected = predicted(model, later)
    for each in (DendraClassifier.load(model), DendraClassifier(**WINDOWS, **QUICK).fit(frames, Y)):
        assert each.predict(later).tolist() == expected["nearest"].tolist()
        assert (each.rejected(later) == expected["class"].isna()).all()
        assert len(each.explain(later[:64])) == 3


def test_a_log_has_a_label_for_each_sample():
    classifier = DendraClassifier(**WINDOWS, **QUICK).fit(np.vstack(X), Y.repeat(LENGTH))
    assert classifier.score(np.vstack(LATER), LATER_Y.repeat(LENGTH)) > 0.85


def test_the_detector_takes_recordings():
    detector = DendraDetector(**WINDOWS, n_jobs=1).fit(X[Y == "slow"])
    scores = detector.score_samples(LATER)
    assert scores[LATER_Y == "slow"].min() > scores[LATER_Y == "fast"].max()
    assert (detector.predict(LATER) == np.where(scores < 0, -1, 1)).all()


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([LATER[0], LATER[1, :20]], "recording 1 has 20 samples"),
        ([LATER[0], LATER[1, :, :1]], "1 features"),
        (LATER.transpose(0, 2, 1), "128 features"),
    ],
)
def test_a_recording_of_the_wrong_shape_is_refused(fitted, rows, cause):
    with pytest.raises(ValueError, match=cause):
        fitted.predict(rows)


def test_training_recordings_must_have_the_same_channels():
    with pytest.raises(ValueError, match="recording 1 does not have the channels"):
        DendraClassifier(**WINDOWS).fit([X[0], X[1, :, :1]], Y[:2])


def test_partial_fit_takes_recordings():
    classifier = DendraClassifier(spare=1, **WINDOWS, **QUICK).fit(X, Y).forget("fast")
    assert classifier.partial_fit(X[Y == "fast"], Y[Y == "fast"]).score(LATER, LATER_Y) == 1

"""partial_fit and forget, against `dendra learn`."""

import numpy as np
import pytest
from common import FRAME, LABELS, QUICK, ROWS, program
from dendra import DendraClassifier, DendraDetector

NUMBERS = LABELS.map({"setosa": 30, "versicolor": 10, "virginica": 20}).to_numpy()
IS_LATE = NUMBERS == 10


def test_partial_fit_and_forget_give_the_programs_models(tmp_path):
    first, ours, theirs = (tmp_path / name for name in ("first", "ours", "theirs"))
    classifier = DendraClassifier(spare=2, **QUICK).fit(FRAME[~IS_LATE], LABELS[~IS_LATE])
    classifier.save(first)
    examples = FRAME.assign(kind=LABELS)[::2]
    classifier.partial_fit(FRAME[::2], LABELS[::2]).save(ours)
    program("learn", first, "-", "--label", "kind", "-o", theirs, text=examples.to_csv(index=False))
    assert ours.read_text() == theirs.read_text() != first.read_text()

    classifier.forget("setosa").save(ours)
    program("learn", theirs, "--forget", "setosa", "-o", first)
    assert ours.read_text() == first.read_text()
    assert classifier.classes_.tolist() == ["versicolor", "virginica"]


def test_a_class_that_comes_later_takes_its_sorted_place():
    classifier = DendraClassifier(n_jobs=1)
    classifier.partial_fit(ROWS[~IS_LATE], NUMBERS[~IS_LATE], classes=[10, 20, 30])
    assert classifier.classes_.tolist() == [20, 30]
    classifier.partial_fit(ROWS, NUMBERS)
    assert classifier.classes_.tolist() == [10, 20, 30]
    assert classifier.score(ROWS[IS_LATE], NUMBERS[IS_LATE]) > 0.7
    assert (
        classifier.classes_[classifier.predict_proba(ROWS).argmax(1)] == classifier.predict(ROWS)
    ).mean() > 0.95


def test_a_full_model_says_so_and_stays_as_it_was_until_it_is_given_room():
    classifier = DendraClassifier(spare=1, **QUICK).fit(ROWS[~IS_LATE], NUMBERS[~IS_LATE])
    classifier.partial_fit(ROWS[IS_LATE][:5], [1] * 5)
    before = classifier.decision_function(ROWS)
    for labels, cause in (([2] * 5, "full"), (["two"] * 5, "full|all text")):
        with pytest.raises(ValueError, match=cause):
            classifier.partial_fit(ROWS[IS_LATE][5:10], labels)
    assert (classifier.decision_function(ROWS) == before).all()
    classifier.set_params(spare=2).partial_fit(ROWS[IS_LATE][5:10], [2] * 5)
    assert classifier.classes_.tolist() == [1, 2, 20, 30]


def test_rows_that_the_guard_refuses_teach_nothing(caplog):
    classifier = DendraClassifier(spare=1, **QUICK).fit(ROWS, NUMBERS)
    classifier.partial_fit(np.full((3, 4), np.nan), [40] * 3)
    assert classifier.classes_.tolist() == [10, 20, 30]
    assert "3 of 3 rows were not learnt" in caplog.text


def test_the_detector_learns_that_more_rows_are_normal():
    random = np.random.default_rng(0)
    line = random.normal(size=(200, 1)) * [1, 1] + random.normal(0, 0.1, (200, 2))
    aside = random.normal([1, -1], 0.05, (60, 2))
    detector = DendraDetector(n_jobs=1).partial_fit(line)
    assert detector.rejected(aside).mean() > 0.9
    assert detector.partial_fit(aside[:40]).rejected(aside[40:]).mean() < 0.2
    assert detector.rejected(line).mean() < 0.1
    detector.partial_fit(aside[:40], afresh=True)
    assert detector.rejected(aside[40:]).mean() < 0.2 < 0.8 < detector.rejected(line).mean()


def test_only_the_voting_method_offers_partial_fit():
    assert not hasattr(DendraClassifier("tree"), "partial_fit")
    assert not hasattr(DendraClassifier(luts=100), "partial_fit")

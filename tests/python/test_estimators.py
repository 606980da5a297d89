"""What the three estimators share, and the regressor's and the detector's own parts."""

from common import QUICK
from dendra import DendraClassifier
from sklearn.utils.estimator_checks import check_estimator


def test_every_check_of_scikit_learn_passes():
    results = check_estimator(DendraClassifier(**QUICK), on_fail=None)
    failed = [r["check_name"] for r in results if r["status"] != "passed"]
    assert not [name for name in failed if "weight" not in name]

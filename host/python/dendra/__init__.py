"""Dendritic models for scikit-learn, run on a CPU, in simulation or on an FPGA."""

from ._classifier import DendraClassifier
from ._detector import DendraDetector
from ._native import VERSION
from ._regressor import DendraRegressor
from ._trees import from_trees

__version__ = VERSION
__all__ = ["DendraClassifier", "DendraDetector", "DendraRegressor", "from_trees"]

"""Dendritic classifiers for scikit-learn, run on a CPU, in simulation or on an FPGA."""

from ._classifier import DendraClassifier
from ._native import VERSION

__version__ = VERSION
__all__ = ["DendraClassifier"]

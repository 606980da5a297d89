"""The MLPs that the peers run, trained by scikit-learn."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from measure import Array
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from tables import Table, kept

SIZES = ((8,), (32,), (64,), (128,), (128, 64))
DECAYS = (0.01, 0.1, 1.0)


@dataclass(frozen=True)
class Network:
    mean: Array
    deviation: Array
    layers: list[tuple[Array, Array]]  # weights and biases
    takes_roots: bool = False  # of its inputs

    def activations(self, values: Array) -> Iterator[Array]:
        """Of each layer in turn, before the ReLU."""
        signal = ((np.sqrt(values) if self.takes_roots else values) - self.mean) / self.deviation
        for weights, biases in self.layers:
            yield (signal := signal @ weights + biases)
            signal = np.maximum(signal, 0)


def fit(values: Array, labels: Array, size: tuple[int, ...], decay: float) -> Network:
    """75 epochs, and then 25 at a tenth of the rate."""
    scaler = StandardScaler()
    scaled = scaler.fit_transform(values)
    net = MLPClassifier(size, alpha=decay, n_iter_no_change=100, warm_start=True, random_state=0)
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        for rate, epochs in (0.01, 75), (0.001, 25):
            net.set_params(learning_rate_init=rate, max_iter=epochs).fit(scaled, labels)
    layers = list(zip(net.coefs_, net.intercepts_, strict=True))
    if net.n_outputs_ == 1:  # of two classes, the first scores 0
        weights, biases = layers[-1]
        layers[-1] = np.pad(weights, ((0, 0), (1, 0))), np.pad(biases, (1, 0))
    return Network(scaler.mean_, scaler.scale_, layers)


@kept  # type: ignore[untyped-decorator]
def fit_sizes(values: Array, labels: Array) -> list[Network]:
    """A quarter of the training rows chooses the weight decay."""
    learn, held, answers, held_answers = train_test_split(
        values, labels, random_state=0, stratify=labels if min(np.bincount(labels)) > 1 else None
    )

    def held_accuracy(decay: float) -> float:
        *_, scores = fit(learn, answers, (32,), decay).activations(held)
        return float(np.mean(scores.argmax(1) == held_answers))

    decay = max(DECAYS, key=held_accuracy)
    return [fit(values, labels, size, decay) for size in SIZES]


def networks(table: Table) -> Iterator[tuple[str, Network]]:
    """Columns with long tails, such as counts, are also tried as their square roots."""
    names = ["-".join(map(str, size)) + " units" for size in SIZES]
    yield from zip(names, fit_sizes(table.values, table.labels), strict=True)
    never_negative = min(table.values.min(), table.test_values.min()) >= 0
    if never_negative and pd.DataFrame(table.values).skew().median() > 1:
        for name, net in zip(names, fit_sizes(np.sqrt(table.values), table.labels), strict=True):
            yield f"{name} on roots", replace(net, takes_roots=True)

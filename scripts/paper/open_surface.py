"""Fig. 12: a perceptron's open separation surface beside the closed one of a dendrite model."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from numpy.typing import NDArray
from report import csv_rows, dendra
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

Points = NDArray[np.float64]
Labels = NDArray[np.str_]

HIDDEN_NODES, EPOCHS = 13, 2000  # the paper's
CERTAINTY = 0.9  # a less certain perceptron gives no class
STYLES = {"C1": ("#0073b3", "o"), "C2": ("#d65e00", "D")}
GRID = 360


def train_perceptron(points: Points, labels: Labels) -> Any:
    network = MLPClassifier(
        (HIDDEN_NODES,),
        activation="logistic",
        learning_rate_init=0.05,
        max_iter=EPOCHS,
        n_iter_no_change=EPOCHS,
        random_state=1,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # it stops at the paper's epochs
        return network.fit(points, labels)


def perceptron_classes(network: Any, points: Points) -> Labels:
    certain = network.predict_proba(points).max(axis=1) >= CERTAINTY
    return np.where(certain, network.predict(points), "")


def dendra_classes(model: Path, points: Points) -> Labels:
    table = "x,y\n" + "".join(f"{x},{y}\n" for x, y in points)
    return np.array([row["class"] for row in csv_rows(dendra("predict", model, "-", text=table))])


def draw(answers: dict[str, Labels], grid: Points, points: Points, labels: Labels) -> Figure:
    figure = Figure(figsize=(9, 4.3), layout="constrained")
    extent = (grid[0, 0], grid[-1, 0], grid[0, 1], grid[-1, 1])
    for place, (title, classes) in enumerate(answers.items(), start=1):
        axes = figure.add_subplot(1, len(answers), place, title=title, xlabel="x", ylabel="y")
        pixels = np.zeros((len(grid), 4))
        for name, (colour, marker) in STYLES.items():
            pixels[classes == name] = to_rgba(colour, 0.26)
            x, y = points[labels == name].T
            axes.scatter(x, y, s=22, color=colour, marker=marker, label=name)
        axes.imshow(pixels.reshape(GRID, GRID, 4), origin="lower", extent=extent, aspect="auto")
    axes.legend(frameon=False)
    return figure


def compare(model: Path, table: Path, picture: Path) -> tuple[float, float]:
    """Draws both, and gives the share of far points to which each gives a class."""
    rows = csv_rows(table.read_text())
    points = np.array([[float(row["x"]), float(row["y"])] for row in rows])
    labels = np.array([row["class"] for row in rows])
    network = train_perceptron(points, labels)
    centre, span = points.mean(axis=0), np.ptp(points, axis=0)

    steps = np.linspace(-1.25, 1.25, GRID)
    grid = centre + span * np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    answers = {
        f"Perceptron, {HIDDEN_NODES} hidden nodes: open": perceptron_classes(network, grid),
        "Dendrites, by merging: closed": dendra_classes(model, grid),
    }
    draw(answers, grid, points, labels).savefig(picture, dpi=140, metadata={"Software": None})

    angles = np.radians(np.arange(360))
    far = centre + 2 * span * np.column_stack([np.cos(angles), np.sin(angles)])
    return (
        float(np.mean(perceptron_classes(network, far) != "")),
        float(np.mean(dendra_classes(model, far) != "")),
    )

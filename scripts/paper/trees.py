"""Repeats the experiments of Bell's paper on dendritic trees: trees.py OUT_DIR [DATA_DIR]."""

import itertools
import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean, median

from learner import Learner
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from report import Report, dendra, dendra_json

Bits = tuple[int, ...]
SEEDS = range(1, 101)
CURVE_SEEDS = range(1, 11)
TABLE_SEEDS = range(1, 6)
PATIENCE = 3000  # presentations
CURVE_POINTS = (1, 3, 10, 20, 30, 50, 100, 150, 200, 300, 500, 1000, 2000, PATIENCE)


@dataclass(frozen=True)
class Task:
    name: str
    shape: str
    inputs: str
    truth: Callable[[Bits], bool]
    rate: float = 0.02

    def patterns(self) -> list[Bits]:
        return list(itertools.product((0, 1), repeat=len(self.inputs)))

    def lessons(self, seed: int) -> Iterator[tuple[int, Learner]]:
        """The learner after each presentation of a random pattern."""
        learner = Learner(self.inputs, self.shape, seed)
        patterns = random.Random(seed).choices(self.patterns(), k=PATIENCE)
        for shown, pattern in enumerate(patterns, start=1):
            learner.learn(pattern, self.truth(pattern), self.rate)
            yield shown, learner

    def verdicts(self, learner: Learner) -> Iterator[bool]:
        return ((learner.output(bits) > 0.5) == self.truth(bits) for bits in self.patterns())

    def solved_after(self, seed: int) -> float:
        solved = (shown for shown, learner in self.lessons(seed) if all(self.verdicts(learner)))
        return next(solved, float("inf"))

    def curve(self) -> list[float]:
        """The mean percentage of patterns that are right, at each of CURVE_POINTS."""
        runs = [
            [mean(self.verdicts(tree)) for at, tree in self.lessons(seed) if at in CURVE_POINTS]
            for seed in CURVE_SEEDS
        ]
        return [100 * mean(point) for point in zip(*runs, strict=True)]


XOR = Task("XOR", "(a b)", "ab", lambda bits: sum(bits) % 2 == 1)
PARITY = Task("3-parity", "((a b) c)", "abc", XOR.truth, rate=0.2)
MAJORITY = Task("8-majority", "(((a b) (c d)) ((e f) (g h)))", "abcdefgh", lambda b: sum(b) >= 4)
MULTIPLEXER = Task(
    "6-multiplexer",
    "((((a x) (b x)) y) (((c x) (d x)) y))",
    "abcdxy",
    lambda bits: bits[bits[4] + 2 * bits[5]] == 1,
)
ONE_CONTACT = replace(MULTIPLEXER, name="6-multiplexer, one contact", shape="((((a b) (c d)) x) y)")


def step_function(report: Report, axes: Axes) -> None:
    learner, draw = Learner("x", "(x)", seed=1), random.Random(1)
    grid = [point / 1000 for point in range(1001)]
    widths = []
    for shown in range(1, 10_001):
        x = draw.random()
        learner.learn([x], x >= 0.5, rate=0.1)
        if shown in (100, 1000, 10_000):
            outputs = [learner.output([point]) for point in grid]
            axes.plot(grid, outputs, label=f"after {shown:,}")
            widths.append(mean(0.1 < output < 0.9 for output in outputs))
    axes.set(title="One node learns a step", xlabel="input", ylabel="output")
    report.add(
        "Step: width of the rise after 100, 1,000, 10,000",
        "sharpens",
        ", ".join(f"{width:.2f}" for width in widths),
        met=widths[0] > widths[1] > widths[2],
    )


def bit_tasks(report: Report, axes: Axes) -> None:
    for task, paper, limit, seeds in (
        (XOR, "solvable", PATIENCE, SEEDS),
        (PARITY, "solvable", PATIENCE, SEEDS),
        (MAJORITY, "learnt", PATIENCE, CURVE_SEEDS),
        (MULTIPLEXER, "about 200", 300, SEEDS),
    ):
        counts = [task.solved_after(seed) for seed in seeds]
        solved = sum(count <= limit for count in counts)
        report.add(
            f"{task.name}: presentations to learn",
            paper,
            f"median {median(counts):.0f}; {solved} of {len(seeds)} seeds within {limit}",
            met=solved >= 0.95 * len(seeds),
        )
        axes.semilogx(CURVE_POINTS, task.curve(), label=task.name)
    poorer = ONE_CONTACT.curve()
    axes.semilogx(CURVE_POINTS, poorer, "--", label=ONE_CONTACT.name)
    report.add(
        f"{ONE_CONTACT.name}: patterns right",
        "nears 80%, then falls",
        f"{max(poorer):.0f}% at best, {poorer[-1]:.0f}% after {PATIENCE}",
    )
    axes.set(title="Boolean tasks", xlabel="presentations", ylabel="patterns right, %")


def accuracy(out: Path, table: Path, *options: object) -> float:
    """The test accuracy, in percent, of the model that these options train."""
    model = out / "trees-table.json"
    dendra("train", f"{table}_train.csv", "-o", model, *options)
    return 100 * float(dendra_json("eval", model, f"{table}_test.csv")["accuracy"])


def tables(report: Report, out: Path, data: Path) -> None:
    for title, table, method, paper, goal in (
        ("ISOLET B/D/E/V", "isolet_bdev", "tree", "88.5% on other speech", 88),
        ("ISOLET B/D/E/V", "isolet_bdev", "tree-polished", "", 92.5),
        ("Satellite", "satellite", "tree-polished", "", 90),
        ("Pendigits", "pendigits", "tree-polished", "", 97),
    ):
        result = f"{title}, {method}"
        if not (data / f"{table}_train.csv").exists():
            report.add(result, paper, f"skipped: no {table}_train.csv in DATA")
            continue
        runs = [accuracy(out, data / table, "--method", method, "--seed", s) for s in TABLE_SEEDS]
        ours = f"{mean(runs):.1f}% ({min(runs):.1f} to {max(runs):.1f} by seed)"
        report.add(result, paper, ours, met=mean(runs) >= goal)


def speech_curve(out: Path, table: Path, axes: Axes) -> None:
    epochs = (1, 2, 4, 8, 15, 30)
    for method in ("tree", "tree-polished"):
        curve = [accuracy(out, table, "--method", method, "--epochs", count) for count in epochs]
        axes.plot(epochs, curve, marker="o", label=method)
    axes.set(title="ISOLET B/D/E/V", xlabel="epochs", ylabel="test rows right, %")


def xor_surface(out: Path) -> None:
    table, model = out / "trees-xor.csv", out / "trees-xor.json"
    table.write_text("a,b,class\n0,0,no\n0,1,yes\n1,0,yes\n1,1,no\n")
    dendra("train", table, "-o", model, "--method", "tree", "--shape", XOR.shape, "--epochs", 200)
    dendra("plot", model, table, "-o", out / "trees-xor.png", "--title", "XOR by one node")


def main(out: Path, data: Path | None = None) -> int:
    out.mkdir(parents=True, exist_ok=True)
    report = Report("Bell: dendritic trees")
    speech = data and data / "isolet_bdev"
    has_speech = Path(f"{speech}_train.csv").exists()
    figure = Figure(figsize=(4.4 * (2 + has_speech), 3.6), layout="constrained")
    step_axes, bit_axes, *speech_axes = figure.subplots(1, 2 + has_speech)

    step_function(report, step_axes)
    bit_tasks(report, bit_axes)
    xor_surface(out)
    if data:
        tables(report, out, data)
    else:
        report.add("Speech and other tables", "88.5%", "skipped: give DATA=DIR")
    if speech and has_speech:
        speech_curve(out, speech, speech_axes[0])

    for axes in figure.axes:
        axes.legend(fontsize="small")
    figure.savefig(out / "trees-learning.png", dpi=90)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))

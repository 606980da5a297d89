"""The plot of accuracy against speed."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

DENDRA = "dendra"
STYLES = (("#0b6e4f", "o"), ("#2f6fb7", "s"), ("#d1791c", "^"), ("#8a5aa8", "D"))
SHOWN_POINTS = 7  # of accuracy, below the best


@dataclass(frozen=True)
class Result:
    family: str
    size: str
    accuracy: float
    rate: float  # rows a second
    alone: float  # seconds for one row


def frontier(results: list[Result], family: str) -> list[Result]:
    """The family's models that no faster one equals in accuracy, from the fastest down."""
    best: list[Result] = []
    for result in sorted(results, key=lambda each: -each.rate):
        if result.family == family and (not best or result.accuracy > best[-1].accuracy):
            best.append(result)
    return best


def draw_table(axes: Any, name: str, results: list[Result]) -> None:
    families = dict.fromkeys(result.family for result in results)
    for family, (colour, marker) in zip(families, STYLES, strict=False):
        points = frontier(results, family)
        rates, right = [p.rate / 1e6 for p in points], [100 * p.accuracy for p in points]
        width = 2.6 if family == DENDRA else 1.4
        axes.plot(rates, right, color=colour, marker=marker, linewidth=width, label=family)
    top = 100 * max(result.accuracy for result in results)
    axes.set(title=name, xscale="log", ylim=(top - SHOWN_POINTS, top + 0.5))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)


def draw_frontiers(tables: dict[str, list[Result]], path: Path) -> None:
    columns = min(len(tables), 2)
    rows = -(-len(tables) // columns)
    figure = Figure((max(4.6 * columns, 7.5), 3 * rows + 0.9), layout="constrained")
    for place, (name, results) in enumerate(tables.items(), 1):
        draw_table(figure.add_subplot(rows, columns, place), name, results)
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels), frameon=False)
    figure.supxlabel("Million rows a second, from Python on one thread", fontsize="medium")
    figure.supylabel("Test rows right, %", fontsize="medium")
    figure.savefig(path, dpi=100)

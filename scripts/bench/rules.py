"""Prints the tables of docs/rules.md: rules.py FOLDER [PART...]"""

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import numpy as np
from accuracy import Split
from contenders import MODEL, dendra_answers
from measure import WORK, dendra, print_table
from sklearn.metrics import roc_auc_score

SEEDS = (1, 2, 3)
BUDGETS = {"letter": (2000, 4200), "satellite": (800,), "pendigits": (550,), "spam": (140,)}
NOVELTY_BUDGETS = {"letter": 2500, "pendigits": 550}


def synthesised_luts(*options: object) -> int:
    """Of the model that was trained last."""
    folder = WORK / "logic"
    dendra("export", MODEL, "--as", "logic", "-o", folder, *options)
    script = "read_verilog dendra_model.v; synth_ice40 -top dendra_model -nocarry -run :check; stat"
    log = subprocess.check_output(["yosys", "-p", script], cwd=folder, text=True)
    return int(re.findall(r"SB_LUT4 +(\d+)", log)[-1])


def splits(folder: Path, names: list[str]) -> list[Split]:
    return [Split(folder, name, SEEDS) for name in names if (folder / f"{name}_train.csv").exists()]


def measure_size(split: Split, luts: int) -> list[object]:
    right, rejected, seconds, counts = [], [], [], []
    for seed in SEEDS:
        options = "--luts", luts, "--seed", seed
        answers = dendra_answers(split.train_path, split.test_path, *options)
        seconds.append(answers.seconds)
        right.append(split.right(answers))
        rejected.append(100 * answers.rejected.mean())
        counts.append(synthesised_luts("--input", "codes"))
    return [
        split.name,
        f"{luts:,}",
        f"{median(right):.2f} ({min(right):.2f} to {max(right):.2f})",
        f"{median(rejected):.2f}",
        f"{median(counts):,} (at most {max(counts):,})",
        f"{synthesised_luts():,}",
        f"{median(seconds):.1f}",
    ]


def measure_sizes(folder: Path) -> Iterator[list[object]]:
    for split in splits(folder, list(BUDGETS)):
        for luts in BUDGETS[split.name]:
            yield measure_size(split, luts)


def sizes(folder: Path) -> None:
    columns = ["Table", "--luts", "Right, %", "Rejected, %", "From codes", "From values", "CPU, s"]
    print_table("Accuracy and LUT4", columns, measure_sizes(folder))


def measure_unknowns(split: Split) -> list[object]:
    luts = NOVELTY_BUDGETS[split.name]
    areas, caught, lost = [], [], []
    for seed in SEEDS:
        kept = np.random.default_rng(seed).permutation(split.classes)
        _, path, known = split.keeping(kept[len(kept) // 4 :])
        options = "--luts", luts, "--seed", seed
        answers = dendra_answers(path, split.test_path, *options)
        areas.append(roc_auc_score(known, answers.score))
        caught.append(100 * answers.rejected[~known].mean())
        lost.append(100 * answers.rejected[known].mean())
    area = f"{median(areas):.3f} ({min(areas):.3f} to {max(areas):.3f})"
    return [split.name, f"{luts:,}", area, f"{median(caught):.1f}", f"{median(lost):.2f}"]


def unknowns(folder: Path) -> None:
    columns = ["Table", "--luts", "AUROC", "Unknown rows rejected, %", "Known rows rejected, %"]
    rows = map(measure_unknowns, splits(folder, list(NOVELTY_BUDGETS)))
    print_table("A quarter of the classes withheld", columns, rows)


def main(folder: Path, parts: Sequence[str]) -> None:
    known = {"sizes": sizes, "unknowns": unknowns}
    if set(parts) - set(known):
        raise SystemExit(f"the parts are {', '.join(known)}")
    for part in parts or known:
        known[part](folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])

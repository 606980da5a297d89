"""Prints the tables of docs/training.md: accuracy.py FOLDER [PART...]"""

import gzip
import os
import resource
import sys
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xgboost
from contenders import (
    MODEL,
    PEERS,
    Answers,
    dendra_answers,
    labels_of,
    model_answers,
    peer_answers,
    read_frame,
    values_of,
)
from measure import WORK, Array, best_seconds, dendra, duration, print_table, read_table
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score

SEEDS = (1, 2, 3)
PAIRS = 8192
LARGE_TABLES = ("letter", "satellite", "digits", "spam", "shuttle", "pendigits")
NOVELTY_TABLES = ("letter", "digits")
FASHION = Path("/usr/share/datasets/fashion-mnist")


class Split:
    def __init__(self, folder: Path, name: str) -> None:
        self.name = name
        self.train_path = folder / f"{name}_train.csv"
        self.test_path = folder / f"{name}_test.csv"
        self.train, self.test = read_frame(self.train_path), read_frame(self.test_path)
        self.classes = np.unique(labels_of(self.train))

    def seeded_runs(self, *options: object) -> list[Answers]:
        run = partial(dendra_answers, self.train_path, self.test_path, *options)
        return [run("--seed", seed) for seed in SEEDS]

    def percent_right(self, answers: Answers) -> float:
        return 100 * float(np.mean(answers.nearest == labels_of(self.test)))

    def keeping(self, classes: Array) -> tuple[Any, Path, Array]:
        """The training rows of some classes, their file, and which test rows are of them."""
        rows = self.train[np.isin(labels_of(self.train), classes)]
        rows.to_csv(WORK / "known.csv", index=False)
        return rows, WORK / "known.csv", np.isin(labels_of(self.test), classes)


def splits(folder: Path, names: Sequence[str] | None = None) -> Iterator[Split]:
    present = sorted(path.name.removesuffix("_train.csv") for path in folder.glob("*_train.csv"))
    return (Split(folder, name) for name in names or present if name in present)


def spread(figures: Sequence[float], digits: int = 2) -> str:
    return f"{np.mean(figures):.{digits}f} ± {np.std(figures):.{digits}f}"


def measure_table(split: Split) -> list[object]:
    sized = split.name in LARGE_TABLES
    runs = split.seeded_runs(*(("--pairs", PAIRS) if sized else ()))
    peers = (split.percent_right(peer_answers(peer, split.train, split.test)) for peer in PEERS)
    return [
        split.name,
        f"{PAIRS:,}" if sized else "default",
        spread([split.percent_right(run) for run in runs]),
        *(f"{figure:.2f}" for figure in peers),
        f"{max(run.rejected.sum() for run in runs)} of {len(split.test):,}",
    ]


def tables(folder: Path) -> None:
    columns = ["Table", "Pairs", "dendra", *PEERS, "Most rejected"]
    print_table("Test rows right, %", columns, map(measure_table, splits(folder)))


def measure_sizes(split: Split) -> Iterator[list[object]]:
    for method, pairs in (("vote", 4096), ("vote", 32768), ("lattice", PAIRS)):
        runs = split.seeded_runs("--method", method, "--pairs", pairs)
        yield [method, f"{pairs:,}", spread([split.percent_right(run) for run in runs])]


def sizes(folder: Path) -> None:
    for split in splits(folder, ["letter"]):
        print_table("Letter by size", ["Method", "Pairs", "Right, %"], measure_sizes(split))


def measure_unknowns(split: Split) -> list[str]:
    own, peer = [], []
    for seed in SEEDS:
        shuffled = np.random.default_rng(seed).permutation(split.classes)
        rows, path, known = split.keeping(shuffled[len(shuffled) // 4 :])
        answers = dendra_answers(path, split.test_path, "--pairs", PAIRS, "--seed", seed)
        own.append(roc_auc_score(known, answers.score))
        peer.append(roc_auc_score(known, peer_answers("XGBoost", rows, split.test).score))
    return [split.name, spread(own, 3), spread(peer, 3)]


def unknowns(folder: Path) -> None:
    rows = map(measure_unknowns, splits(folder, NOVELTY_TABLES))
    print_table("AUROC, a quarter of the classes withheld", ["Table", "dendra", "XGBoost"], rows)


def measure_one_class(split: Split) -> list[str]:
    own, peer = [], []
    for name in split.classes:
        rows, path, known = split.keeping(np.array([name]))
        own.append(roc_auc_score(known, dendra_answers(path, split.test_path).score))
        forest = IsolationForest(random_state=0).fit(values_of(rows))
        peer.append(roc_auc_score(known, forest.score_samples(values_of(split.test))))
    return [split.name, spread(own, 3), spread(peer, 3)]


def one_class(folder: Path) -> None:
    rows = map(measure_one_class, splits(folder, NOVELTY_TABLES))
    print_table("AUROC, each class alone", ["Table", "dendra", "IsolationForest"], rows)


def measure_times(split: Split) -> Iterator[list[object]]:
    values, labels = read_table(split.train_path)
    for threads in sorted({1, len(os.sched_getaffinity(0))}):
        options = ("-o", MODEL, "--pairs", PAIRS, "--threads", threads)
        peer = xgboost.XGBClassifier(tree_method="hist", n_jobs=threads)
        fits = (
            partial(dendra, "train", split.train_path, *options),
            partial(peer.fit, values, labels),
        )
        yield [threads, *(duration(best_seconds(fit, patience=3)) for fit in fits)]


def times(folder: Path) -> None:
    for split in splits(folder, ["letter"]):
        columns = ["Threads", f"`dendra train`, {PAIRS:,} pairs", "XGBoost's `fit`"]
        print_table("Training on Letter", columns, measure_times(split))


def write_fashion(part: str) -> tuple[Path, Array]:
    def payload(kind: str, header_bytes: int) -> Array:
        packed = (FASHION / f"{part}-{kind}-ubyte.gz").read_bytes()
        return np.frombuffer(gzip.decompress(packed), np.uint8, offset=header_bytes)

    labels = payload("labels-idx1", 8)
    rows = np.column_stack([payload("images-idx3", 16).reshape(len(labels), -1), labels])
    words = np.array([str(byte) for byte in range(256)], dtype=object)
    path = WORK / f"fashion_{part}.csv"
    with path.open("w") as out:
        print(*(f"pixel{i}" for i in range(rows.shape[1] - 1)), "class", sep=",", file=out)
        out.writelines(",".join(words[row]) + "\n" for row in rows)
    return path, labels.astype(str)


def fashion(_: Path) -> None:
    if not FASHION.is_dir():
        print("\nFashion-MNIST needs Debian's package dataset-fashion-mnist.")
        return
    (train, _labels), (test, labels) = write_fashion("train"), write_fashion("t10k")
    start = time.perf_counter()
    dendra("train", train, "-o", MODEL, "--pairs", 32768)
    took = duration(time.perf_counter() - start)
    memory = f"{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} MiB"
    right = f"{100 * np.mean(model_answers(test).nearest == labels):.2f}"
    columns = ["Right, %", "Training", "Peak memory"]
    print_table("Fashion-MNIST, 32,768 pairs", columns, [[right, took, memory]])


PARTS = {
    "tables": tables,
    "sizes": sizes,
    "unknowns": unknowns,
    "one-class": one_class,
    "time": times,
    "fashion": fashion,
}


def main(folder: Path, parts: Sequence[str]) -> None:
    if not any(folder.glob("*_train.csv")):
        raise SystemExit(f"{folder} has no NAME_train.csv")
    if not set(parts) <= set(PARTS):
        raise SystemExit(f"the parts are {', '.join(PARTS)}")
    for part in parts or PARTS:
        PARTS[part](folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])

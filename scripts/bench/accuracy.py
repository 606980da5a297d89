"""Prints the tables of docs/training.md, from a folder of NAME_train.csv and NAME_test.csv."""

import argparse
import gzip
import resource
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from contenders import (
    PEERS,
    TARGET,
    Answers,
    dendra_answers,
    features_of,
    labels_of,
    peer_answers,
    read_frame,
)
from measure import WORK, Array, duration, print_table
from sklearn.ensemble import IsolationForest
from sklearn.metrics import balanced_accuracy_score, r2_score, roc_auc_score

LEAST_CHANCE = 1e-4  # so that one sure mistake cannot decide a log-loss
FASHION = Path("/usr/share/datasets/fashion-mnist")


class Split:
    def __init__(self, folder: Path, name: str, seeds: Sequence[int]) -> None:
        self.seeds = seeds
        self.name, _, self.ordinary = name.partition(":")
        self.train_path = folder / f"{self.name}_train.csv"
        self.test_path = folder / f"{self.name}_test.csv"
        self.train, self.test = read_frame(self.train_path), read_frame(self.test_path)
        self.labels = labels_of(self.test)
        self.classes = np.unique(labels_of(self.train))

    def seeded_runs(self, *options: object) -> list[Answers]:
        run = partial(dendra_answers, self.train_path, self.test_path, *options)
        return [run("--seed", seed) for seed in self.seeds]

    def right(self, answers: Answers) -> float:
        """The percentage of right classes, or of a number's variance that is explained."""
        if TARGET in self.test:
            return 100 * float(r2_score(self.labels, answers.nearest))
        return 100 * float(np.mean(answers.nearest == self.labels))

    def log_loss(self, answers: Answers) -> float:
        if answers.chances is None:
            return np.nan
        own = np.asarray(answers.chances.columns)[None, :] == self.labels[:, None]
        chances = np.sum(np.asarray(answers.chances) * own, axis=1)
        return -float(np.mean(np.log(np.maximum(chances, LEAST_CHANCE))))

    def keeping(self, classes: Array) -> tuple[Any, Path, Array]:
        """The training rows of some classes, their file, and which test rows are of them."""
        rows = self.train[np.isin(labels_of(self.train), classes)]
        rows.to_csv(WORK / "known.csv", index=False)
        return rows, WORK / "known.csv", np.isin(self.labels, classes)


def print_means(
    title: str,
    columns: dict[str, str],
    splits: Sequence[Split],
    measure: Callable[[Split], Sequence[Any]],
) -> None:
    """A row for each table and one of their means. `columns` has each one's name and format."""

    def cells(figures: Sequence[float]) -> Iterator[str]:
        return map(format, figures, columns.values())

    def rows() -> Iterator[list[str]]:
        measured = []
        for split in splits:
            measured.append([float(np.mean(figures)) for figures in measure(split)])
            yield [split.name, *cells(measured[-1])]
        yield ["Mean", *cells(np.mean(measured, axis=0))]

    print_table(title, ["Table", *columns], rows())


def measure_table(split: Split) -> list[Any]:
    runs = split.seeded_runs()
    return [
        [split.right(run) for run in runs],
        np.std([split.right(run) for run in runs]),
        [split.log_loss(run) for run in runs],
        [100 * run.rejected for run in runs],
        [run.pairs for run in runs],
        [run.seconds for run in runs],
    ]


def tables(splits: Sequence[Split]) -> None:
    columns = {"Right, %": ".2f", "±": ".2f", "Log-loss": ".3f", "Rejected, %": ".2f"}
    print_means("dendra", columns | {"Pairs": ",.0f", "Training, s": ".2f"}, splits, measure_table)


def measure_peer(name: str, split: Split) -> list[float]:
    answers = peer_answers(name, split.train, split.test)
    return [split.right(answers), split.log_loss(answers), answers.seconds]


def peers(splits: Sequence[Split]) -> None:
    columns = {"Right, %": ".2f", "Log-loss": ".3f", "Training, s": ".2f"}
    for name in PEERS:
        print_means(name, columns, splits, partial(measure_peer, name))


def measure_sizes(split: Split) -> Iterator[list[object]]:
    for method, pairs in (("vote", 4096), ("vote", 8192), ("vote", 32768), ("lattice", 8192)):
        runs = split.seeded_runs("--method", method, "--pairs", pairs)
        right = [split.right(run) for run in runs]
        seconds = duration(float(np.mean([run.seconds for run in runs])))
        yield [method, f"{pairs:,}", f"{np.mean(right):.2f} ± {np.std(right):.2f}", seconds]


def sizes(splits: Sequence[Split]) -> None:
    columns = ["Method", "Pairs", "Right, %", "Training"]
    for split in splits:
        print_table(f"{split.name} by size", columns, measure_sizes(split))


def measure_balance(split: Split) -> list[Any]:
    return [
        [100 * balanced_accuracy_score(split.labels, run.nearest) for run in runs]
        for runs in (split.seeded_runs(), split.seeded_runs("--balance"))
    ]


def balance(splits: Sequence[Split]) -> None:
    columns = {"Default": ".1f", "`--balance`": ".1f"}
    print_means("Balanced accuracy, %", columns, splits, measure_balance)


def measure_draw(split: Split, seed: int) -> list[float]:
    shuffled = np.random.default_rng(seed).permutation(split.classes)
    rows, path, known = split.keeping(shuffled[(len(shuffled) + 2) // 4 :])
    own = dendra_answers(path, split.test_path, "--seed", seed)
    peer = peer_answers("XGBoost", rows, split.test)
    shares = [100 * np.mean(own.rejected[part]) for part in (~known, known)]
    return [*shares, roc_auc_score(known, own.score), roc_auc_score(known, peer.score)]


def unknowns(splits: Sequence[Split]) -> None:
    columns = {"Unknown rejected, %": ".1f", "Known rejected, %": ".2f"}
    print_means(
        "A quarter of the classes withheld",
        columns | {"AUROC": ".3f", "XGBoost's AUROC": ".3f"},
        splits,
        lambda split: list(zip(*(measure_draw(split, seed) for seed in split.seeds), strict=True)),
    )


def measure_alone(split: Split, name: str) -> list[float]:
    rows, path, known = split.keeping(np.array([name]))
    own = dendra_answers(path, split.test_path)
    ordinary, new = features_of(rows, split.test, one_hot=True)
    medians = ordinary.median().fillna(0)
    forest = IsolationForest(random_state=0).fit(ordinary.fillna(medians))
    scores = (own.score, forest.score_samples(new.fillna(medians)))
    shares = [100 * np.mean(own.rejected[part]) for part in (~known, known)]
    return [*shares, *(roc_auc_score(known, score) for score in scores)]


def measure_one_class(split: Split) -> list[Any]:
    names = [split.ordinary] if split.ordinary else split.classes
    return list(zip(*(measure_alone(split, name) for name in names), strict=True))


def one_class(splits: Sequence[Split]) -> None:
    columns = {"Others rejected, %": ".1f", "Own rejected, %": ".2f"}
    columns |= {"AUROC": ".3f", "IsolationForest's AUROC": ".3f"}
    print_means("One class alone", columns, splits, measure_one_class)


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


def fashion(_: Sequence[Split]) -> None:
    if not FASHION.is_dir():
        print("\nFashion-MNIST needs Debian's package dataset-fashion-mnist.")
        return
    (train, _labels), (test, labels) = write_fashion("train"), write_fashion("t10k")
    answers = dendra_answers(train, test, "--pairs", 32768)
    memory = f"{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} MiB"
    row = [f"{100 * np.mean(answers.nearest == labels):.1f}", duration(answers.seconds), memory]
    print_table("Fashion-MNIST, 32,768 pairs", ["Right, %", "Training", "Peak memory"], [row])


PARTS = {
    "tables": tables,
    "peers": peers,
    "sizes": sizes,
    "balance": balance,
    "unknowns": unknowns,
    "one-class": one_class,
    "fashion": fashion,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--parts", nargs="*", choices=PARTS, help="default: tables and peers")
    parser.add_argument(
        "--tables", nargs="*", help="default: all; NAME:CLASS names the class for one-class"
    )
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    options = parser.parse_args()
    present = sorted(path.name[: -len("_train.csv")] for path in options.folder.glob("*_train.csv"))
    if not present:
        raise SystemExit(f"{options.folder} has no NAME_train.csv")
    WORK.mkdir(parents=True, exist_ok=True)
    splits = [Split(options.folder, name, options.seeds) for name in options.tables or present]
    for part in options.parts or ("tables", "peers"):
        PARTS[part](splits)


if __name__ == "__main__":
    main()

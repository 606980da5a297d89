"""Measures `dendra learn` on recordings, with each class in turn.

A set is NAME_train.csv and NAME_test.csv, with the columns recording, the channels, and class.
"""

import argparse
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from dendra import _native
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score

WORK = Path("build/learning")
DRAWS = 3  # of examples, from different recordings


def dendra(*arguments: object) -> str:
    command = ["build/dendra", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def recordings_of(samples: Any) -> list[Any]:
    return [recording for _, recording in samples.groupby("recording", sort=False)]


def save(pieces: list[Any], name: str) -> Path:
    numbered = [piece.assign(recording=number) for number, piece in enumerate(pieces)]
    pd.concat(numbered).to_csv(WORK / name, index=False)
    return WORK / name


class Signals:
    def __init__(self, folder: Path, setting: str) -> None:
        self.name, window, hop = setting.split(":")
        self.window, self.hop = int(window), int(hop)
        self.test_path = folder / f"{self.name}_test.csv"
        self.train_path = folder / f"{self.name}_train.csv"
        self.sizes = "--window", self.window, "--hop", self.hop
        self.train = recordings_of(pd.read_csv(self.train_path))
        self.classes = sorted({each["class"].iloc[0] for each in self.train})
        self.whole = self.model_without(None)

    def model_without(self, withheld: object) -> Path:
        model = WORK / f"{self.name}-without-{withheld}.json"
        if not model.exists():
            kept = save([r for r in self.train if r["class"].iloc[0] != withheld], "train.csv")
            dendra("train", kept, *self.sizes, "--spare", len(self.classes), "-o", model)
        return model

    def examples(self, label: object, count: int) -> Iterator[list[Any]]:
        """Successive windows of a few successive recordings, at most half of them from one."""
        own = [each for each in self.train if each["class"].iloc[0] == label]
        for draw in range(DRAWS):
            pieces: list[Any] = []
            left = count
            while left:
                recording = own[(draw * len(own) // DRAWS + len(pieces)) % len(own)]
                room = (len(recording) - self.window) // self.hop + 1
                taken = min(left, count // 2, room)
                first = (room - taken) * draw // DRAWS * self.hop
                pieces.append(recording[first : first + self.window + (taken - 1) * self.hop])
                left -= taken
            yield pieces

    def figures(self, model: Path) -> Any:
        return json.loads(dendra("eval", model, self.test_path, "--json"))

    def taught(self, model: Path, pieces: list[Any], *options: str) -> Any:
        dendra("learn", model, save(pieces, "examples.csv"), *options, "-o", WORK / "new.json")
        return self.figures(WORK / "new.json")

    def features(self, pieces: list[Any]) -> Any:
        """The rows that the model's front end makes of some recordings."""
        model = _native.load(bytes(self.whole))
        lengths = np.array([len(piece) for piece in pieces], np.uintp)
        count = int(((lengths - self.window) // self.hop + 1).sum())
        rows = np.empty((count, _native.info(model)["columns"]))
        samples = pd.concat(pieces).iloc[:, 1:-1].to_numpy(float)
        _native.windows(model, np.ascontiguousarray(samples), lengths, rows)
        return rows


def share_right(confusion: Any, labels: list[str]) -> float:
    rows = sum(sum(confusion[label].values()) for label in labels)
    return float(sum(confusion[label].get(label, 0) for label in labels) / rows)


def enrol(signals: Signals) -> dict[str, float]:
    found = []
    for label in signals.classes:
        model = signals.model_without(label)
        others = [str(each) for each in signals.classes if each != label]
        before = signals.figures(model)["accuracy"]
        for pieces in signals.examples(label, 20):
            confusion = signals.taught(model, pieces)["confusion"]
            loss = before - share_right(confusion, others)
            found.append((share_right(confusion, [str(label)]), loss))
    return dict(zip(["new class right", "old classes lose"], np.mean(found, 0), strict=True))


def normal(signals: Signals) -> dict[str, float]:
    tests = recordings_of(pd.read_csv(signals.test_path))
    rows = signals.features(tests)
    windows = [(len(each) - signals.window) // signals.hop + 1 for each in tests]
    labels = np.repeat([each["class"].iloc[0] for each in tests], windows)
    found = []
    for label in signals.classes:
        for pieces in signals.examples(label, 40):
            own = signals.taught(signals.whole, pieces, "--afresh")
            forest = IsolationForest(random_state=1).fit(signals.features(pieces))
            peer = roc_auc_score(labels == label, forest.score_samples(rows))
            found.append((own["auroc"], peer, own["reject_rate"], 1 - own["false_accept_rate"]))
    names = ["AUROC", "IsolationForest's", "false alarms", "others caught"]
    return dict(zip(names, np.mean(found, 0), strict=True))


def from_nothing(signals: Signals) -> dict[str, float]:
    windows = [
        each[start : start + signals.window]
        for each in signals.train
        for start in range(0, len(each) - signals.window + 1, signals.hop)
    ]
    shuffled = [windows[i] for i in np.random.default_rng(1).permutation(len(windows))]
    in_turn = sorted(signals.train, key=lambda each: each["class"].iloc[0])
    dendra("train", signals.train_path, *signals.sizes, "-o", WORK / "plain.json")
    return {
        "train": signals.figures(WORK / "plain.json")["accuracy"],
        "with --spare": signals.figures(signals.whole)["accuracy"],
        "one shuffled pass": signals.taught(signals.whole, shuffled, "--afresh")["accuracy"],
        "class by class": signals.taught(signals.whole, in_turn, "--afresh")["accuracy"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="+", metavar="NAME:WINDOW:HOP")
    arguments = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    for setting in arguments.sets:
        signals = Signals(arguments.folder, setting)
        for part in (enrol, normal, from_nothing):
            shares = (f"{name} {100 * share:.1f}%" for name, share in part(signals).items())
            print(f"{signals.name}: {', '.join(shares)}", flush=True)


if __name__ == "__main__":
    main()

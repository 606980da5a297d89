"""Runs the program, and prints a paper's figures beside ours."""

import csv
import json
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TEST_DATA = ROOT / "tests/data"


def dendra(*arguments: object, text: str | None = None) -> str:
    command = [str(part) for part in (ROOT / "build/dendra", *arguments)]
    result = subprocess.run(command, input=text, capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(result.stderr.strip())
    return result.stdout


def dendra_json(*arguments: object) -> Any:
    return json.loads(dendra(*arguments, "--json"))


def csv_rows(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(text.splitlines()))


class Report:
    def __init__(self, title: str) -> None:
        self.title = title
        self.lines = [("result", "paper", "dendra", "")]

    def add(self, result: str, paper: str, ours: str, met: bool = True) -> None:
        self.lines.append((result, paper, ours, "" if met else "MISSED"))

    def finish(self) -> int:
        """Prints the table, and gives the exit status."""
        widths = [max(map(len, column)) for column in zip(*self.lines, strict=True)]
        print(f"\n{self.title}\n")
        for line in self.lines:
            print("  ".join(map(str.ljust, line, widths)).rstrip())
        return int(any(line[-1] for line in self.lines))

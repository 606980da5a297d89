"""Fails when an include points up the layers, or when includes run in a circle."""

import re
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# From the bottom up. A folder may include its own files and those of a lower layer.
LAYERS = [
    ["host/include", "host/runtime"],
    ["host/src/support"],
    ["host/src/model"],
    ["host/src/format", "host/src/table", "host/src/explain", "host/src/compile"],
    ["driver"],
    ["host/src/train", "host/src/device", "host/src/export"],
    ["host/cli", "host/python"],
]
HEIGHTS = {Path(folder): height for height, layer in enumerate(LAYERS) for folder in layer}
SEARCHED = [Path(folder) for folder in ("host/include", "host", "host/src", "driver")]

Graph = dict[Path, set[Path]]


def part_of(file: Path) -> Path | None:
    return next((folder for folder in file.parents if folder in HEIGHTS), None)


def includes_of(file: Path) -> set[Path]:
    """Generated headers are found nowhere, and belong to no layer."""
    found = set()
    for name in re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE):
        places = [folder / name for folder in (file.parent, *SEARCHED) if (folder / name).exists()]
        found |= {place.resolve().relative_to(Path.cwd()) for place in places[:1]}
    return found


def upward_faults(files: Graph) -> list[str]:
    faults = []
    for file, included in files.items():
        own = part_of(file)
        if own is None:
            faults.append(f"{file} is in no layer")
            continue
        for header in included:
            other = part_of(header)
            if other and other != own and HEIGHTS[other] >= HEIGHTS[own]:
                faults.append(f"{file} includes {header}, which is not below it")
    return faults


def cycle_faults(graph: Graph) -> list[str]:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return ["a cycle of includes: " + " <- ".join(map(str, error.args[1]))]
    return []


def main() -> int:
    sources = [file for root in ("host", "driver") for file in sorted(Path(root).rglob("*.[ch]"))]
    files = {file: includes_of(file) for file in sources}
    folders: Graph = defaultdict(set)
    for file, included in files.items():
        folders[file.parent] |= {header.parent for header in included} - {file.parent}
    faults = upward_faults(files) + cycle_faults(files) + cycle_faults(folders)
    for fault in faults:
        print(fault, file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())

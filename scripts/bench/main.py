"""Prints the figures of docs/benchmarks.md: main.py FOLDER_OF_TABLES [PART...]"""

import sys
from collections.abc import Callable
from functools import partial

import calls
import commands
import cpu
import imported
import peers

folder, *chosen = sys.argv[1:]
PARTS: dict[str, Callable[[], None]] = {
    "peers": partial(peers.run, folder),
    "imported": partial(imported.run, folder),
    "cpu": cpu.run,
    "calls": calls.run,
    "commands": commands.run,
}

if unknown := set(chosen) - set(PARTS):
    raise SystemExit(f"no part is named {unknown.pop()}; the parts are {', '.join(PARTS)}")
for part in chosen or PARTS:
    PARTS[part]()

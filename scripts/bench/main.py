"""Prints the figures of docs/benchmarks.md: the named parts, or all of them."""

import sys

import commands
import cpu
import peers
import survey

PARTS = {"cpu": cpu.run, "peers": peers.run, "commands": commands.run, "survey": survey.run}

for part in sys.argv[1:] or PARTS:
    PARTS[part]()

"""Hands a legal placement to anneal.c, and takes back a better one.

The environment gives PLACER, the program built from anneal.c, and SEED.
"""

import os
import subprocess
from collections.abc import Callable, Iterator

from netlist import LOGIC, MEMORY, Cell
from packing import Packing
from timing import Graph

KIND_NUMBERS = {LOGIC: 1, MEMORY: 2}
# From a hot start, a flip-flop with a rare control can freeze far from its place in a full chip.
HOT, WARM = 6.0, 0.5
WireDelay = Callable[[int, int], float]  # by the distance along each axis


def tile_lines(packing: Packing, grid: int, wire_ns: WireDelay) -> Iterator[str]:
    yield str(grid)
    for tile in ((x, y) for x in range(grid) for y in range(grid)):
        kind = KIND_NUMBERS.get(packing.kinds.get(tile, ""), 0)
        yield f"{kind} {tile in packing.pinned:d} {tile in packing.joined:d} {wire_ns(*tile):.3f}"


def cell_lines(cells: list[Cell]) -> Iterator[str]:
    numbers: dict[tuple[object, ...], int] = {(): 0}
    yield str(len(cells))
    for cell in cells:
        shared = [numbers.setdefault(each, len(numbers)) for each in (cell.control, cell.enable)]
        fields = (*(cell.site or ()), int(cell.loose), cell.tracks, *shared, cell.control_tracks)
        yield " ".join(map(str, fields))


def anneal(cells: dict[str, Cell], packing: Packing, graph: Graph, wire_ns: WireDelay) -> None:
    """Moves each cell's site."""
    placed = [cell for cell in cells.values() if cell.site]
    grid = 1 + max(max(at[:2]) for at in (*packing.kinds, *(c.site for c in placed if c.site)))
    numbers = {cell.name: number for number, cell in enumerate(placed)}
    design = [*tile_lines(packing, grid, wire_ns), *cell_lines(placed), *graph.lines(numbers)]
    command = [os.environ["PLACER"], os.environ["SEED"], str(WARM if placed[0].home else HOT)]
    slack, *lines = subprocess.check_output(
        command, input="\n".join(design), text=True
    ).splitlines()
    for cell, line in zip(placed, lines, strict=True):
        x, y, z = map(int, line.split())
        cell.site = x, y, z
    print(f"  placed with an estimated slack of {slack} ns", flush=True)

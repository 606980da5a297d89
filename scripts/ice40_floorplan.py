"""Pins the array's carry chains on an HX8K or a UP5K. Give it to nextpnr-ice40 as --pre-place.

The placer alone scatters these long chains in a chip so full. It still places everything else.
"""

import re
from collections import defaultdict
from typing import Any

context: Any = globals()["ctx"]

Tile = tuple[int, int]
Site = tuple[int, int, int]

TILE_CELLS = 8
PAIR_TILES = 4
CHAIN_CELL = re.compile(
    r"groups\[(\d+)\]\.group\.lanes\[(\d+)\]\.lane\.(ring\[\d+\]|fold|best)\..*\.cells\[(\d+)\]\.lc$"
)


def hx8k_tile(group: int, lane: int, part: str) -> Tile:
    """A ring is a column, folded so that no hop is long. Two rings share a column for their somas.

    Each group lies around a column of memories, and the middle of the chip stays free.
    """
    ring_x = (2, 3, 5, 6, 9, 10, 12, 13)[lane]
    soma_x = (1, 4, 7, 11)[lane // 2]
    if part == "fold":
        x, y = soma_x, (20, 17)[lane % 2]
    elif part == "best":
        x, y = soma_x, (28, 8)[lane % 2]
    else:
        x, y = ring_x, 1 + PAIR_TILES * (5, 7, 6, 3, 1, 0, 2, 4)[int(part[5:-1])]
    return (33 - x if group == 0 else x), y


def up5k_tile(_group: int, lane: int, part: str) -> Tile:
    """A lane is the upper part of a column. Those left over hang below the middle ones."""
    columns = [x for x in range(1, 25) if x not in (6, 19)]
    if lane < len(columns):
        return columns[lane], {"ring[0]": 13, "ring[1]": 17, "fold": 21, "best": 27}[part]
    x = 15 - 2 * (lane - len(columns))
    places = {"ring[0]": (x, 9), "ring[1]": (x, 5), "fold": (x + 1, 5), "best": (x + 1, 10)}
    return places[part]


def logic_sites() -> set[Site]:
    bels = (bel for bel in context.getBels() if context.getBelType(bel) == "ICESTORM_LC")
    return {(at.x, at.y, at.z) for at in map(context.getBelLocation, bels)}


def pin(cell: Any, site: Site, free: set[Site]) -> None:
    free.remove(site)
    cell.setAttr("BEL", "X{}/Y{}/lc{}".format(*site))


def pin_broadcast(register: Any, loads: list[Tile], free: set[Site]) -> None:
    """A register that many chains read sits amid them."""
    xs, ys = zip(*loads, strict=True)
    x, y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    pin(register, min(free, key=lambda site: (abs(site[0] - x) + abs(site[1] - y), site)), free)


def main() -> None:
    cells = dict((name, cell) for name, cell in context.cells)
    free = logic_sites()
    tile_of = hx8k_tile if len(free) == 7680 else up5k_tile
    loads: defaultdict[str, list[Tile]] = defaultdict(list)
    for name, cell in cells.items():
        match = CHAIN_CELL.search(name)
        if not match:
            continue
        x, y = tile_of(int(match[1]), int(match[2]), match[3])
        rise, z = divmod(int(match[4]), TILE_CELLS)
        pin(cell, (x, y + rise, z), free)
        if match[3].startswith("ring") and rise == 0:  # the code and the centre
            for port in ("I1", "I2"):
                loads[cell.ports[port].net.driver.cell.name].append((x, y))
    for name, tiles in sorted(loads.items()):
        if cells[name].type == "ICESTORM_LC":
            pin_broadcast(cells[name], tiles, free)


main()

"""Where the lanes' carry chains stand on an HX8K and on a UP5K."""

import re

from netlist import TILE_LUTS, Tile

PAIR_TILES = 4
LANE_PART = re.compile(
    r"groups\[(\d+)\]\.group\.lanes\[(\d+)\]\.lane\.(ring\[\d+\]|fold|sum|best)\."
)

# By part: its row in a lane that has a column; its column and row in one that has two short ones.
UP5K_TALL = {"ring[0]": 13, "ring[1]": 17, "fold": 21, "low": 24, "high": 26, "best": 27}
UP5K_SHORT = {
    "ring[0]": (0, 9),
    "ring[1]": (1, 9),
    "fold": (1, 6),
    "low": (0, 7),
    "high": (0, 6),
    "best": (0, 3),
}


def hx8k_tile(group: int, lane: int, part: str) -> Tile | None:
    """A ring is a column, folded so that no hop is long, with room for somas between the columns.

    Each group lies around a column of memories, and the middle of the chip stays free.
    """
    if not part.startswith("ring"):
        return None
    x = (2, 3, 5, 6, 9, 10, 12, 13)[lane]
    y = 1 + PAIR_TILES * (5, 7, 6, 3, 1, 0, 2, 4)[int(part[5:-1])]
    return (33 - x if group == 0 else x), y


def up5k_tile(_group: int, lane: int, part: str) -> Tile:
    """A lane is the upper part of a column, from the right. The rest come back below them."""
    columns = [x for x in range(1, 25) if x not in (6, 19)]
    if lane < len(columns):
        return columns[-1 - lane], UP5K_TALL[part]
    side, y = UP5K_SHORT[part]
    return columns[2 * (lane - len(columns)) + side], y


def pinned_tile(names: list[str], is_up5k: bool) -> Tile | None:
    """The lowest tile of the chain whose cells have these names, if the plan has one for it."""
    match = LANE_PART.search(names[len(names) // 2])
    if not match:
        return None
    part = match[3]
    if not names[0].endswith(".lc"):  # Yosys made it: the sum's low byte has a carry-out too
        part = "low" if len(names) > TILE_LUTS else "high"
    return (up5k_tile if is_up5k else hx8k_tile)(int(match[1]), int(match[2]), part)

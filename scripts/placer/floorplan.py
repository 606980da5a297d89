"""Where the lanes' carry chains stand on an HX8K and on a UP5K."""

import re

Tile = tuple[int, int]

PAIR_TILES = 4
CHAIN_HEAD = re.compile(
    r"groups\[(\d+)\]\.group\.lanes\[(\d+)\]\.lane\.(ring\[\d+\]|fold|best)\..*\.cells\[0\]\.lc$"
)


def hx8k_tile(group: int, lane: int, part: str) -> Tile | None:
    """A ring is a column, folded so that no hop is long, with room for somas between the columns.

    Each group lies around a column of memories, and the middle of the chip stays free.
    """
    if not part.startswith("ring"):
        return None
    x = (2, 3, 5, 6, 9, 10, 12, 13)[lane]
    y = 1 + PAIR_TILES * (5, 7, 6, 3, 1, 0, 2, 4)[int(part[5:-1])]
    return (33 - x if group == 0 else x), y


def up5k_tile(_group: int, lane: int, part: str) -> Tile | None:
    """A lane is the upper part of a column. Those left over hang below the middle ones."""
    columns = [x for x in range(1, 25) if x not in (6, 19)]
    if lane < len(columns):
        y = {"ring[0]": 13, "ring[1]": 17, "fold": 21}.get(part)
        return (columns[lane], y) if y else None
    y = {"ring[0]": 9, "ring[1]": 5}.get(part)
    return (15 - 2 * (lane - len(columns)), y) if y else None


def pinned_tile(head: str, is_up5k: bool) -> Tile | None:
    """The lowest tile of the chain whose first cell has this name, if the plan has one for it."""
    match = CHAIN_HEAD.search(head)
    if not match:
        return None
    return (up5k_tile if is_up5k else hx8k_tile)(int(match[1]), int(match[2]), match[3])

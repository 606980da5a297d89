"""What the placer needs to know of a packed cell, in any family of chips."""

from collections.abc import Iterable
from dataclasses import dataclass

LOGIC, MEMORY, FIXED = "logic", "memory", "fixed"
TILE_LUTS = 8
Tile = tuple[int, int]  # a carry chain runs towards a higher second number
Site = tuple[int, int, int]  # a tile, and a place in it


@dataclass(eq=False)
class Cell:
    """A LUT with its flip-flop, a flip-flop alone, a memory, or a part that is placed already."""

    name: str
    kind: str
    carry_from: str | None = None
    lone: bool = False  # a flip-flop that may stand beside any LUT that has none of its own
    control: tuple[object, ...] = ()  # what a tile's flip-flops must share; empty without one
    enable: tuple[object, ...] = ()  # what those of two neighbouring LUTs must share
    tracks: int = 0  # the tile's local tracks that its inputs take
    control_tracks: int = 0
    home: Tile | None = None  # it starts as near to this as it can
    site: Site | None = None
    loose: bool = False  # in no chain, and free to move


def carry_chains(cells: dict[str, Cell]) -> list[list[Cell]]:
    """Each from its first cell to its last."""
    following = {cell.carry_from: cell for cell in cells.values() if cell.carry_from}
    chains = [[cells[name]] for name in sorted(following) if not cells[name].carry_from]
    for chain in chains:
        while chain[-1].name in following:
            chain.append(following[chain[-1].name])
    return chains


def by_distance(tiles: Iterable[Tile], cell: Cell) -> list[Tile]:
    """From the cell's home, if it has one."""
    x, y = cell.home or (0, 0)
    return sorted(tiles, key=lambda at: abs(at[0] - x) + abs(at[1] - y) if cell.home else 0)


def tiles_taken(chain: list[Cell]) -> int:
    return -(-len(chain) // TILE_LUTS)

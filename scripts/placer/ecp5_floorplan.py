"""Where the lanes' carry chains and memories stand on an ECP5. A tile is (row, column)."""

import re
from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from netlist import LOGIC, MEMORY, Cell, Tile, by_distance, carry_chains, tiles_taken

OWNER = re.compile(r"groups\[(\d+)\]\.group\.(?:lanes\[(\d+)\])?")
RING = re.compile(r"\.ring\[(\d+)\]")
LANE_ROWS = 3  # one for each of a pair's chains
RING_ORDER = (3, 4, 2, 5, 1, 6, 0, 7)  # folded, so that no hop is long; the soma follows
SHARED_SLOTS = 6  # room of this many lanes stays free, for the link and the sequencer


@dataclass(frozen=True)
class Chip:
    last_row: int
    last_column: int
    multiplier_rows: tuple[int, ...]
    memory_rows: tuple[int, ...]
    memory_banks: tuple[int, ...]  # the first column of each four memories in a row

    @property
    def rows(self) -> list[int]:
        taken = (*self.multiplier_rows, *self.memory_rows)
        return [row for row in range(2, self.last_row + 1) if row not in taken]

    @property
    def columns(self) -> range:
        return range(2, self.last_column + 1)

    @property
    def memories(self) -> dict[Tile, str]:
        return {
            (row, first + 2 * n): f"EBR{n}"
            for row in self.memory_rows
            for first in self.memory_banks
            for n in range(4)
        }

    @property
    def kinds(self) -> dict[Tile, str]:
        logic = {(row, column): LOGIC for row in self.rows for column in self.columns}
        return logic | dict.fromkeys(self.memories, MEMORY)


CHIPS = {
    "lfe5u_25f": Chip(48, 70, (13,), (25, 37), (4, 13, 22, 33, 42, 51, 60)),
    "lfe5u_85f": Chip(
        93, 124, (10, 34, 58), (22, 46, 70, 82), (*range(4, 59, 9), *range(69, 115, 9))
    ),
}

Owner = tuple[int, ...]  # a group and a lane in it, a group alone, or neither
Lane = dict[Cell, Tile]  # where each chain starts, from the lane's own corner
Slot = tuple[list[int], int]  # the rows and the first column of one lane


def owner_of(cell: Cell) -> Owner:
    match = OWNER.search(cell.name)
    return tuple(int(number) for number in match.groups() if number) if match else ()


def lay_out_lanes(cells: dict[str, Cell]) -> tuple[dict[Owner, Lane], int]:
    """The lanes in order, and the width that holds any of them."""
    parts = defaultdict(list)
    for chain in carry_chains(cells):
        middle = chain[len(chain) // 2]
        if len(owner := owner_of(middle)) == 2:
            ring = RING.search(middle.name)
            parts[owner].append(
                (RING_ORDER.index(int(ring[1])) if ring else len(RING_ORDER), chain)
            )
    lanes: dict[Owner, Lane] = {key: {} for key in sorted(parts)}
    width = 0
    for key, lane in lanes.items():
        used = [0] * LANE_ROWS
        for _, chain in sorted(parts[key], key=lambda part: (part[0], -len(part[1]))):
            row = used.index(min(used))
            lane[chain[0]] = row, used[row]
            used[row] += tiles_taken(chain)
        width = max(width, *used)
    return lanes, width


def lane_slots(chip: Chip, count: int, width: int) -> tuple[list[Slot], Slot]:
    """They wind down and up the chip, as the results do. The last value is the middle spare one."""
    rows, columns = chip.rows, chip.columns
    across = len(columns) // width
    down = min(-(-(count + SHARED_SLOTS) // across), len(rows) // LANE_ROWS)
    spare = across * down - count
    if spare < 1:
        raise ValueError(f"the chip has room for {across * down - 1} lanes, not {count}")
    slots = []
    for n in range(across):
        column = columns[n * (len(columns) - width) // (across - 1)]
        tops = [k * len(rows) // down for k in range(down)][:: -1 if n % 2 else 1]
        slots += [(rows[top : top + LANE_ROWS], column) for top in tops]
    hole = min(max(across // 2 * down + (down - spare) // 2, 0), count)
    return slots[:hole] + slots[hole + spare :], slots[hole + spare // 2]


def floorplan(chip: Chip, cells: dict[str, Cell]) -> dict[Cell, Tile]:
    """Gives every cell a home, and returns the tiles of those that are pinned."""
    lanes, width = lay_out_lanes(cells)
    slots, shared = lane_slots(chip, len(lanes), width)
    plan, middles = {}, defaultdict(list)
    for (owner, lane), (rows, left) in zip(lanes.items(), slots, strict=True):
        plan.update({cell: (rows[row], left + column) for cell, (row, column) in lane.items()})
        for each in (owner, owner[:1]):
            middles[each].append((rows[1], left + width // 2))
    middles[()] = [(shared[0][1], shared[1] + width // 2)]
    for cell in cells.values():
        row, column = map(fmean, zip(*middles[owner_of(cell)], strict=True))
        cell.home = round(row), round(column)

    # The program's memories come last, since relays carry their outputs anyway.
    free, memories = list(chip.memories), [c for c in cells.values() if c.kind == MEMORY]
    for cell in sorted(memories, key=lambda cell: (not owner_of(cell), ".weights." in cell.name)):
        plan[cell] = by_distance(free, cell)[0]
        free.remove(plan[cell])
    return plan

"""A first legal placement, which pays no heed to distance."""

from collections import defaultdict

from floorplan import TILE_CELLS, Tile, pinned_tile
from netlist import LOGIC, Cell, Site, carry_chains

LOCAL_TRACKS = 32


class Packing:
    def __init__(self, cells: dict[str, Cell], sites: dict[str, list[Site]], is_up5k: bool) -> None:
        self.tiles: dict[Tile, list[Cell]] = {site[:2]: [] for site in sorted(sites[LOGIC])}
        self.pinned: set[Tile] = set()
        self.joined: set[Tile] = set()
        for cell in cells.values():
            if cell.kind == LOGIC and cell.site:
                self.tiles[cell.site[:2]].append(cell)
                self.pinned.add(cell.site[:2])
            elif "RAM" in cell.kind:
                cell.site = sites[cell.kind].pop()

        chains = carry_chains(cells)
        plans = [(pinned_tile([cell.name for cell in chain], is_up5k), chain) for chain in chains]
        for tile, chain in sorted(plans, key=lambda plan: (not plan[0], -len(plan[1]))):
            self.put_chain(chain, tile or self.room_for(chain), pinned=tile is not None)

        groups = defaultdict(list)
        for cell in cells.values():
            if cell.kind == LOGIC and not cell.site:
                groups[cell.control].append(cell)
        for control in sorted(groups, key=lambda control: (not control, len(groups[control]))):
            self.put_loose(groups[control])

    def room_for(self, chain: list[Cell]) -> Tile:
        rises = range(-(-len(chain) // TILE_CELLS))
        for x, y in self.tiles:
            if all(self.tiles.get((x, y + rise)) == [] for rise in rises):
                return x, y
        raise ValueError(f"no room for the carry chain of {chain[0].name}")

    def put_chain(self, chain: list[Cell], lowest: Tile, pinned: bool) -> None:
        x, y = lowest
        for index, cell in enumerate(chain):
            tile = (x, y + index // TILE_CELLS)
            self.put(cell, tile)
            if pinned:
                self.pinned.add(tile)
            if index >= TILE_CELLS:
                self.joined.add((x, tile[1] - 1))

    def put(self, cell: Cell, tile: Tile) -> None:
        taken = {other.site[2] for other in self.tiles[tile] if other.site}
        cell.site = (*tile, min(set(range(TILE_CELLS)) - taken))
        self.tiles[tile].append(cell)

    def fits(self, cell: Cell, tile: Tile) -> bool:
        members = [cell, *self.tiles[tile]]
        tracks = sum(m.tracks for m in members) + max(m.control_tracks for m in members)
        controls = {m.control for m in members if m.control}
        return len(members) <= TILE_CELLS and len(controls) <= 1 and tracks <= LOCAL_TRACKS

    def put_loose(self, group: list[Cell]) -> None:
        """Cells with the same control. They fill the tiles that are begun before they open more."""
        left = list(group)
        for tile in sorted(self.tiles, key=lambda tile: not self.tiles[tile]):
            while left and self.fits(left[-1], tile):
                left[-1].loose = True
                self.put(left.pop(), tile)
        if left:
            raise ValueError(f"no room for {len(left)} cells such as {left[0].name}")

"""A first legal placement, which heeds only the cells' homes."""

from collections import defaultdict

from netlist import LOGIC, MEMORY, TILE_LUTS, Cell, Tile, by_distance, carry_chains, tiles_taken

LOCAL_TRACKS = 32


class Packing:
    def __init__(self, cells: dict[str, Cell], kinds: dict[Tile, str], plan: dict[Cell, Tile]):
        """`plan` pins memories, and chains by their first cells."""
        self.kinds = kinds
        self.tiles: dict[Tile, dict[int, Cell]] = {
            t: {} for t in sorted(kinds) if kinds[t] == LOGIC
        }
        self.pinned: set[Tile] = set(plan.values())
        self.joined: set[Tile] = set()
        memories = [t for t, kind in kinds.items() if kind == MEMORY and t not in self.pinned]
        for cell in cells.values():
            if cell.kind == LOGIC and cell.site:
                self.put(cell, cell.site[:2], cell.site[2])
                self.pinned.add(cell.site[:2])
            elif cell.kind == MEMORY:
                cell.site = (*(plan.get(cell) or memories.pop()), 0)

        for chain in sorted(carry_chains(cells), key=lambda c: (c[0] not in plan, -len(c))):
            self.put_chain(chain, plan.get(chain[0]) or self.room_for(chain), chain[0] in plan)

        groups = defaultdict(list)
        for cell in cells.values():
            if cell.kind == LOGIC and not cell.site:
                groups[cell.control, cell.enable, cell.lone, cell.home].append(cell)
        for group in sorted(groups.values(), key=lambda g: (not g[0].control, g[0].lone, len(g))):
            self.put_loose(group)

    def put(self, cell: Cell, tile: Tile, place: int) -> None:
        cell.site = (*tile, place)
        self.tiles[tile][place] = cell

    def room_for(self, chain: list[Cell]) -> Tile:
        for x, y in by_distance(self.tiles, chain[0]):
            if all(self.tiles.get((x, y + rise)) == {} for rise in range(tiles_taken(chain))):
                return x, y
        raise ValueError(f"no room for the carry chain of {chain[0].name}")

    def put_chain(self, chain: list[Cell], lowest: Tile, pinned: bool) -> None:
        x, y = lowest
        for index, cell in enumerate(chain):
            self.put(cell, (x, y + index // TILE_LUTS), index % TILE_LUTS)
        tiles = [(x, y + rise) for rise in range(tiles_taken(chain))]
        self.joined.update(tiles[:-1])
        if pinned:
            self.pinned.update(tiles)

    def place_for(self, cell: Cell, tile: Tile) -> int | None:
        """By the rules of is_legal in anneal.c."""
        present = self.tiles[tile]
        members = [cell, *present.values()]
        tracks = sum(m.tracks for m in members) + max(m.control_tracks for m in members)
        if len({m.control for m in members if m.control}) > 1 or tracks > LOCAL_TRACKS:
            return None
        flops = {place % TILE_LUTS: m for place, m in present.items() if m.control}
        for lut in range(TILE_LUTS):
            place = lut + TILE_LUTS * cell.lone
            clashes = lut in flops or flops.get(lut ^ 1, cell).enable != cell.enable
            if place not in present and not (cell.control and clashes):
                return place
        return None

    def put_loose(self, group: list[Cell]) -> None:
        """Cells with the same control. Of equally near tiles, they fill those that are begun."""
        left = list(group)
        for tile in by_distance(sorted(self.tiles, key=lambda at: not self.tiles[at]), group[0]):
            while left and (place := self.place_for(left[-1], tile)) is not None:
                left[-1].loose = True
                self.put(left.pop(), tile, place)
            if not left:
                return
        raise ValueError(f"no room for {len(left)} cells such as {left[0].name}")

"""Places an array design on an HX8K or a UP5K. Give it to nextpnr-ice40 as --pre-place.

nextpnr's own placer takes many minutes over a chip so full of long carry chains, if it ends at all.
The environment gives PLACER, the program built from anneal.c; SEED; CORE_HZ and LINK_HZ.
"""

import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

sys.path.insert(0, "scripts/placer")

from netlist import LOGIC, Cell, Site, read_cell
from packing import Packing
from timing import Graph

context: Any = globals()["ctx"]
input_type: Any = globals()["PortType"].PORT_IN

GRID = 34
MOVABLE_KINDS = (LOGIC, "ICESTORM_RAM")
UP5K_SLOWNESS = 2.7  # its delays are close to this multiple of the HX8K's
AIM = 0.95  # of each period, since routes are never all the shortest


def design_lines(
    cells: list[Cell], sites: dict[str, list[Site]], packing: Packing
) -> Iterator[str]:
    kinds = {site[:2]: n for n, kind in enumerate(MOVABLE_KINDS, 1) for site in sites[kind]}
    for tile in ((x, y) for x in range(GRID) for y in range(GRID)):
        yield f"{kinds.get(tile, 0)} {tile in packing.pinned:d} {tile in packing.joined:d}"
    controls: dict[tuple[str | None, ...], int] = {(): 0}
    yield str(len(cells))
    for cell in cells:
        control = controls.setdefault(cell.control, len(controls))
        fields = (*(cell.site or ()), int(cell.loose), cell.tracks, control, cell.control_tracks)
        yield " ".join(map(str, fields))


def main() -> None:
    bels, sites = {}, defaultdict(list)
    for bel in context.getBels():
        at = context.getBelLocation(bel)
        bels[at.x, at.y, at.z] = bel
        sites[context.getBelType(bel)].append((at.x, at.y, at.z))
    site_of = {bel: site for site, bel in bels.items()}

    originals = dict(sorted((name, cell) for name, cell in context.cells))
    cells = {name: read_cell(name, cell, input_type) for name, cell in originals.items()}
    for name, cell in originals.items():
        if cell.type in (LOGIC, "SB_IO"):
            cells[name].site = next((site_of[bel] for key, bel in cell.attrs if key == "BEL"), None)

    is_up5k = bool(sites["ICESTORM_SPRAM"])
    packing = Packing(cells, {kind: list(each) for kind, each in sites.items()}, is_up5k)
    scale = AIM * 1e9 / (UP5K_SLOWNESS if is_up5k else 1)
    periods = {clock: scale / int(os.environ[f"{clock.upper()}_HZ"]) for clock in ("core", "link")}
    graph = Graph(cells, periods, is_up5k)

    placed = [cell for cell in cells.values() if cell.site]
    design = "\n".join([*design_lines(placed, sites, packing), *graph.lines()])
    command = [os.environ["PLACER"], os.environ["SEED"]]
    slack, *lines = subprocess.check_output(command, input=design, text=True).splitlines()
    for cell, line in zip(placed, lines, strict=True):
        x, y, z = map(int, line.split())
        originals[cell.name].setAttr("BEL", bels[x, y, z])
    print(f"  placed with an estimated slack of {slack} ns", flush=True)


main()

"""What the placer needs to know of nextpnr's packed cells."""

from dataclasses import dataclass
from typing import Any

LOGIC = "ICESTORM_LC"
LUT_PORTS = ("I0", "I1", "I2", "I3")
Site = tuple[int, int, int]


@dataclass(eq=False)
class Cell:
    name: str
    kind: str
    inputs: dict[str, tuple[str, str]]  # by port: the cell and the port that drive it
    registered: bool
    control: tuple[str | None, ...]  # the clock, enable and reset that a tile's registers share
    control_tracks: int
    site: Site | None = None
    loose: bool = False

    @property
    def tracks(self) -> int:
        return sum(port in self.inputs for port in LUT_PORTS)


def is_global(driver: tuple[str, str]) -> bool:
    return "GLOBAL" in driver[1]


def read_cell(name: str, cell: Any) -> Cell:
    inputs = {}
    for port, info in cell.ports:
        driver = info.net.driver if info.net else None
        if driver and driver.cell and (driver.cell.name, driver.port) != (name, port):
            inputs[port] = (driver.cell.name, driver.port)
    registered = cell.type == LOGIC and int(cell.params["DFF_ENABLE"], 2) == 1
    shared = [inputs.get(port) for port in ("CLK", "CEN", "SR")] if registered else []
    control = tuple(driver and "/".join(driver) for driver in shared)
    tracks = sum(not is_global(driver) for driver in shared if driver)
    return Cell(name, cell.type, inputs, registered, control, tracks)


def carry_chains(cells: dict[str, Cell]) -> list[list[Cell]]:
    """Each from its first cell to its last."""
    following = {
        source: cell
        for cell in cells.values()
        for source, port in cell.inputs.values()
        if port == "COUT"
    }
    followers = set(following.values())
    chains = [[cells[name]] for name in sorted(following) if cells[name] not in followers]
    for chain in chains:
        while chain[-1].name in following:
            chain.append(following[chain[-1].name])
    return chains

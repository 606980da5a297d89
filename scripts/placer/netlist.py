"""What the placer needs to know of nextpnr's packed cells."""

from dataclasses import dataclass
from typing import Any

LOGIC = "ICESTORM_LC"
LUT_PORTS = ("I0", "I1", "I2", "I3")
CONSTANT = ("", "")
Site = tuple[int, int, int]


@dataclass(eq=False)
class Cell:
    name: str
    kind: str
    inputs: dict[str, tuple[str, str]]  # by port: the cell and the port that drive it
    lut_ports: list[str]  # those that its LUT's output depends on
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


def ports_that_matter(table: int) -> list[str]:
    return [
        port
        for bit, port in enumerate(LUT_PORTS)
        if any(table >> row & 1 != table >> (row ^ 1 << bit) & 1 for row in range(16))
    ]


def read_cell(name: str, cell: Any, input_type: Any) -> Cell:
    inputs = {}
    for port, info in cell.ports:
        driver = info.net.driver if info.net and info.type == input_type else None
        if driver and info.net.name.startswith("$PACKER"):
            inputs[port] = CONSTANT
        elif driver and driver.cell:
            inputs[port] = (driver.cell.name, driver.port)
    lut_ports = ports_that_matter(int(cell.params["LUT_INIT"], 2)) if cell.type == LOGIC else []
    registered = cell.type == LOGIC and int(cell.params["DFF_ENABLE"], 2) == 1
    shared = [inputs.get(port) for port in ("CLK", "CEN", "SR")] if registered else []
    control = tuple(driver and "/".join(driver) for driver in shared)
    tracks = sum(not is_global(driver) for driver in shared if driver)
    return Cell(name, cell.type, inputs, lut_ports, registered, control, tracks)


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

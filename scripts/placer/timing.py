"""The timing graph of a packed design, in nanoseconds on an HX8K."""

from collections import Counter
from collections.abc import Iterator
from graphlib import TopologicalSorter

from netlist import CONSTANT, LOGIC, LUT_PORTS, Cell, is_global

Node = tuple[str, str]  # a cell, and an output of it or REGISTER
Edge = tuple[Node, Node, bool, float]  # from, to, whether it is routed, delay

REGISTER = "D"
NEVER = 1000.0
CLOCK_PORTS = ("CLK", "RCLK", "WCLK", "CLOCK")
LUT_NS = {"I0": 0.45, "I1": 0.4, "I2": 0.38, "I3": 0.32}
ADDEND_NS = {"I1": 0.26, "I2": 0.23}
CARRY_TO_LUT_NS = 0.3
SETUP_NS = 0.35  # of an enable, a reset or a memory's input, with its longer way in
REGISTER_NS = 0.54
GLOBAL_NS = 2.9
HX8K_CARRY_NS, UP5K_CARRY_NS = 0.145, 0.125  # a cell's share of the step between tiles included
HX8K_RAM_NS, UP5K_RAM_NS = 2.15, 0.55


def edges_into(cell: Cell, cells: dict[str, Cell], carry_ns: float) -> Iterator[Edge]:
    for port, source in cell.inputs.items():
        if port in CLOCK_PORTS or source == CONSTANT:
            continue
        routed, wire = source[1] != "COUT", 0.0
        if is_global(source):
            source = cells[source[0]].inputs["USER_SIGNAL_TO_GLOBAL_BUFFER"]
            routed, wire = False, GLOBAL_NS
        if port in cell.lut_ports:
            delay = LUT_NS[port] + (0 if routed else CARRY_TO_LUT_NS)
            yield source, (cell.name, REGISTER if cell.registered else "O"), routed, delay
        elif port not in (*LUT_PORTS, "CIN"):
            yield source, (cell.name, REGISTER), routed, wire + SETUP_NS
        if cell.kind == LOGIC and port in (*ADDEND_NS, "CIN"):
            yield source, (cell.name, "COUT"), routed, ADDEND_NS.get(port, carry_ns)


class Graph:
    def __init__(self, cells: dict[str, Cell], periods: dict[str, float], is_up5k: bool) -> None:
        """periods has "link", and "core" for every other clock."""
        self.cells, self.periods = cells, periods
        self.ram_ns = UP5K_RAM_NS if is_up5k else HX8K_RAM_NS
        carry_ns = UP5K_CARRY_NS if is_up5k else HX8K_CARRY_NS
        edges = [edge for cell in cells.values() for edge in edges_into(cell, cells, carry_ns)]
        read = {source for source, *_ in edges}
        self.edges = [
            edge
            for edge in edges
            if cells[edge[0][0]].site
            and cells[edge[1][0]].site
            and (edge[1][1] == REGISTER or edge[1] in read)
        ]
        sorter: TopologicalSorter[Node] = TopologicalSorter()
        for source, sink, *_ in self.edges:
            sorter.add(sink, source)
        self.order = {node: index for index, node in enumerate(sorter.static_order())}
        self.edges.sort(key=lambda edge: self.order[edge[0]])

    def launch(self, node: Node) -> float:
        cell = self.cells[node[0]]
        if cell.registered and node[1] == "O":
            return REGISTER_NS
        return self.ram_ns if "RAM" in cell.kind and node[1] != REGISTER else -NEVER

    def deadline(self, node: Node) -> float:
        inputs = self.cells[node[0]].inputs
        clocks = [inputs[port][0] for port in CLOCK_PORTS if port in inputs]
        if node[1] != REGISTER or not clocks:
            return NEVER
        return self.periods["link" if all("link_clk" in name for name in clocks) else "core"]

    def lines(self) -> Iterator[str]:
        """As chip.c reads them. The sinks of one signal share wires, so each pulls less."""
        numbers = {name: n for n, name in enumerate(c.name for c in self.cells.values() if c.site)}
        yield str(len(self.order))
        for node in self.order:
            yield f"{numbers[node[0]]} {self.launch(node)} {self.deadline(node)}"
        fan_out = Counter(source for source, *_ in self.edges)
        yield str(len(self.edges))
        for source, sink, routed, delay in self.edges:
            tension = fan_out[source] ** -0.5
            yield f"{self.order[source]} {self.order[sink]} {routed:d} {delay:.3f} {tension:.3f}"

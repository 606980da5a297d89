"""The timing graph of a packed design."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

Node = tuple[str, str]  # a cell, and an output of it or REGISTER
Edge = tuple[Node, Node, bool, float]  # from, to, whether it is routed, delay

REGISTER = "D"
NEVER = 1000.0
AIM = 0.95  # of each period, since routes are never all the shortest


@dataclass
class Graph:
    edges: list[Edge] = field(default_factory=list)
    launches: dict[Node, float] = field(default_factory=dict)
    periods: dict[str, float] = field(default_factory=dict)  # of each clocked cell

    def lines(self, numbers: dict[str, int]) -> Iterator[str]:
        """As chip.c reads them. The sinks of one signal share wires, so each pulls less."""
        read = {source for source, *_ in self.edges}
        edges = [
            edge
            for edge in self.edges
            if edge[0][0] in numbers
            and edge[1][0] in numbers
            and (edge[1][1] == REGISTER or edge[1] in read)
        ]
        sorter: TopologicalSorter[Node] = TopologicalSorter()
        for source, sink, *_ in edges:
            sorter.add(sink, source)
        order = {node: index for index, node in enumerate(sorter.static_order())}
        yield str(len(order))
        for name, port in order:
            deadline = AIM * self.periods.get(name, NEVER) if port == REGISTER else NEVER
            yield f"{numbers[name]} {self.launches.get((name, port), -NEVER)} {deadline}"
        fan_out = Counter(source for source, *_ in edges)
        yield str(len(edges))
        for source, sink, routed, delay in sorted(edges, key=lambda edge: order[edge[0]]):
            tension = fan_out[source] ** -0.5
            yield f"{order[source]} {order[sink]} {routed:d} {delay:.3f} {tension:.3f}"

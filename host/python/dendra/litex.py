"""Adds an exported core to a LiteX SoC."""

from os import PathLike
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import wishbone
from migen import ClockSignal, Instance, ResetSignal, Signal

_ADDRESS_BITS = 4  # of a word


def add_dendra(soc: Any, folder: str | PathLike[str], name: str = "dendra") -> None:
    """Puts the core that `dendra export --bus wishbone` wrote into `folder` on the SoC's bus.

    Firmware finds it at NAME_BASE of LiteX's mem.h, and its interrupt at NAME_INTERRUPT of soc.h.
    """
    sources = [path.with_suffix(".v") for path in Path(folder).glob("*.core")]
    sources = [path for path in sources if "wb_cyc_i" in path.read_text()]
    if len(sources) != 1:
        raise ValueError(f"{folder} must hold one core, from `dendra export --bus wishbone`")
    bus, interrupt = wishbone.Interface(data_width=32), Signal()
    soc.platform.add_source(str(sources[0].resolve()))
    soc.specials += Instance(
        sources[0].stem,
        i_clk_i=ClockSignal(),
        i_rst_i=ResetSignal(),
        i_wb_cyc_i=bus.cyc,
        i_wb_stb_i=bus.stb,
        i_wb_we_i=bus.we,
        i_wb_adr_i=bus.adr[:_ADDRESS_BITS],
        i_wb_sel_i=bus.sel,
        i_wb_dat_i=bus.dat_w,
        o_wb_dat_o=bus.dat_r,
        o_wb_ack_o=bus.ack,
        o_irq_o=interrupt,
    )
    soc.bus.add_slave(name, bus, SoCRegion(size=4 << _ADDRESS_BITS, cached=False))
    if soc.irq.enabled:
        soc.irq.add(name)
        # LiteX looks for a peripheral's interrupt at its ev.irq.
        setattr(soc, name, SimpleNamespace(ev=SimpleNamespace(irq=interrupt)))

// A board's FTDI port as a transport: the UART, or the synchronous 245 FIFO.
#pragma once

#include "ftdi_bus.h"
#include "transport.h"

// Claims the port and sets every mode anew, since a port keeps those of its last owner.
// A baud rate of 0 asks for the FIFO.
dendra_status line_open(const bus_device *device, unsigned baud, transport **out,
                        dendra_error *err);

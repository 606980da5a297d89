// The bulk traffic of an open FTDI port, with many transfers queued each way so that the line never
// waits for the host. They go straight to libusb, because libftdi allows one read at a time and
// resubmits a failed transfer for ever.
#pragma once

#include <ftdi.h>

#include "transport.h"

typedef struct usb_stream usb_stream;

// Borrows the context until the stream is closed.
dendra_status stream_open(struct ftdi_context *ftdi, usb_stream **out, dendra_error *err);
// As a transport's pump. It hands over whole packets, so there must be room for one.
dendra_status stream_pump(usb_stream *stream, transport_traffic *traffic, uint64_t deadline_ns,
                          dendra_error *err);
uint64_t stream_now_ns(void);
// Drops what has not been sent.
void stream_close(usb_stream *stream);

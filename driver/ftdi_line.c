#include "ftdi_line.h"

#include <stdlib.h>

#include "dendra_link.h"
#include "ftdi_stream.h"
#include "support/error.h"

enum {
  LATENCY_MS = 2, // a part-filled packet waits this long; chips are known to lose bytes at 1
  SETUP_TIMEOUT_MS = 1000,
  UART_BITS_PER_BYTE = 10,
  FIFO_BYTES_PER_SECOND = 35000000,
  ALL_PINS = 0xFF,
  PORT_TYPE_WORD = 0, // of an FT232H's EEPROM
  PORT_TYPE_MASK = 0x0F
};

// Results of ftdi_usb_open_bus_addr.
enum { OPEN_ABSENT = -3, OPEN_REFUSED = -4, OPEN_CLAIMED = -5, OPEN_NOT_PERMITTED = -8 };

typedef struct {
  transport base;
  struct ftdi_context *ftdi;
  usb_stream *stream;
} usb_line;

static dendra_status line_pump(transport *self, transport_traffic *traffic, uint64_t deadline_ns,
                               dendra_error *err) {
  return stream_pump(((usb_line *)self)->stream, traffic, deadline_ns, err);
}

static uint64_t line_now_ns(transport *self) {
  (void)self;
  return stream_now_ns();
}

static void line_close(transport *self) {
  usb_line *line = (usb_line *)self;
  stream_close(line->stream);
  if (line->ftdi) {
    if (line->ftdi->bitbang_enabled) ftdi_disable_bitbang(line->ftdi);
    ftdi_usb_close(line->ftdi);
    ftdi_free(line->ftdi);
  }
  free(line);
}

static dendra_status fail_setup(struct ftdi_context *ftdi, dendra_error *err) {
  return fail(err, DENDRA_EDEVICE, "cannot set up the port (%s); replug the board",
              ftdi_get_error_string(ftdi));
}

static dendra_status fail_permission(dendra_error *err) {
  return fail(err, DENDRA_EDEVICE,
              "no permission to open it; copy the udev rule 60-dendra.rules (in driver/ or "
              "share/dendra/) to /etc/udev/rules.d/, then replug the board");
}

static dendra_status claim(struct ftdi_context *ftdi, const bus_device *device, dendra_error *err) {
  ftdi->module_detach_mode = AUTO_DETACH_REATACH_SIO_MODULE; // the tty comes back on closing
  ftdi_set_interface(ftdi, device->wiring->second_channel ? INTERFACE_B : INTERFACE_A);
  switch (ftdi_usb_open_bus_addr(ftdi, device->bus, device->address)) {
  case 0: return DENDRA_OK;
  case OPEN_ABSENT: return fail(err, DENDRA_EDEVICE, "the board was unplugged");
  case OPEN_REFUSED:
  case OPEN_NOT_PERMITTED: return fail_permission(err);
  case OPEN_CLAIMED:
    return fail(err, DENDRA_EDEVICE,
                "the port is busy; close the program that has it open "
                "(`fuser -v /dev/bus/usb/%03u/%03u` names it)",
                device->bus, device->address);
  default: return fail_setup(ftdi, err);
  }
}

// The bit mode comes first: libftdi scales the baud rate in any other mode.
static dendra_status set_up_common(struct ftdi_context *ftdi, dendra_error *err) {
  if (ftdi_set_bitmode(ftdi, ALL_PINS, BITMODE_RESET) < 0 ||
      ftdi_set_latency_timer(ftdi, LATENCY_MS) < 0 || ftdi_set_error_char(ftdi, 0, false) < 0 ||
      ftdi_tcioflush(ftdi) < 0)
    return fail_setup(ftdi, err);
  return DENDRA_OK;
}

// Credits take the place of handshake lines, which most of the boards lack. With the frames' last
// byte as its event character, the chip passes each reply on without waiting for its latency timer.
static dendra_status set_up_uart(struct ftdi_context *ftdi, unsigned baud, dendra_error *err) {
  if (ftdi_set_baudrate(ftdi, (int)baud) < 0 ||
      ftdi_set_line_property(ftdi, BITS_8, STOP_BIT_1, NONE) < 0 ||
      ftdi_setflowctrl(ftdi, SIO_DISABLE_FLOW_CTRL) < 0 ||
      ftdi_set_event_char(ftdi, LINK_DELIMITER, true) < 0)
    return fail_setup(ftdi, err);
  return DENDRA_OK;
}

// RTS/CTS has no pins in this mode, but FIFO programs set it lest a full buffer lose bytes.
static dendra_status set_up_fifo(struct ftdi_context *ftdi, dendra_error *err) {
  unsigned short port_type;
  if (ftdi_read_eeprom_location(ftdi, PORT_TYPE_WORD, &port_type) < 0) return fail_setup(ftdi, err);
  if ((port_type & PORT_TYPE_MASK) != CHANNEL_IS_FIFO)
    return fail(err, DENDRA_EDEVICE,
                "this FT232H is not set up as a FIFO; write ft232h-fifo.conf (in driver/ or "
                "share/dendra/) to it with ftdi_eeprom, then replug it");
  if (ftdi_setflowctrl(ftdi, SIO_RTS_CTS_HS) < 0 || ftdi_set_event_char(ftdi, 0, false) < 0 ||
      ftdi_set_bitmode(ftdi, ALL_PINS, BITMODE_SYNCFF) < 0)
    return fail_setup(ftdi, err);
  return DENDRA_OK;
}

static dendra_status start(usb_line *line, const bus_device *device, unsigned baud,
                           dendra_error *err) {
  if (!(line->ftdi = ftdi_new())) return fail(err, DENDRA_EDEVICE, "cannot start libusb");
  line->ftdi->usb_read_timeout = line->ftdi->usb_write_timeout = SETUP_TIMEOUT_MS;

  TRY(claim(line->ftdi, device, err));
  TRY(set_up_common(line->ftdi, err));
  TRY(baud ? set_up_uart(line->ftdi, baud, err) : set_up_fifo(line->ftdi, err));

  line->base.reply_window = baud ? device->wiring->buffer_bytes : SIZE_MAX;
  line->base.bytes_per_second = baud ? baud / UART_BITS_PER_BYTE : FIFO_BYTES_PER_SECOND;
  line->base.round_trip_ns = (LATENCY_MS * 1000ULL + device->wiring->frame_us) * 1000;
  return stream_open(line->ftdi, &line->stream, err);
}

dendra_status line_open(const bus_device *device, unsigned baud, transport **out,
                        dendra_error *err) {
  *out = NULL;
  if (!device->readable) return fail_permission(err);
  if (!device->wiring)
    return fail(err, DENDRA_EDEVICE, "no board has this chip; they have FT2232H, FT232H or FT231X");
  usb_line *line = calloc(1, sizeof *line);
  if (!line) return fail_memory(err);
  line->base = (transport){.pump = line_pump, .now_ns = line_now_ns, .close = line_close};
  dendra_status status = start(line, device, baud, err);
  if (status == DENDRA_OK) *out = &line->base;
  else line_close(&line->base);
  return status;
}

#include "ftdi_stream.h"

#include <libusb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "support/error.h"

enum {
  QUEUE_SLOTS = 32,
  SLOT_BYTES = 4096,
  STATUS_BYTES = 2, // lead each packet from the chip
  NS_PER_US = 1000,
  NS_PER_SECOND = 1000000000,
  CANCEL_NS = NS_PER_SECOND
};

typedef struct {
  struct libusb_transfer *transfer;
  bool pending; // libusb holds it
  uint8_t bytes[SLOT_BYTES];
} slot;

// An endpoint completes its transfers in order, so its slots are used in turn.
typedef struct {
  slot slots[QUEUE_SLOTS];
  unsigned next;
} slot_queue;

struct usb_stream {
  struct ftdi_context *ftdi;
  slot_queue reads, writes;
  int failure; // the libusb error that ended the line
};

// The raw clock, which no thread can sleep on, is the one that scripts/virtual-board supplies.
uint64_t stream_now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_RAW, &now);
  return (uint64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static void LIBUSB_CALL on_completion(struct libusb_transfer *transfer) {
  slot *owner = transfer->user_data;
  owner->pending = false;
}

// The queue's next slot once libusb has given it back, or NULL. A transfer that merely failed has
// lost some bytes, which the protocol repairs.
static slot *next_slot(usb_stream *stream, slot_queue *queue) {
  slot *next = &queue->slots[queue->next];
  if (next->pending) return NULL;
  switch (next->transfer->status) {
  case LIBUSB_TRANSFER_NO_DEVICE: stream->failure = LIBUSB_ERROR_NO_DEVICE; return NULL;
  case LIBUSB_TRANSFER_STALL: stream->failure = LIBUSB_ERROR_PIPE; return NULL;
  default: return next;
  }
}

static void submit_next(usb_stream *stream, slot_queue *queue, int endpoint, size_t size) {
  slot *next = &queue->slots[queue->next];
  queue->next = (queue->next + 1) % QUEUE_SLOTS;
  libusb_fill_bulk_transfer(next->transfer, stream->ftdi->usb_dev, endpoint, next->bytes, (int)size,
                            on_completion, next, 0);
  next->transfer->actual_length = 0;
  if (!stream->failure) stream->failure = libusb_submit_transfer(next->transfer);
  next->pending = !stream->failure;
}

// A read is one packet long, so that no reply waits for the packets behind it.
static void receive(usb_stream *stream, transport_traffic *traffic) {
  slot *read;
  for (unsigned i = 0; i < QUEUE_SLOTS && (read = next_slot(stream, &stream->reads)); i++) {
    size_t size = MAX(read->transfer->actual_length - STATUS_BYTES, 0);
    if (size > traffic->in_room - traffic->received) return;
    memcpy(traffic->in + traffic->received, read->bytes + STATUS_BYTES, size);
    traffic->received += size;
    // libftdi names the endpoints from the chip's side.
    submit_next(stream, &stream->reads, stream->ftdi->out_ep, stream->ftdi->max_packet_size);
  }
}

static void transmit(usb_stream *stream, transport_traffic *traffic) {
  slot *write;
  while (traffic->sent < traffic->out_size && !stream->failure &&
         (write = next_slot(stream, &stream->writes))) {
    size_t size = MIN(traffic->out_size - traffic->sent, (size_t)SLOT_BYTES);
    memcpy(write->bytes, traffic->out + traffic->sent, size);
    submit_next(stream, &stream->writes, stream->ftdi->in_ep, size);
    traffic->sent += size;
  }
}

// Looks for completions even when the deadline is past. False when there is no time for another
// look.
static bool await_completion(usb_stream *stream, uint64_t deadline_ns) {
  uint64_t now_ns = stream_now_ns();
  uint64_t wait_ns = deadline_ns > now_ns ? deadline_ns - now_ns + NS_PER_US - 1 : 0;
  struct timeval wait = {.tv_sec = (time_t)(wait_ns / NS_PER_SECOND),
                         .tv_usec = (suseconds_t)(wait_ns % NS_PER_SECOND / NS_PER_US)};
  int result = libusb_handle_events_timeout_completed(stream->ftdi->usb_ctx, &wait, NULL);
  if (result < 0 && result != LIBUSB_ERROR_INTERRUPTED) stream->failure = result;
  return result != LIBUSB_ERROR_INTERRUPTED && wait_ns > 0;
}

dendra_status stream_pump(usb_stream *stream, transport_traffic *traffic, uint64_t deadline_ns,
                          dendra_error *err) {
  traffic->sent = traffic->received = 0;
  for (bool may_wait = true;; may_wait = await_completion(stream, deadline_ns)) {
    receive(stream, traffic);
    transmit(stream, traffic);
    // Bytes that came before a failure are still handed over.
    if (traffic->sent || traffic->received) return DENDRA_OK;
    if (stream->failure == LIBUSB_ERROR_NO_DEVICE)
      return fail(err, DENDRA_EDEVICE, "the board was unplugged");
    if (stream->failure)
      return fail(err, DENDRA_EDEVICE, "USB transfer failed (%s); replug the board",
                  libusb_error_name(stream->failure));
    if (!may_wait) return DENDRA_OK;
  }
}

static slot *slot_at(usb_stream *stream, unsigned index) {
  return &(index < QUEUE_SLOTS ? &stream->reads : &stream->writes)->slots[index % QUEUE_SLOTS];
}

dendra_status stream_open(struct ftdi_context *ftdi, usb_stream **out, dendra_error *err) {
  *out = NULL;
  if (ftdi->max_packet_size <= STATUS_BYTES || ftdi->max_packet_size > SLOT_BYTES)
    return fail(err, DENDRA_EDEVICE, "no FTDI chip has packets of %u bytes", ftdi->max_packet_size);
  usb_stream *stream = calloc(1, sizeof *stream);
  if (!stream) return fail_memory(err);
  stream->ftdi = ftdi;
  for (unsigned i = 0; i < 2 * QUEUE_SLOTS; i++) {
    if ((slot_at(stream, i)->transfer = libusb_alloc_transfer(0))) continue;
    stream_close(stream);
    return fail_memory(err);
  }
  *out = stream;
  return DENDRA_OK;
}

static bool cancel_all(usb_stream *stream) {
  for (unsigned i = 0; i < 2 * QUEUE_SLOTS; i++)
    if (slot_at(stream, i)->pending) libusb_cancel_transfer(slot_at(stream, i)->transfer);
  uint64_t deadline_ns = stream_now_ns() + CANCEL_NS;
  for (unsigned i = 0; i < 2 * QUEUE_SLOTS; i++)
    while (slot_at(stream, i)->pending) {
      if (stream_now_ns() > deadline_ns) return false;
      await_completion(stream, deadline_ns);
    }
  return true;
}

void stream_close(usb_stream *stream) {
  // Should the kernel never give a transfer back, a leak is the lesser harm.
  if (!stream || !cancel_all(stream)) return;
  for (unsigned i = 0; i < 2 * QUEUE_SLOTS; i++) libusb_free_transfer(slot_at(stream, i)->transfer);
  free(stream);
}

// Control and bulk transfers. As in libusb, callbacks run only inside the event calls.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "stand_in.h"

enum { NS_PER_US = 1000, NS_PER_MS = 1000000, NS_PER_SECOND = 1000000000, LONGEST_WAIT_S = 60 };

int libusb_control_transfer(libusb_device_handle *handle, uint8_t type, uint8_t code,
                            uint16_t value, uint16_t index, unsigned char *bytes, uint16_t length,
                            unsigned timeout_ms) {
  (void)timeout_ms;
  request question = {.kind = ASK_CONTROL,
                      .address = handle->device->label.address,
                      .setup = {type, code, value, index, length}};
  attachment data = {.in = bytes, .in_room = type & LIBUSB_ENDPOINT_IN ? length : 0};
  return ask_bus(handle->device->context, question, data).result;
}

struct libusb_transfer *libusb_alloc_transfer(int isochronous_packets) {
  return isochronous_packets ? NULL : calloc(1, sizeof(struct libusb_transfer));
}

void libusb_free_transfer(struct libusb_transfer *transfer) {
  if (transfer && transfer->flags & LIBUSB_TRANSFER_FREE_BUFFER) free(transfer->buffer);
  free(transfer);
}

static int ask_about(struct libusb_transfer *transfer, request_kind kind, attachment data) {
  libusb_device *device = transfer->dev_handle->device;
  request question = {.kind = kind,
                      .address = device->label.address,
                      .endpoint = transfer->endpoint,
                      .transfer = transfer,
                      .length = transfer->length,
                      .wait_ns = (uint64_t)transfer->timeout * NS_PER_MS};
  return ask_bus(device->context, question, data).result;
}

int libusb_submit_transfer(struct libusb_transfer *transfer) {
  if (transfer->type != LIBUSB_TRANSFER_TYPE_BULK || transfer->length > MAX_DATA_BYTES)
    return LIBUSB_ERROR_NOT_SUPPORTED;
  if (transfer->length < 0) return LIBUSB_ERROR_INVALID_PARAM;
  size_t size = transfer->endpoint & LIBUSB_ENDPOINT_IN ? 0 : transfer->length;
  return ask_about(transfer, ASK_SUBMIT, (attachment){.out = transfer->buffer, .out_size = size});
}

int libusb_cancel_transfer(struct libusb_transfer *transfer) {
  return ask_about(transfer, ASK_CANCEL, (attachment){0});
}

// False if no transfer was complete in time.
static bool complete_one(libusb_context *context, uint64_t wait_ns) {
  uint8_t bytes[MAX_DATA_BYTES];
  reply answer = ask_bus(context, (request){.kind = ASK_REAP, .wait_ns = wait_ns},
                         (attachment){.in = bytes, .in_room = sizeof bytes});
  if (answer.result < 0) return false;
  struct libusb_transfer *transfer = answer.transfer;
  transfer->status = answer.status;
  transfer->actual_length = answer.result;
  if (transfer->endpoint & LIBUSB_ENDPOINT_IN) memcpy(transfer->buffer, bytes, answer.result);
  transfer->callback(transfer);
  return true;
}

int libusb_handle_events_timeout_completed(libusb_context *context, struct timeval *wait,
                                           int *completed) {
  context = context_or_default(context);
  if (completed && *completed) return LIBUSB_SUCCESS;
  if (atomic_exchange(&context->interrupted, false)) return LIBUSB_ERROR_INTERRUPTED;
  // Even a mere look takes time, or a program that polls would stop the clock.
  uint64_t wait_ns = MIN(wait->tv_sec, LONGEST_WAIT_S) * NS_PER_SECOND + wait->tv_usec * NS_PER_US;
  for (wait_ns = MAX(wait_ns, 1); complete_one(context, wait_ns);) wait_ns = 0;
  return LIBUSB_SUCCESS;
}

int libusb_handle_events_timeout(libusb_context *context, struct timeval *wait) {
  return libusb_handle_events_timeout_completed(context, wait, NULL);
}

static void LIBUSB_CALL note_completion(struct libusb_transfer *transfer) {
  *(int *)transfer->user_data = true;
}

int libusb_bulk_transfer(libusb_device_handle *handle, unsigned char endpoint, unsigned char *bytes,
                         int length, int *moved, unsigned timeout_ms) {
  struct libusb_transfer transfer = {0};
  int completed = false;
  libusb_fill_bulk_transfer(&transfer, handle, endpoint, bytes, length, note_completion, &completed,
                            timeout_ms);
  int result = libusb_submit_transfer(&transfer);
  if (result < 0) return result;
  while (!completed)
    libusb_handle_events_timeout(handle->device->context, &(struct timeval){.tv_sec = 1});
  if (moved) *moved = transfer.actual_length;
  switch (transfer.status) {
  case LIBUSB_TRANSFER_COMPLETED: return LIBUSB_SUCCESS;
  case LIBUSB_TRANSFER_TIMED_OUT: return LIBUSB_ERROR_TIMEOUT;
  case LIBUSB_TRANSFER_NO_DEVICE: return LIBUSB_ERROR_NO_DEVICE;
  case LIBUSB_TRANSFER_OVERFLOW: return LIBUSB_ERROR_OVERFLOW;
  default: return LIBUSB_ERROR_IO;
  }
}

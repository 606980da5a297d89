#include "support/test_line.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <sys/param.h>

#include "sim.h"
#include "support/error.h"
#include "support/random_model.h"

enum { QUEUE_SIZE = 1 << 17, CLOCKS_PER_BYTE = 6, NS_PER_S = 1000000000 };

const line_speed FT2232H_SPEED = {600000, 4096, 2000000}, FT231X_SPEED = {300000, 512, 3000000};

typedef struct {
  uint8_t bytes[QUEUE_SIZE];
  size_t pushed, popped;
} byte_queue;

typedef struct {
  transport base;
  line_speed speed;
  line_controls *controls;
  random_source random;
  const sim_plugin *plugin;
  sim_machine *board;
  byte_queue queues[DIRECTIONS];
  uint64_t now_ns, delivery_ns;
  unsigned owners;
} test_line;

static size_t queue_size(const byte_queue *queue) { return queue->pushed - queue->popped; }
static void push(byte_queue *queue, uint8_t byte) {
  queue->bytes[queue->pushed++ % QUEUE_SIZE] = byte;
}
static uint8_t pop(byte_queue *queue) { return queue->bytes[queue->popped++ % QUEUE_SIZE]; }

// What arrives for one byte that is sent: none, one or two.
static size_t carry(test_line *self, line_direction direction, uint8_t byte, uint8_t out[2]) {
  line_controls *controls = self->controls;
  line_fault fault = FAULT_NONE;
  if (++controls->moved[direction] == controls->fault_at[direction]) fault = controls->fault;
  if (random_unit(&self->random) < controls->error_rate[direction])
    fault = 1 + random_below(&self->random, FAULTS - 1);

  if (fault == FAULT_DAMAGE) byte ^= 1 + random_below(&self->random, UINT8_MAX);
  out[0] = out[1] = fault == FAULT_ZERO ? 0 : byte;
  return fault == FAULT_LOSS || controls->mute ? 0 : fault == FAULT_DOUBLE ? 2 : 1;
}

static void power_on(test_line *self) {
  if (self->board) self->plugin->destroy(self->board);
  self->board = self->plugin->create(NULL, 0);
}

static void pass_byte_time(test_line *self) {
  uint8_t requests[2], reply, replies[2];
  transport_traffic wires = {.out = requests, .in = &reply, .in_room = 1};
  if (queue_size(&self->queues[TO_BOARD])) {
    wires.out_size = carry(self, TO_BOARD, pop(&self->queues[TO_BOARD]), requests);
    if (self->controls->moved[TO_BOARD] == self->controls->reset_at) power_on(self);
  }
  for (uint64_t left = CLOCKS_PER_BYTE; left;) {
    left -= self->plugin->run(self->board, &wires, left, NULL);
    wires.out += wires.sent;
    wires.out_size -= wires.sent;
    wires.in_room -= wires.received;
  }
  byte_queue *chip = &self->queues[TO_HOST];
  size_t count = wires.in_room ? 0 : carry(self, TO_HOST, reply, replies);
  for (size_t i = 0; i < count; i++)
    if (queue_size(chip) < self->speed.chip_buffer) push(chip, replies[i]);
    else self->controls->overruns++;
  self->now_ns += NS_PER_S / self->speed.bytes_per_second;
}

static bool is_due(const test_line *self, size_t count) {
  return count && self->controls->moved[TO_BOARD] >= count;
}

static dendra_status pump(transport *base, transport_traffic *traffic, uint64_t deadline_ns,
                          dendra_error *err) {
  test_line *self = (test_line *)base;
  line_controls *controls = self->controls;
  traffic->sent = traffic->received = 0;
  if (is_due(self, controls->unplug_at)) return fail(err, DENDRA_EDEVICE, "unplugged");
  if (is_due(self, controls->stall_at)) {
    controls->stall_at = 0;
    for (uint64_t end = self->now_ns + controls->stall_ns; self->now_ns < end;)
      pass_byte_time(self);
    return DENDRA_OK;
  }

  byte_queue *out = &self->queues[TO_BOARD], *in = &self->queues[TO_HOST];
  while (traffic->sent < traffic->out_size && queue_size(out) < QUEUE_SIZE)
    push(out, traffic->out[traffic->sent++]);
  while (!traffic->sent && !traffic->received && self->now_ns < deadline_ns) {
    pass_byte_time(self);
    if (self->now_ns < self->delivery_ns) continue;
    self->delivery_ns = self->now_ns + self->speed.latency_ns;
    while (traffic->received < traffic->in_room && queue_size(in))
      traffic->in[traffic->received++] = pop(in);
  }
  return DENDRA_OK;
}

static uint64_t now_ns(transport *base) { return ((test_line *)base)->now_ns; }

static void close_line(transport *base) {
  test_line *self = (test_line *)base;
  if (--self->owners) return;
  self->plugin->destroy(self->board);
  free(self);
}

transport *test_line_open(line_speed speed, line_controls *controls, uint64_t seed) {
  test_line *self = calloc(1, sizeof *self);
  if (!self) abort();
  self->base = (transport){.pump = pump,
                           .now_ns = now_ns,
                           .close = close_line,
                           .reply_window = speed.chip_buffer,
                           .bytes_per_second = speed.bytes_per_second,
                           .round_trip_ns = speed.latency_ns * 3 / 2};
  self->speed = speed;
  self->controls = controls;
  self->random.state = seed;
  self->owners = 1;
  REQUIRE_OK(sim_find_plugin("echo", &self->plugin, &err));
  power_on(self);
  return &self->base;
}

void test_line_inject(transport *line, line_direction direction, const uint8_t *bytes,
                      size_t size) {
  for (size_t i = 0; i < size; i++) push(&((test_line *)line)->queues[direction], bytes[i]);
}

void test_line_retain(transport *line) { ((test_line *)line)->owners++; }

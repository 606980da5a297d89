// Drives the core behind its Wishbone or AXI-Lite registers, from firmware. It needs no library.
#ifndef DENDRA_BUS_H
#define DENDRA_BUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "dendra_registers.h"

// The reads of STATUS after which a wait gives up.
#ifndef DENDRA_BUS_PATIENCE
#define DENDRA_BUS_PATIENCE 1000000
#endif

// The address of the core's registers.
typedef volatile uint32_t *dendra_bus;

typedef enum {
  DENDRA_BUS_OK,
  DENDRA_BUS_ABSENT,   // no core answers at this address
  DENDRA_BUS_UNSUITED, // the image was exported for a core with other parameters
  DENDRA_BUS_FAULT,    // an access was lost; reset the core
  DENDRA_BUS_TIMEOUT   // the core holds no model, or its answers are not being taken
} dendra_bus_status;

static inline bool dendra_bus_is(dendra_bus bus, int status_bit) {
  return bus[DENDRA_REG_STATUS] >> status_bit & 1;
}

static inline dendra_bus_status dendra_bus_wait(dendra_bus bus, int status_bit) {
  for (uint32_t tries = 0; tries < DENDRA_BUS_PATIENCE; tries++) {
    uint32_t status = bus[DENDRA_REG_STATUS];
    if (status >> DENDRA_STATUS_FAULT & 1) return DENDRA_BUS_FAULT;
    if (status >> status_bit & 1) return DENDRA_BUS_OK;
  }
  return DENDRA_BUS_TIMEOUT;
}

// Drops the rows and answers under way, and clears a fault. The model stays.
static inline void dendra_bus_reset(dendra_bus bus) { bus[DENDRA_REG_RESET] = 1; }

// The interrupt is high while one of these bits of STATUS is.
static inline void dendra_bus_interrupts(dendra_bus bus, uint32_t status_bits) {
  bus[DENDRA_REG_INTERRUPTS] = status_bits;
}

static inline dendra_bus_status dendra_bus_send(dendra_bus bus, int reg, uint16_t data, bool last) {
  dendra_bus_status status = dendra_bus_wait(bus, DENDRA_STATUS_ROOM);
  if (status == DENDRA_BUS_OK) bus[reg] = data | (uint32_t)last << DENDRA_LAST_BIT;
  return status;
}

// Sends one packet to the core's weights. It is taken once the rows under way have been answered.
static inline dendra_bus_status dendra_bus_send_packet(dendra_bus bus, const uint8_t *bytes,
                                                       size_t size) {
  dendra_bus_status status = DENDRA_BUS_OK;
  for (size_t i = 0; i < size && status == DENDRA_BUS_OK; i++)
    status = dendra_bus_send(bus, DENDRA_REG_IMAGE, bytes[i], i + 1 == size);
  return status == DENDRA_BUS_OK ? dendra_bus_wait(bus, DENDRA_STATUS_ROOM) : status;
}

// The first words of a shape must match. The rest are sizes of memories, which may be larger.
static inline bool dendra_bus_suits(dendra_bus bus, const uint32_t *shape) {
  for (int i = 0; i < DENDRA_SHAPE_WORDS; i++) {
    uint32_t own = bus[DENDRA_REG_SHAPE + i];
    if (i < DENDRA_SHAPE_EXACT ? own != shape[i] : own < shape[i]) return false;
  }
  return true;
}

// Makes ready for an image of this shape, and drops what was under way. A refusal changes nothing.
static inline dendra_bus_status dendra_bus_begin(dendra_bus bus, const uint32_t *shape) {
  if (bus[DENDRA_REG_IDENTITY] != DENDRA_IDENTITY) return DENDRA_BUS_ABSENT;
  if (!dendra_bus_suits(bus, shape)) return DENDRA_BUS_UNSUITED;
  dendra_bus_reset(bus);
  return DENDRA_BUS_OK;
}

// Replaces the model.
static inline dendra_bus_status dendra_bus_load(dendra_bus bus, const uint32_t *shape,
                                                const uint8_t *image, size_t size) {
  dendra_bus_status status = dendra_bus_begin(bus, shape);
  return status == DENDRA_BUS_OK ? dendra_bus_send_packet(bus, image, size) : status;
}

// Sends one value of a row, or one channel's sample. `last` ends a row, or a recording.
static inline dendra_bus_status dendra_bus_put(dendra_bus bus, int16_t value, bool last) {
  return dendra_bus_send(bus, DENDRA_REG_VALUE, (uint16_t)value, last);
}

// Takes the next answer if there is one, and never waits.
static inline bool dendra_bus_take(dendra_bus bus, uint32_t *answer) {
  if (!dendra_bus_is(bus, DENDRA_STATUS_ANSWER)) return false;
  *answer = bus[DENDRA_REG_ANSWER];
  return true;
}

// Sends a row and waits for its answer. The answers to earlier rows must have been taken.
static inline dendra_bus_status dendra_bus_classify(dendra_bus bus, const int16_t *row,
                                                    size_t count, uint32_t *answer) {
  dendra_bus_status status = DENDRA_BUS_OK;
  for (size_t i = 0; i < count && status == DENDRA_BUS_OK; i++)
    status = dendra_bus_put(bus, row[i], i + 1 == count);
  if (status == DENDRA_BUS_OK) status = dendra_bus_wait(bus, DENDRA_STATUS_ANSWER);
  *answer = status == DENDRA_BUS_OK ? bus[DENDRA_REG_ANSWER] : 0;
  return status;
}

#endif

// Keeps a core's program the same as the learner's pairs, by sending only the slots that changed.
#pragma once

#include "dendra_array_defs.h"
#include "dendra_bus.h"
#include "runtime/learn.h"
#include "runtime/slot.h"

typedef struct {
  const uint8_t *heads;       // SLOT_HEAD_BYTES a slot
  const uint16_t *cell_pairs; // by slot and cell: one more than its pair's number, or 0
  size_t slot_count, cells;
  uint8_t mode[1 + ARRAY_MODE_BYTES];
  int32_t offset; // what the mode takes from a total, beside the threshold
} patch_program;

static inline bool patch_pair_changed(const learn_state *state, size_t pair) {
  const learn_class *each = state->classes + state->class_count - 1;
  while (state->dendrites[each->first_dendrite].first_pair > pair) each--;
  return each->changed;
}

// Writes a slot's record, or a skip if the core has it already, and returns the size.
static inline size_t patch_record(const patch_program *program, const learn_state *state,
                                  size_t slot, bool whole, uint8_t *record) {
  static const model_pair absent = {0, NO_LO, NO_HI};
  const uint16_t *numbers = program->cell_pairs + slot * program->cells;
  size_t size = slot_record_size(program->cells);
  for (size_t cell = 0; !whole && cell < program->cells; cell++)
    whole = numbers[cell] && patch_pair_changed(state, numbers[cell] - 1U);
  record[0] = 1 << ARRAY_RECORD_SKIP;
  if (!whole) return 1;
  for (size_t i = 0; i < size; i++)
    record[i] = i < SLOT_HEAD_BYTES ? program->heads[slot * SLOT_HEAD_BYTES + i] : 0;
  for (size_t cell = 0; cell < program->cells; cell++)
    slot_put_pair(record + SLOT_HEAD_BYTES, program->cells, cell,
                  ring_pair_of(numbers[cell] ? state->pairs[numbers[cell] - 1] : absent));
  return size;
}

// It is one packet, so the core answers every row wholly by the old model or by the new one.
static inline dendra_bus_status patch_send(dendra_bus bus, const patch_program *program,
                                           learn_state *state, bool whole) {
  uint8_t record[SLOT_HEAD_BYTES + 3 * ARRAY_MAX_CELLS];
  dendra_bus_status status =
      dendra_bus_send(bus, DENDRA_REG_IMAGE, 1 << ARRAY_RECORD_REWIND, false);
  for (size_t slot = 0; slot < program->slot_count; slot++) {
    size_t size = patch_record(program, state, slot, whole, record);
    for (size_t i = 0; i < size && status == DENDRA_BUS_OK; i++)
      status = dendra_bus_send(bus, DENDRA_REG_IMAGE, record[i], false);
  }
  uint32_t offset = (uint32_t)(program->offset + state->classes->threshold);
  for (size_t i = 0; i < sizeof program->mode; i++) {
    bool in_offset = i > ARRAY_MODE_OFFSET && i <= ARRAY_MODE_FORM;
    record[i] = in_offset ? (uint8_t)(offset >> 8 * (i - 1 - ARRAY_MODE_OFFSET)) : program->mode[i];
  }
  if (status == DENDRA_BUS_OK) status = dendra_bus_send_packet(bus, record, sizeof program->mode);
  for (size_t c = 0; status == DENDRA_BUS_OK && c < state->class_count; c++)
    state->classes[c].changed = false;
  return status;
}

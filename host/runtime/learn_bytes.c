#include "learn_bytes.h"

enum { SAVED_MARK = 0x314C4E44, SAVED_CRC_BYTES = 4 }; // "DNL1"

// Walks the state once. It reads `from` or writes `to` where one is given, and sums what it passes.
typedef struct {
  const uint8_t *from;
  uint8_t *to;
  size_t size;
  uint32_t crc;
} byte_walk;

static uint32_t pass_number(byte_walk *walk, uint32_t number, int bytes) {
  uint32_t passed = 0;
  for (int shift = 0; shift < 8 * bytes; shift += 8, walk->size++) {
    uint8_t byte = walk->from ? walk->from[walk->size] : (uint8_t)(number >> shift);
    if (walk->to) walk->to[walk->size] = byte;
    passed |= (uint32_t)byte << shift;
    walk->crc ^= byte;
    for (int bit = 0; bit < 8; bit++) walk->crc = walk->crc >> 1 ^ (walk->crc & 1 ? 0xEDB88320 : 0);
  }
  return passed;
}

#define PASS(type, field) ((field) = (type)pass_number(walk, (uint32_t)(field), sizeof(type)))

static void pass_seat(byte_walk *walk, learn_seat *seat) {
  PASS(int32_t, seat->seen);
  PASS(int32_t, seat->rival);
  for (size_t r = 0; r < SEAT_READS; r++)
    PASS(uint16_t, seat->profile.mean[r]), PASS(uint16_t, seat->profile.spread[r]);
  for (size_t i = 0; i < SEAT_NAME_BYTES; i++) PASS(char, seat->name[i]);
}

static void pass_state(byte_walk *walk, learn_state *self) {
  pass_number(walk, SAVED_MARK, 4);
  PASS(uint32_t, self->fingerprint);
  PASS(uint32_t, self->saves);
  for (size_t p = 0; p < self->pair_count; p++)
    PASS(int16_t, self->pairs[p].lo), PASS(int16_t, self->pairs[p].hi);
  for (size_t f = 0; f < self->feature_count; f++)
    PASS(uint8_t, self->guards[f].lowest), PASS(uint8_t, self->guards[f].highest);
  for (size_t c = 0; c < self->class_count; c++) {
    PASS(int32_t, self->classes[c].threshold);
    PASS(uint8_t, self->classes[c].role);
    if (c >= self->trained_count) pass_seat(walk, &self->seats[c - self->trained_count]);
  }
}

#undef PASS

static void begin_walk(byte_walk *walk, const uint8_t *from, uint8_t *to) {
  walk->from = from;
  walk->to = to;
  walk->size = 0;
  walk->crc = UINT32_MAX;
}

RUNTIME_API size_t learn_saved_size(learn_state *self) {
  byte_walk walk;
  begin_walk(&walk, NULL, NULL);
  pass_state(&walk, self);
  return walk.size + SAVED_CRC_BYTES;
}

RUNTIME_API uint32_t learn_fingerprint(learn_state *self) {
  byte_walk walk;
  begin_walk(&walk, NULL, NULL);
  pass_state(&walk, self);
  for (size_t p = 0; p < self->pair_count; p++) pass_number(&walk, self->pairs[p].input, 2);
  return ~walk.crc;
}

RUNTIME_API int learn_save(learn_state *self, uint8_t *bytes) {
  byte_walk walk;
  begin_walk(&walk, NULL, bytes);
  self->saves++;
  pass_state(&walk, self);
  pass_number(&walk, ~walk.crc, SAVED_CRC_BYTES);
  return self->saves & 1;
}

// The copy's count of saves, or 0 if it is damaged or another model's.
static uint32_t check_copy(const learn_state *self, const uint8_t *copy, size_t size) {
  byte_walk walk;
  begin_walk(&walk, copy, NULL);
  if (*copy != (uint8_t)SAVED_MARK || pass_number(&walk, 0, 4) != SAVED_MARK ||
      pass_number(&walk, 0, 4) != self->fingerprint)
    return 0;
  uint32_t saves = pass_number(&walk, 0, 4);
  while (walk.size < size - SAVED_CRC_BYTES) pass_number(&walk, 0, 1);
  uint32_t crc = ~walk.crc;
  return pass_number(&walk, 0, SAVED_CRC_BYTES) == crc ? saves : 0;
}

RUNTIME_API bool learn_restore(learn_state *self, const uint8_t *bytes, size_t size) {
  size_t copy_size = learn_saved_size(self);
  const uint8_t *latest = NULL;
  uint32_t most = 0;
  for (size_t start = 0; start + copy_size <= size; start++) {
    uint32_t saves = check_copy(self, bytes + start, copy_size);
    if (saves > most) most = saves, latest = bytes + start;
  }
  if (!latest) return false;
  byte_walk walk;
  begin_walk(&walk, latest, NULL);
  pass_state(&walk, self);
  for (size_t c = 0; c < self->class_count; c++) self->classes[c].changed = true;
  return true;
}

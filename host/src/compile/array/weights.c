// Writes a pass's slots as records of the weight stream.
#include <stdlib.h>
#include <sys/param.h>

#include "compile/array/schedule.h"
#include "runtime/slot.h"
#include "support/bytes.h"
#include "support/error.h"

enum { REWIND_SIZE = 1, WEIGHT_HALF_BITS = 4 };

_Static_assert(SLOT_HEAD_BYTES == 1 + ARRAY_SLOT_CENTRES,
               "the runtime must agree with the Verilog");

typedef struct {
  const array_draft *draft;
  const engine_pass *pass;
  size_t record_size;
} slot_writer;

static ring_pair absent_pair(void) { return ring_pair_of((model_pair){0, NO_LO, NO_HI}); }

// A pair of the greatest radius holds every code, so once grown it can never bind.
static ring_pair grown(ring_pair pair, int growth) {
  pair.radius += growth;
  return pair.radius > CODE_MAX ? absent_pair() : pair;
}

// An absent pair, but for a weight in the low bits of its two bytes. Its margin stays far above 0.
static ring_pair weight_pair(unsigned weight) {
  ring_pair pair = absent_pair();
  pair.centre -= (int)(weight % (1U << WEIGHT_HALF_BITS));
  pair.radius -= (int)(weight >> WEIGHT_HALF_BITS);
  return pair;
}

static uint8_t *slot_at(const slot_writer *self, size_t slot) {
  return self->pass->weights + REWIND_SIZE + slot * self->record_size + 1;
}

static void put_pair(const slot_writer *self, size_t slot, size_t cell, ring_pair pair) {
  slot_put_pair(slot_at(self, slot) + ARRAY_SLOT_CENTRES, self->draft->shape->cells, cell, pair);
}

static void put_flags(const slot_writer *self, size_t slot, unsigned flags) {
  slot_at(self, slot)[ARRAY_SLOT_FLAGS] |= (uint8_t)flags;
}

// An input that the row lacks meets no pair, so any of the row's bytes will do for it.
static void put_empty_slot(const slot_writer *self, size_t slot) {
  const array_draft *draft = self->draft;
  size_t address = array_row_start(draft->shape, self->pass) +
                   input_set_place(&draft->inputs, draft->sequence[slot]);
  address %= draft->shape->features;
  uint8_t *fields = slot_at(self, slot);
  fields[-1] = 1 << ARRAY_RECORD_SLOT;
  bytes_write(fields + ARRAY_SLOT_FEATURE, address, ARRAY_SLOT_CENTRES - ARRAY_SLOT_FEATURE);
  for (size_t cell = 0; cell < draft->shape->cells; cell++)
    put_pair(self, slot, cell, absent_pair());
}

// pair_of is all NULL, by input, before and after.
static void put_box(const slot_writer *self, size_t j, const model_pair **pair_of) {
  const array_draft *draft = self->draft;
  array_box box = draft->jobs[j].box;
  array_place place = draft->places[j];
  size_t cells = draft->shape->cells;
  for (size_t p = 0; p < box.pair_count; p++) pair_of[box.pairs[p].input] = &box.pairs[p];
  for (size_t slot = place.start; slot < place.end; slot++) {
    const model_pair **pair = &pair_of[draft->sequence[slot]];
    if (!*pair) continue;
    size_t cell = (slot - place.start) % cells;
    put_pair(self, slot, cell, grown(ring_pair_of(**pair), box.growth));
    self->pass->cell_pairs[slot * cells + cell] = (uint32_t)(*pair - draft->model->pairs) + 1;
    *pair = NULL;
  }
  put_flags(self, place.start, 1 << ARRAY_FLAG_FIRST);
  put_flags(self, place.end, (unsigned)box.negate << ARRAY_FLAG_NEGATE);
}

// Adds the fold to the total, in the slot in which its last job ends.
static void put_vote(const slot_writer *self, const array_job *job, size_t slot) {
  unsigned vote = ARRAY_VOTE_MARGIN;
  if (job->box.weight) {
    vote = ARRAY_VOTE_STEP;
    put_pair(self, slot - 1, self->draft->shape->cells - 1, weight_pair(job->box.weight));
  } else if (job->piece.kind != PIECE_SUM || job->box.bias) {
    vote = ARRAY_VOTE_SIGNED;
  }
  put_flags(self, slot, vote << ARRAY_FLAG_VOTE);
}

// Writes jobs that make one fold: a lone vote, a union, or all the dendrites of a piece.
static void put_fold(const slot_writer *self, size_t first, size_t end,
                     const model_pair **pair_of) {
  const array_draft *draft = self->draft;
  unsigned above = 1 << ARRAY_FLAG_TAKE_ABOVE, below = 1 << ARRAY_FLAG_TAKE_BELOW;
  uint32_t earliest = UINT32_MAX, latest = 0;
  for (size_t j = first; j < end; j++) {
    put_box(self, j, pair_of);
    put_flags(self, draft->places[j].end, draft->jobs[j].join_max ? above : below);
    earliest = MIN(earliest, draft->places[j].end);
    latest = MAX(latest, draft->places[j].end);
  }
  put_flags(self, earliest, above | below);
  put_vote(self, &draft->jobs[first], latest);
}

// Writes the jobs of the piece that begins with job *next, and moves *next past them.
static void put_piece(const slot_writer *self, size_t *next, const model_pair **pair_of) {
  size_t first = *next;
  put_flags(self, array_draft_piece_end(self->draft, next), 1 << ARRAY_FLAG_EMIT);
  for (size_t end; first < *next; first = end) {
    const array_job *job = &self->draft->jobs[first];
    end = job->piece.kind == PIECE_SUM ? first + MAX(job->union_size, 1) : *next;
    put_fold(self, first, end, pair_of);
  }
}

dendra_status array_write_weights(const array_draft *draft, engine_pass *pass, dendra_error *err) {
  size_t cells = draft->shape->cells, last_slot = 0;
  for (size_t j = 0; j < draft->count; j++) last_slot = MAX(last_slot, draft->places[j].end);
  slot_writer self = {.draft = draft, .pass = pass, .record_size = slot_record_size(cells)};
  pass->weight_size = REWIND_SIZE + (last_slot + 1) * self.record_size;
  pass->weights = calloc(pass->weight_size, 1);
  pass->cell_pairs = calloc((last_slot + 1) * cells, sizeof *pass->cell_pairs);
  if (!pass->weights || !pass->cell_pairs) return fail_memory(err);
  const model_pair **pair_of = calloc(model_input_count(draft->model), sizeof(const model_pair *));
  if (!pair_of) return fail_memory(err);

  pass->weights[0] = 1 << ARRAY_RECORD_REWIND;
  for (size_t slot = 0; slot <= last_slot; slot++) put_empty_slot(&self, slot);
  for (size_t next = 0; next < draft->count;) put_piece(&self, &next, pair_of);
  put_flags(&self, last_slot, 1 << ARRAY_FLAG_STOP);
  free(pair_of);
  return DENDRA_OK;
}

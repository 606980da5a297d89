#include "train/boxes/cover.h"

#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/grow.h"

enum {
  // A hole takes time in proportion to the rows. Where they are many and it cuts out few, they are
  // halved first, which keeps noisy tables from taking quadratic time.
  MANY_ROWS = 2048,
  POOR_YIELD = 256, // rows looked at for each one cut out
  // Small problems are covered several times, partly at random, and the fewest holes win.
  ATTEMPT_CELLS = 1 << 14,
  MOST_ATTEMPTS = 256
};

typedef struct {
  const cover_plan *plan;
  const box_set *rows;
  uint8_t *region, *hole;
  random_source random;
  size_t cut, total;
  hole_list holes;
} coverer;

void hole_list_free(hole_list *holes) {
  free(holes->dendrites);
  free(holes->pairs);
  *holes = (hole_list){0};
}

// An inhibitory dendrite gives 0 on its faces, which still fires, so they lie just outside the
// hole.
static dendra_status record_hole(coverer *self) {
  hole_list *holes = &self->holes;
  model_dendrite dendrite = {.first_pair = (uint32_t)holes->pair_count, .inhibitory = true};
  for (size_t f = 0; f < self->rows->shape.features; f++) {
    int lo = self->hole[f], hi = self->hole[self->rows->shape.stride + f];
    if (lo == 0 && hi == CODE_MAX) continue;
    if (!GROW(holes->pairs, holes->pair_room, holes->pair_count + 1)) return DENDRA_ENOMEM;
    holes->pairs[holes->pair_count++] =
        (model_pair){(uint16_t)f, lo == 0 ? NO_LO : lo - 1, hi == CODE_MAX ? NO_HI : hi + 1};
    dendrite.pair_count++;
  }
  if (!GROW(holes->dendrites, holes->dendrite_room, holes->dendrite_count + 1))
    return DENDRA_ENOMEM;
  holes->dendrites[holes->dendrite_count++] = dendrite;
  holes->margin = MIN(holes->margin, self->plan->tools->margin);
  return DENDRA_OK;
}

static dendra_status cover_region(coverer *self, row_list own, row_list foreign);

static dendra_status cover_part(coverer *self, box_face side, row_list own, row_list foreign) {
  uint8_t whole = self->region[side.place];
  self->region[side.place] = side.code;
  dendra_status status = cover_region(self, own, foreign);
  self->region[side.place] = whole;
  return status;
}

static row_list rows_after(row_list all, row_list front) {
  return (row_list){all.rows + front.count, all.count - front.count};
}

static dendra_status cover_halves(coverer *self, box_face side, row_list own, row_list foreign) {
  size_t stride = self->rows->shape.stride;
  box_face other = side.place < stride ? (box_face){side.place + stride, side.code - 1}
                                       : (box_face){side.place - stride, side.code + 1};
  row_list own_inside = rows_inside_face(self->rows, own, side);
  row_list foreign_inside = rows_inside_face(self->rows, foreign, side);
  TRY(cover_part(self, side, own_inside, foreign_inside));
  return cover_part(self, other, rows_after(own, own_inside), rows_after(foreign, foreign_inside));
}

static dendra_status cover_region(coverer *self, row_list own, row_list foreign) {
  row_list uncut = foreign;
  while (uncut.count) {
    size_t cut = hole_grow(self->plan->tools, self->region, own, foreign, uncut.count, self->hole);
    TRY(record_hole(self));
    uncut.count -= cut;
    self->cut += cut;
    TRY(self->plan->report(self->plan->context, (double)self->cut / (double)self->total));

    size_t rows = own.count + foreign.count;
    box_face side;
    if (uncut.count && rows >= MANY_ROWS && cut * POOR_YIELD < rows &&
        halving_face(self->rows, own, uncut, &side))
      return cover_halves(self, side, own, uncut);
  }
  return DENDRA_OK;
}

static bool beats(const hole_list *holes, const hole_list *best) {
  if (holes->dendrite_count == best->dendrite_count) return holes->margin > best->margin;
  return holes->dendrite_count < best->dendrite_count;
}

static dendra_status keep_best_cover(coverer *self, row_list own, row_list foreign,
                                     hole_list *best) {
  box_shape shape = self->rows->shape;
  size_t rows = own.count + foreign.count;
  size_t attempts =
      rows < SAMPLE_ROWS ? MIN(1 + ATTEMPT_CELLS / (rows * shape.features), MOST_ATTEMPTS) : 1;
  self->total = attempts * foreign.count;
  memset(self->region + shape.stride, CODE_MAX, shape.stride);
  for (size_t attempt = 0; attempt < attempts; attempt++) {
    self->plan->tools->random = attempt > 0 ? &self->random : NULL;
    self->holes.dendrite_count = self->holes.pair_count = 0;
    self->holes.margin = CODE_MAX;
    TRY(cover_region(self, own, foreign));
    if (attempt > 0 && !beats(&self->holes, best)) continue;
    hole_list beaten = *best;
    *best = self->holes;
    self->holes = beaten;
  }
  return DENDRA_OK;
}

dendra_status cover_rows(const cover_plan *plan, row_list own, row_list foreign, hole_list *out) {
  *out = (hole_list){0};
  const box_set *rows = plan->tools->rows;
  uint8_t *boxes = calloc(2, box_bytes(rows->shape));
  if (!boxes) return DENDRA_ENOMEM;
  coverer self = {.plan = plan,
                  .rows = rows,
                  .region = boxes,
                  .hole = boxes + box_bytes(rows->shape),
                  .random = {plan->seed}};
  dendra_status status = keep_best_cover(&self, own, foreign, out);
  hole_list_free(&self.holes);
  free(boxes);
  return status;
}

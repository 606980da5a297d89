// Finds the best change to one box. Histograms of the rows inside it, and of those that fail one
// test alone, give the worth of every test that could be dropped, replaced or added.
#include <simde/x86/avx2.h>
#include <string.h>
#include <sys/param.h>

#include "train/rules/revise.h"

enum { LANES = 8, QUEUE_ROWS = 1024 };

static const float LEAST_GAIN = 0.03F; // of a move, in LUTs

typedef float lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(4)));
typedef int32_t whole_lanes __attribute__((vector_size(LANES * sizeof(int32_t)), aligned(4)));

// The rows and features that a move looks at.
typedef struct {
  size_t words, first, count;
  int levels;
  float price;
} view;

typedef struct {
  float value, net; // the box's fall in loss, and that less the change in price
  int slot;         // the test to replace; the box's count for a new one, and -1 for none
  bool drops;
  rule_test test;
} move;

// Appends the rows of one word. Eight at a time, whether it has them or not, spares most branches.
SIMD_INLINE size_t enqueue(uint64_t bits, size_t word, uint32_t *queue) {
  size_t count = (size_t)__builtin_popcountll(bits);
  do {
#pragma GCC unroll 8
    for (int i = 0; i < LANES; i++, bits &= bits - 1)
      *queue++ = (uint32_t)(word * WORD_ROWS) + (uint32_t)__builtin_ctzll(bits | 1ULL << 63);
  } while (bits);
  return count;
}

SIMD_INLINE float tally_rows(const desk *self, const view *at, const uint32_t *queue, size_t count,
                             float (*restrict sums)[SPAN]) {
  const sheet *rows = &self->rows->rows;
  float total = 0;
  for (size_t i = 0; i < count; i++) {
    float gain = desk_gain(self, queue[i], self->term.weight);
    const uint8_t *levels = rows->levels + queue[i] * rows->stride + at->first;
    total += gain;
    for (size_t f = 0; f < at->count; f += 4)
#pragma GCC unroll 4
      for (size_t k = 0; k < 4; k++) sums[levels[f + k]][f + k] += gain;
  }
  return total;
}

// Sums, by level and feature, the gains of the open rows that fail one test, or of those inside
// the box for NULL. Returns their total.
static float tally(desk *self, const view *at, const rule_test *test, float (*sums)[SPAN]) {
  for (int level = 0; level < at->levels; level++)
    for (size_t f = 0; f < at->count; f += LANES) *(lanes *)&sums[level][f] = (lanes){0};
  uint32_t queue[QUEUE_ROWS + STRIP_ROWS + LANES];
  float total = 0;
  for (size_t word = 0; word < at->words;) {
    size_t count = 0;
    for (; word < at->words && count < QUEUE_ROWS; word += STRIP_WORDS) {
      strip others =
          test ? sheet_holds(&self->rows->rows, *test, word) : *(strip *)(self->failed + word);
      others |= *(strip *)(self->closed + word);
      for (size_t i = 0; i < STRIP_WORDS; i++)
        count += enqueue(~others[i], word + i, queue + count);
    }
    total += tally_rows(self, at, queue, count, sums);
  }
  return total;
}

// Values every test that could stand in a slot, by running sums over the levels.
static void scan(const desk *self, const view *at, int slot, bool replaces, float all, float refund,
                 move *best) {
  const ledger *costs = &self->costs;
  for (size_t f = 0; f < at->count; f += LANES) {
    size_t feature = at->first + f;
    whole_lanes level_counts = *(const whole_lanes *)(costs->level_counts + feature);
    whole_lanes room = *(const whole_lanes *)(costs->cut_counts + feature) < MOST_CUTS;
    lanes above = {0};
    for (int level = at->levels - 1; level > 0; level--) {
      above += *(const lanes *)&self->inside[level][f];
      if (replaces) above += *(const lanes *)&self->beside[level][f];
      whole_lanes fresh =
          *(const whole_lanes *)(costs->uses + (size_t)level * costs->stride + feature) == 0;
      lanes kept = simde_mm256_max_ps(above, all - above);
      lanes net = kept + (refund - at->price * TEST_LUTS) +
                  __builtin_convertvector(fresh, lanes) * (at->price * CUT_LUTS);
      whole_lanes better = (net > best->net) & (level < level_counts) & (room | ~fresh);
      for (int left = simde_mm256_movemask_ps((lanes)better); left; left &= left - 1) {
        int i = __builtin_ctz((unsigned)left);
        if (net[i] > best->net)
          *best = (move){kept[i],
                         net[i],
                         slot,
                         false,
                         {(uint16_t)(feature + (size_t)i), (uint8_t)level, kept[i] != above[i]}};
      }
    }
  }
}

static view view_of(desk *self, size_t words) {
  const sheet *rows = &self->rows->rows;
  view at = {.words = words, .price = self->price * (float)words / (float)rows->words};
  if (rows->stride > SPAN) {
    size_t places = (rows->stride - SPAN) / ROW_CHUNK, spare = SPAN / ROW_CHUNK - 1;
    size_t place = random_below(&self->random, places + 2 * spare + 1);
    at.first = MIN(MAX(place, spare) - spare, places) * ROW_CHUNK;
  }
  at.count = MIN(rows->features - at.first, SPAN);
  for (size_t f = 0; f < at.count; f++)
    at.levels = MAX(at.levels, self->costs.level_counts[at.first + f]);
  return at;
}

// Closes the rows that the term's other boxes cover, and those that fail two tests.
static void sift(desk *self, const rule_box *box, size_t words) {
  sheet rows = self->rows->rows;
  memcpy(self->closed, self->after, words * sizeof *self->closed);
  memset(self->failed, 0, words * sizeof *self->failed);
  strip *closed = (strip *)self->closed, *failed = (strip *)self->failed;
  for (int t = 0; t < box->count; t++) {
    rule_test test = box->tests[t];
    for (size_t s = 0; s < words / STRIP_WORDS; s++) {
      strip fails = ~sheet_holds(&rows, test, s * STRIP_WORDS);
      closed[s] |= failed[s] & fails;
      failed[s] |= fails;
    }
  }
}

static move best_move(desk *self, const rule_box *box, size_t words) {
  view at = view_of(self, words);
  sift(self, box, words);
  float inside = tally(self, &at, NULL, self->inside);
  move best = {.value = inside, .net = inside + at.price * LEAST_GAIN, .slot = -1};
  if (box->count < BOX_TESTS) scan(self, &at, box->count, false, inside, 0, &best);
  for (int t = 0; t < box->count; t++) {
    float all = inside + tally(self, &at, &box->tests[t], self->beside);
    float refund = at.price * ledger_test(&self->costs, box->tests[t], -1);
    float saved = refund + (box->count == 1 ? at.price * VOTE_LUTS : 0);
    if (all + saved > best.net) best = (move){all, all + saved, t, true, {0}};
    scan(self, &at, t, true, all, refund, &best);
    ledger_test(&self->costs, box->tests[t], 1);
  }
  return best;
}

float SIMD_NAME(climb_box)(desk *self, rule_box *box, int moves, size_t words) {
  move best;
  do {
    best = best_move(self, box, words);
    if (best.slot < 0) break;
    if (best.slot < box->count) ledger_test(&self->costs, box->tests[best.slot], -1);
    else box->count++;
    if (best.drops) box->tests[best.slot] = box->tests[--box->count];
    else ledger_test(&self->costs, box->tests[best.slot] = best.test, 1);
  } while (--moves);
  return best.value / self->price * (float)self->rows->rows.words / (float)words;
}

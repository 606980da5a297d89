// The sieve's kernel. Each lane of a probe gathers its threshold's plane, 32 bits at a time.
#include <limits.h>
#include <string.h>
#include <sys/param.h>

#include "device/cpu/lines.h"
#include "device/cpu/sieve.h"
#include "model/encoder_usual.h"
#include "support/rows.h"

typedef VECTOR_OF(uint32_t) plane_parts;

enum { PART_BYTES = sizeof(uint32_t), TOP_BYTE = CHAR_BIT * (PART_BYTES - 1), BYTES_AHEAD = 768 };

// Shifts one more byte into each probe's parts: that of these rows, which lie a vector apart.
SIMD_INLINE void sift_byte(const sieve *self, const float *const *rows, ints *unusual,
                           plane_parts *parts, size_t count) {
  const sieve_probe *probe = self->probes;
  const usual_test usual = self->usual;
  for (const sieve_window *window = self->windows, *end = window + self->window_count; window < end;
       window++) {
    size_t column = window->column;
    floats keys[LINE_VECTORS], gains = (floats)load_unaligned(usual.gains + column),
                               offsets = (floats)load_unaligned(usual.offsets + column);
    EACH(v, count) keys[v] = (floats)load_unaligned(rows[v] + column);
    EACH(v, count) fetch_soon((uintptr_t)(rows[v] + column) + BYTES_AHEAD, true);
    ints odd = *unusual;
    EACH(v, count) odd |= unusual_bits(keys[v], gains, offsets);
    *unusual++ = odd;
    for (const sieve_probe *last = probe + window->probe_count; probe < last; probe++, parts++) {
      ints places = *(const ints *)probe->places, bits = (ints)(*parts >> CHAR_BIT);
      floats cuts = *(const floats *)probe->cuts;
      EACH(v, count)
      bits = mark_lanes(bits, at_least(pick_lanes(keys[v], places), cuts), 1U << (TOP_BYTE + v));
      *parts = (plane_parts)bits;
    }
  }
}

// Bits past the last row repeat it.
SIMD_INLINE void sift_tile(const sieve *self, const dendra_rows *rows, ints *unusual,
                           plane_parts *parts, size_t count) {
  EACH(byte, MIN(roundup(rows->count, PART_BYTES), VECTOR_BYTES)) {
    const float *starts[LINE_VECTORS];
    EACH(v, count) starts[v] = rows_cell(rows, MIN(v * VECTOR_BYTES + byte, rows->count - 1), 0);
    sift_byte(self, starts, unusual, parts + byte / PART_BYTES * self->probe_count, count);
  }
}

// Turns a probe's square of parts about its diagonal, four planes at a time.
static void write_planes(const sieve_probe *probe, const plane_parts *parts, size_t step,
                         ints *planes) {
  for (size_t lane = 0; lane < probe->count; lane += QUAD_FLOATS) {
    floats lines[QUAD_FLOATS];
    EACH(i, QUAD_FLOATS) {
      simde__m128 quads[FLOAT_LANES / QUAD_FLOATS];
      EACH(q, FLOAT_LANES / QUAD_FLOATS)
      quads[q] = simde_mm_loadu_ps((const float *)&parts[(QUAD_FLOATS * q + i) * step] + lane);
      lines[i] = join_quads(quads);
    }
    transpose_quads(lines);
    EACH(i, MIN(QUAD_FLOATS, probe->count - lane)) {
      ints *pair = planes + FIRST_TEST_PLANE + 2 * (size_t)probe->thresholds[lane + i];
      pair[0] = (ints)lines[i], pair[1] = ~(ints)lines[i];
    }
  }
}

void SIMD_NAME(sift_rows)(const sieve *self, const dendra_rows *rows, void *room, void *planes,
                          bool *unusual) {
  ints *odd = memset(room, 0, self->window_count * sizeof *odd);
  plane_parts *parts = (plane_parts *)odd + self->window_count;
  WITH_VECTORS_FOR(rows->count, sift_tile, self, rows, odd, parts);
  EACH(p, self->probe_count) write_planes(&self->probes[p], parts + p, self->probe_count, planes);
  EACH(w, self->window_count) {
    unsigned lanes = unusual_lanes(odd[w]);
    bool *marks = unusual + self->windows[w].column;
    EACH(i, FLOAT_LANES) marks[i] = lanes >> i & 1;
  }
}

// Improves a legal iCE40 placement by simulated annealing, and keeps it legal at every step.
// Usage: anneal SEED < design > sites. A move trades two loose cells, or two stacks of whole tiles.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "chip.h"
#include "support/random.h"

enum { STEPS = 600, MOVES_PER_STEP = 60000, LOCAL_TRACKS = 32, STACK_ODDS = 8, TALLEST_STACK = 6 };
static const float FIRST_HEAT = 3.0F, LAST_HEAT = 0.01F;

typedef struct {
  chip chip;
  random_source random;
  float heat;
} annealer;

typedef struct {
  int x, y;
} spot;

static tile *tile_at(annealer *self, spot at) { return &self->chip.tiles[at.x][at.y]; }

static bool is_legal(const chip *design, const tile *each) {
  int control = 0, tracks = 0;
  for (int z = 0; z < TILE_CELLS; z++) {
    if (each->cells[z] == NONE) continue;
    const cell *member = &design->cells[each->cells[z]];
    tracks += member->inputs;
    if (!member->control || member->control == control) continue;
    if (control) return false;
    control = member->control;
    tracks += member->control_inputs;
  }
  return tracks <= LOCAL_TRACKS;
}

static bool accepts(annealer *self, float rise) {
  return rise <= 0 || (rise < 16 * self->heat && random_unit(&self->random) < expf(-rise / self->heat));
}

static float cost_of(const annealer *self, int index) {
  return index == NONE ? 0 : chip_cell_cost(&self->chip, index);
}

// Returns the rise in cost.
static float put_cell(annealer *self, int index, spot at, int z) {
  tile_at(self, at)->cells[z] = index;
  if (index == NONE) return 0;
  float before = cost_of(self, index);
  cell *moved = &self->chip.cells[index];
  moved->x = at.x, moved->y = at.y, moved->z = z;
  return cost_of(self, index) - before;
}

static void trade_in_tiles(tile *a, int a_z, tile *b, int b_z) {
  int index = a->cells[a_z];
  a->cells[a_z] = b->cells[b_z];
  b->cells[b_z] = index;
}

static void settle(annealer *self, spot at, int z) {
  int index = tile_at(self, at)->cells[z];
  if (index == NONE) return;
  cell *moved = &self->chip.cells[index];
  moved->x = at.x, moved->y = at.y, moved->z = z;
}

static void try_cells(annealer *self, spot a, int a_z, spot b) {
  tile *first = tile_at(self, a), *second = tile_at(self, b);
  int b_z = (int)random_below(&self->random, TILE_CELLS);
  int mine = first->cells[a_z], theirs = second->cells[b_z];
  if (theirs != NONE && !self->chip.cells[theirs].loose) return;
  trade_in_tiles(first, a_z, second, b_z);
  if (is_legal(&self->chip, second) && is_legal(&self->chip, first)) {
    float rise = put_cell(self, mine, b, b_z);
    if (accepts(self, rise + put_cell(self, theirs, a, a_z))) return;
  }
  trade_in_tiles(first, a_z, second, b_z);
  settle(self, a, a_z);
  settle(self, b, b_z);
}

// The height of the lowest stacks on a and b that cut no chain and may move; or 0.
static int stack_height(annealer *self, spot a, spot b) {
  if (b.y && self->chip.tiles[b.x][b.y - 1].joined) return 0;
  for (int height = 1; height <= TALLEST_STACK; height++) {
    if (a.y + height > GRID || b.y + height > GRID || (a.x == b.x && abs(a.y - b.y) < height)) break;
    const tile *first = &self->chip.tiles[a.x][a.y + height - 1];
    const tile *second = &self->chip.tiles[b.x][b.y + height - 1];
    if (first->pinned || second->pinned || first->kind != second->kind) break;
    if (!first->joined && !second->joined) return height;
  }
  return 0;
}

// Returns the rise in cost.
static float trade_stacks(annealer *self, spot a, spot b, int height) {
  float rise = 0;
  for (; height; height--, a.y++, b.y++) {
    tile first = *tile_at(self, a), second = *tile_at(self, b);
    tile_at(self, a)->joined = second.joined;
    tile_at(self, b)->joined = first.joined;
    for (int z = 0; z < TILE_CELLS; z++) {
      rise += put_cell(self, first.cells[z], b, z);
      rise += put_cell(self, second.cells[z], a, z);
    }
  }
  return rise;
}

static void try_stacks(annealer *self, spot a, spot b) {
  while (a.y && self->chip.tiles[a.x][a.y - 1].joined) a.y--;
  int height = stack_height(self, a, b);
  if (!accepts(self, trade_stacks(self, a, b, height))) trade_stacks(self, a, b, height);
}

// Near moves are the likelier ones.
static int step_from(annealer *self, int from, int reach) {
  return from - reach + (int)random_below(&self->random, 2 * (size_t)reach + 1);
}

static void try_move(annealer *self) {
  const cell *chosen = &self->chip.cells[random_below(&self->random, (size_t)self->chip.cell_count)];
  spot a = {chosen->x, chosen->y};
  int kind = tile_at(self, a)->kind;
  if (!kind || (!chosen->loose && tile_at(self, a)->pinned)) return;
  int reach = 1 << random_below(&self->random, 5);
  spot b = {step_from(self, a.x, reach), step_from(self, a.y, reach)};
  if (kind != LOGIC) b = (spot){step_from(self, GRID / 2, GRID / 2), step_from(self, a.y, GRID / 2)};
  if (b.x < 0 || b.x >= GRID || b.y < 0 || b.y >= GRID || (a.x == b.x && a.y == b.y) ||
      tile_at(self, b)->kind != kind)
    return;
  if (chosen->loose && random_below(&self->random, STACK_ODDS)) try_cells(self, a, chosen->z, b);
  else if (kind != LOGIC || chosen->loose || !random_below(&self->random, STACK_ODDS / 2)) try_stacks(self, a, b);
}

int main(int count, char **words) {
  static annealer self;
  static cell best[MAX_CELLS];
  if (count != 2 || !chip_read(&self.chip)) {
    fputs("usage: anneal SEED < design > sites\n", stderr);
    return 2;
  }
  self.random.state = strtoull(words[1], NULL, 10);
  float best_slack = -INFINITY;
  chip_retime(&self.chip);
  for (int step = 0; step < STEPS; step++) {
    self.heat = FIRST_HEAT * powf(LAST_HEAT / FIRST_HEAT, (float)step / STEPS);
    for (int move = 0; move < MOVES_PER_STEP; move++) try_move(&self);
    float slack = chip_retime(&self.chip);
    if (step % 50 == 0) fprintf(stderr, "%d %.2f\n", step, (double)slack);
    if (step < STEPS * 3 / 4 || slack < best_slack) continue;
    best_slack = slack;
    memcpy(best, self.chip.cells, sizeof best);
  }
  printf("%.2f\n", (double)best_slack);
  for (int n = 0; n < self.chip.cell_count; n++) printf("%d %d %d\n", best[n].x, best[n].y, best[n].z);
  return 0;
}

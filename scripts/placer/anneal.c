// Improves a legal placement by simulated annealing, and keeps it legal at every step.
// Usage: anneal SEED HEAT < design > sites.
// A move trades two loose cells, or two stacks of whole tiles.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "chip.h"
#include "support/random.h"

enum {
  STEPS = 600,
  MOVES_PER_CELL = 6,
  LOCAL_TRACKS = 32,
  STACK_ODDS = 8,
  TALLEST_STACK = 6,
  DETOUR_TRIES = 6,
  REACHES = 6
};
static const float LAST_HEAT = 0.12F;

typedef struct {
  chip chip;
  random_source random;
  float heat;
} annealer;

typedef struct {
  int x, y, z;
} spot;

static tile *tile_at(annealer *self, spot at) { return &self->chip.tiles[at.x][at.y]; }

static bool is_legal(const chip *design, const tile *each) {
  const cell *flip_flops[TILE_LUTS] = {0};
  int control = 0, tracks = 0;
  for (int z = 0; z < TILE_CELLS; z++) {
    if (each->cells[z] == NONE) continue;
    const cell *member = &design->cells[each->cells[z]];
    tracks += member->inputs;
    if (!member->control) continue;
    const cell **own = &flip_flops[z % TILE_LUTS], *beside = flip_flops[z % TILE_LUTS ^ 1];
    if (*own || (beside && beside->enable != member->enable)) return false;
    *own = member;
    if (member->control == control) continue;
    if (control) return false;
    control = member->control;
    tracks += member->control_inputs;
  }
  return tracks <= LOCAL_TRACKS;
}

static bool accepts(annealer *self, float rise) {
  return rise <= 0 ||
         (rise < 16 * self->heat && random_unit(&self->random) < expf(-rise / self->heat));
}

static float cost_of(const annealer *self, int index) {
  return index == NONE ? 0 : chip_cell_cost(&self->chip, index);
}

static void set_site(annealer *self, int index, spot at) {
  tile_at(self, at)->cells[at.z] = index;
  if (index == NONE) return;
  cell *moved = &self->chip.cells[index];
  moved->x = at.x, moved->y = at.y, moved->z = at.z;
}

// Returns the rise in cost.
static float move_cell(annealer *self, int index, spot at) {
  float before = cost_of(self, index);
  set_site(self, index, at);
  return cost_of(self, index) - before;
}

static bool on_grid(const annealer *self, spot at) {
  return at.x >= 0 && at.x < self->chip.grid && at.y >= 0 && at.y < self->chip.grid;
}

static spot spot_near(annealer *self, spot from, int reach) {
  from.x += (int)random_below(&self->random, 2 * (size_t)reach + 1) - reach;
  from.y += (int)random_below(&self->random, 2 * (size_t)reach + 1) - reach;
  from.z += (int)random_below(&self->random, TILE_LUTS) - from.z % TILE_LUTS;
  return from;
}

// Whether the tile would be legal with this cell at the spot.
static bool suits(annealer *self, int index, spot at) {
  int *place = &tile_at(self, at)->cells[at.z], present = *place;
  if (present != NONE && !self->chip.cells[present].loose) return false;
  *place = index;
  bool legal = is_legal(&self->chip, tile_at(self, at));
  *place = present;
  return legal;
}

static bool same_tile(spot a, spot b) { return a.x == b.x && a.y == b.y; }

// Finds a third tile for a cell that is pushed out of b and does not suit a. Its cell goes to a.
static bool find_detour(annealer *self, int pushed, spot a, spot b, spot *via) {
  for (int tries = 0; tries < DETOUR_TRIES; tries++) {
    *via = spot_near(self, b, 1 + tries);
    if (on_grid(self, *via) && tile_at(self, *via)->kind == LOGIC && !same_tile(*via, a) &&
        !same_tile(*via, b) && suits(self, pushed, *via) &&
        suits(self, tile_at(self, *via)->cells[via->z], a))
      return true;
  }
  return false;
}

static void try_cells(annealer *self, spot a, spot b) {
  spot ring[] = {a, b, a};
  int moved[] = {tile_at(self, a)->cells[a.z], tile_at(self, b)->cells[b.z], NONE}, count = 2;
  if (!suits(self, moved[0], b)) return;
  if (!suits(self, moved[1], a)) {
    if (!find_detour(self, moved[1], a, b, &ring[2])) return;
    moved[count++] = tile_at(self, ring[2])->cells[ring[2].z];
  }
  float rise = 0;
  for (int n = 0; n < count; n++) rise += move_cell(self, moved[n], ring[(n + 1) % count]);
  if (accepts(self, rise)) return;
  for (int n = 0; n < count; n++) set_site(self, moved[n], ring[n]);
}

// The height of the lowest stacks on a and b that cut no chain and may move; or 0.
static int stack_height(annealer *self, spot a, spot b) {
  if (b.y && self->chip.tiles[b.x][b.y - 1].joined) return 0;
  for (int height = 1; height <= TALLEST_STACK; height++) {
    if (a.y + height > self->chip.grid || b.y + height > self->chip.grid ||
        (a.x == b.x && abs(a.y - b.y) < height))
      break;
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
    for (a.z = b.z = 0; a.z < TILE_CELLS; a.z++, b.z++) {
      rise += move_cell(self, first.cells[a.z], b);
      rise += move_cell(self, second.cells[a.z], a);
    }
  }
  return rise;
}

static void try_stacks(annealer *self, spot a, spot b) {
  while (a.y && self->chip.tiles[a.x][a.y - 1].joined) a.y--;
  int height = stack_height(self, a, b);
  if (!accepts(self, trade_stacks(self, a, b, height))) trade_stacks(self, a, b, height);
}

// Near moves are the likelier ones. A memory's places lie in a few lines, so it looks anywhere.
static void try_move(annealer *self) {
  const cell *chosen =
      &self->chip.cells[random_below(&self->random, (size_t)self->chip.cell_count)];
  spot a = {chosen->x, chosen->y, chosen->z};
  int kind = tile_at(self, a)->kind;
  if (!kind || (!chosen->loose && tile_at(self, a)->pinned)) return;
  spot b;
  do
    b = spot_near(self, a,
                  kind == LOGIC ? 1 << random_below(&self->random, REACHES) : self->chip.grid);
  while (!on_grid(self, b) || same_tile(a, b) || tile_at(self, b)->kind != kind);
  if (chosen->loose && random_below(&self->random, STACK_ODDS)) try_cells(self, a, b);
  else if (chosen->loose || !random_below(&self->random, STACK_ODDS / 2)) try_stacks(self, a, b);
}

int main(int count, char **words) {
  static annealer self;
  static cell best[MAX_CELLS];
  if (count != 3 || !chip_read(&self.chip)) {
    fputs("usage: anneal SEED HEAT < design > sites\n", stderr);
    return 2;
  }
  self.random.state = strtoull(words[1], NULL, 10);
  float first_heat = strtof(words[2], NULL), best_slack = -INFINITY;
  chip_retime(&self.chip);
  for (int step = 0; step < STEPS; step++) {
    self.heat = first_heat * powf(LAST_HEAT / first_heat, (float)step / STEPS);
    for (int move = 0; move < MOVES_PER_CELL * self.chip.cell_count; move++) try_move(&self);
    float slack = chip_retime(&self.chip);
    if (step < STEPS * 3 / 4 || slack < best_slack) continue;
    best_slack = slack;
    memcpy(best, self.chip.cells, (size_t)self.chip.cell_count * sizeof *best);
  }
  printf("%.2f\n", (double)best_slack);
  for (int n = 0; n < self.chip.cell_count; n++)
    printf("%d %d %d\n", best[n].x, best[n].y, best[n].z);
  return 0;
}

#include "chip.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// A path is pulled on once its slack is below the margin, and the more the longer that lasts.
static const float MARGIN_NS = 1.5F, URGENCY = 1.0F, HISTORY_GAIN = 0.3F, HISTORY_DECAY = 0.97F;

// Between analyses, a wire may take this share of its path's slack before it pays dearly.
static const float SLACK_SHARE = 0.7F, OVERRUN = 1.5F;

static bool read_int(int *value, int limit) {
  char word[32];
  if (scanf("%31s", word) != 1) return false;
  *value = (int)strtol(word, NULL, 10);
  return *value >= 0 && *value < limit;
}

static bool read_time(float *value) {
  char word[32];
  if (scanf("%31s", word) != 1) return false;
  *value = strtof(word, NULL);
  return true;
}

static bool read_tiles(chip *self) {
  if (!read_int(&self->grid, MAX_GRID + 1)) return false;
  for (int n = 0; n < self->grid * self->grid; n++) {
    int x = n / self->grid, y = n % self->grid;
    tile *each = &self->tiles[x][y];
    for (int z = 0; z < TILE_CELLS; z++) each->cells[z] = NONE;
    if (!read_int(&each->kind, KINDS) || !read_int(&each->pinned, 2) ||
        !read_int(&each->joined, 2) || !read_time(&self->wire_delays[x][y]))
      return false;
  }
  return true;
}

static bool read_cells(chip *self) {
  if (!read_int(&self->cell_count, MAX_CELLS)) return false;
  for (int n = 0; n < self->cell_count; n++) {
    cell *each = &self->cells[n];
    if (!read_int(&each->x, self->grid) || !read_int(&each->y, self->grid) ||
        !read_int(&each->z, TILE_CELLS) || !read_int(&each->loose, 2) ||
        !read_int(&each->inputs, TILE_CELLS) || !read_int(&each->control, MAX_CELLS) ||
        !read_int(&each->enable, MAX_CELLS) || !read_int(&each->control_inputs, TILE_CELLS))
      return false;
    self->tiles[each->x][each->y].cells[each->z] = n;
  }
  return true;
}

static bool read_graph(chip *self) {
  if (!read_int(&self->node_count, MAX_NODES)) return false;
  for (node *each = self->nodes; each < self->nodes + self->node_count; each++)
    if (!read_int(&each->cell, self->cell_count) || !read_time(&each->launch) ||
        !read_time(&each->deadline))
      return false;
  if (!read_int(&self->edge_count, MAX_EDGES)) return false;
  for (edge *each = self->edges; each < self->edges + self->edge_count; each++)
    if (!read_int(&each->from, self->node_count) || !read_int(&each->to, self->node_count) ||
        !read_int(&each->routed, 2) || !read_time(&each->delay) || !read_time(&each->tension))
      return false;
  return true;
}

static void add_wire(chip *self, int from, int to, int edge_index) {
  cell *end = &self->cells[from];
  self->wires[end->first_wire + end->wire_count++] = (wire){to, edge_index};
}

// Run once to count each cell's wires, and again to put them in their places.
static void list_wires(chip *self) {
  for (int n = 0, first = 0; n < self->cell_count; n++) {
    self->cells[n].first_wire = first;
    first += self->cells[n].wire_count;
    self->cells[n].wire_count = 0;
  }
  for (int e = 0; e < self->edge_count; e++) {
    int from = self->nodes[self->edges[e].from].cell, to = self->nodes[self->edges[e].to].cell;
    if (!self->edges[e].routed || from == to) continue;
    add_wire(self, from, to, e);
    add_wire(self, to, from, e);
  }
}

bool chip_read(chip *self) {
  if (!read_tiles(self) || !read_cells(self) || !read_graph(self)) return false;
  list_wires(self);
  list_wires(self);
  return true;
}

static float wire_delay(const chip *self, const cell *a, const cell *b) {
  return self->wire_delays[abs(a->x - b->x)][abs(a->y - b->y)];
}

float chip_cell_cost(const chip *self, int index) {
  const cell *here = &self->cells[index];
  float cost = 0;
  for (int w = here->first_wire; w < here->first_wire + here->wire_count; w++) {
    const edge *along = &self->edges[self->wires[w].edge];
    float delay = wire_delay(self, here, &self->cells[self->wires[w].other_cell]);
    cost += along->pull * delay + (delay > along->budget ? OVERRUN * (delay - along->budget) : 0);
  }
  return cost;
}

static float edge_delay(const chip *self, const edge *each) {
  const cell *from = &self->cells[self->nodes[each->from].cell];
  const cell *to = &self->cells[self->nodes[each->to].cell];
  return each->delay + (each->routed ? wire_delay(self, from, to) : 0);
}

float chip_retime(chip *self) {
  node *nodes = self->nodes;
  for (int n = 0; n < self->node_count; n++) {
    nodes[n].arrival = nodes[n].launch;
    nodes[n].required = nodes[n].deadline;
  }
  for (const edge *each = self->edges; each < self->edges + self->edge_count; each++)
    nodes[each->to].arrival =
        fmaxf(nodes[each->to].arrival, nodes[each->from].arrival + edge_delay(self, each));

  float worst = INFINITY;
  for (int e = self->edge_count - 1; e >= 0; e--) {
    edge *each = &self->edges[e];
    float latest = nodes[each->to].required - edge_delay(self, each);
    nodes[each->from].required = fminf(nodes[each->from].required, latest);
    float slack = latest - nodes[each->from].arrival;
    float urgency = fminf(fmaxf(1 - slack / MARGIN_NS, 0), 2);
    each->history = HISTORY_DECAY * each->history + HISTORY_GAIN * fminf(fmaxf(-slack, 0), 1);
    each->pull = each->tension + URGENCY * urgency * urgency + each->history;
    each->budget = edge_delay(self, each) - each->delay + fmaxf(slack, 0) * SLACK_SHARE;
    worst = fminf(worst, slack);
  }
  return worst;
}

// Gathers dendrites into blocks, and each block's faces into as few probes as their windows allow.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "device/cpu/row.h"
#include "support/error.h"
#include "support/grow.h"

// An unused lane of a probe reads 0, which is as far as can be from its bound.
enum { WINDOW = 16, UNUSED = 0x80 };

typedef struct {
  row_program *program;
  size_t lanes, lane; // of the next dendrite; 0 starts a block
  size_t span_count;
  uint8_t *vectors;
  size_t vector_bytes, vector_room, window_room;
  size_t block_start, block_first_probe;
  // A block's probes of one window form a chain. Both hold one more than a probe's index.
  uint32_t *first_probes, *next_probes;
  size_t next_room;
} row_builder;

static bool add_vector(row_builder *builder, int byte) {
  if (!GROW(builder->vectors, builder->vector_room, builder->vector_bytes + builder->lanes))
    return false;
  memset(builder->vectors + builder->vector_bytes, byte, builder->lanes);
  builder->vector_bytes += builder->lanes;
  return true;
}

static uint8_t *lane_in(const row_builder *builder, size_t vector) {
  return builder->vectors + builder->block_start + vector * builder->lanes + builder->lane;
}

static bool add_probe(row_builder *builder, size_t window) {
  row_program *program = builder->program;
  size_t probe = program->probe_count++;
  program->blocks[program->block_count - 1].probe_count++;
  if (!GROW(program->windows, builder->window_room, probe + 1) ||
      !GROW(builder->next_probes, builder->next_room, probe + 1))
    return false;
  program->windows[probe] = (uint32_t)(window * WINDOW);
  builder->next_probes[probe] = builder->first_probes[window];
  builder->first_probes[window] = (uint32_t)probe + 1;
  return add_vector(builder, UNUSED) && add_vector(builder, INT8_MIN);
}

static uint8_t *place_in(const row_builder *builder, size_t link) {
  return lane_in(builder, BLOCK_VECTORS + 2 * (link - 1 - builder->block_first_probe));
}

static bool add_face(row_builder *builder, size_t source, int bound) {
  size_t window = source / WINDOW, link = builder->first_probes[window];
  while (link > builder->block_first_probe && *place_in(builder, link) != UNUSED)
    link = builder->next_probes[link - 1];
  if (link <= builder->block_first_probe) {
    if (!add_probe(builder, window)) return false;
    link = builder->program->probe_count;
  }
  uint8_t *place = place_in(builder, link);
  *place = source % WINDOW;
  place[builder->lanes] = (uint8_t)bound;
  return true;
}

static bool start_block(row_builder *builder) {
  builder->program->block_count++;
  builder->block_start = builder->vector_bytes;
  builder->block_first_probe = builder->program->probe_count;
  for (size_t v = 0; v < BLOCK_VECTORS; v++)
    if (!add_vector(builder, 0)) return false;
  return true;
}

static bool add_dendrite(row_builder *builder, const model_dendrite *dendrite, bool votes,
                         bool joined) {
  row_program *program = builder->program;
  if (!builder->lane && !start_block(builder)) return false;
  *lane_in(builder, BLOCK_FLIPS) = (uint8_t)-dendrite->inhibitory;
  *lane_in(builder, BLOCK_FLOORS) = (uint8_t)(dendrite->weight ? TAU_MAX : votes ? 0 : -TAU_MAX);
  *lane_in(builder, BLOCK_WEIGHTS) = (uint8_t)(joined ? 0 : abs(dendrite->weight));
  *lane_in(builder, BLOCK_NEGATIVES) = (uint8_t)(dendrite->weight < 0 ? -1 : 0);
  program->blocks[program->block_count - 1].joined |= (uint64_t)joined << builder->lane;
  for (size_t p = 0; p < dendrite->pair_count; p++) {
    model_pair pair = program->model->pairs[dendrite->first_pair + p];
    if (pair.lo != NO_LO && !add_face(builder, pair.input, pair.lo - CODE_BIAS)) return false;
    if (pair.hi != NO_HI &&
        !add_face(builder, program->complements + pair.input, ~(pair.hi - CODE_BIAS)))
      return false;
  }
  builder->lane = (builder->lane + 1) % builder->lanes;
  return true;
}

// A fold's first dendrite may take either join, so it takes the second's.
static span_kind kind_of(const model_neuron *neuron, const model_dendrite *dendrites, size_t k) {
  if (neuron->soma == SOMA_VOTE) return SPAN_SUM;
  return dendrites[k ? k : neuron->dendrite_count > 1].join_max ? SPAN_MOST : SPAN_LEAST;
}

static bool add_neuron(row_builder *builder, const model_neuron *neuron, row_neuron *out) {
  row_program *program = builder->program;
  for (size_t k = 0; k < neuron->dendrite_count; k++) {
    const model_dendrite *dendrites = &program->model->dendrites[neuron->first_dendrite];
    bool joined = k + 1 < neuron->dendrite_count && dendrite_continues_step(&dendrites[k + 1]);
    span_kind kind = kind_of(neuron, dendrites, k);
    size_t lane = builder->lane;
    if (!add_dendrite(builder, &dendrites[k], kind == SPAN_SUM, joined)) return false;
    if (!joined) out->constant += MIN(dendrites[k].weight, 0);
    if (!k || kind != program->spans[builder->span_count - 1].kind) {
      size_t cell = (program->block_count - 1) * builder->lanes + lane;
      program->spans[builder->span_count++] = (row_span){(uint32_t)cell, 0, kind};
      out->span_count++;
    }
    program->spans[builder->span_count - 1].cell_count++;
  }
  return true;
}

// The blocks up to each hidden neuron, or to the end, run together.
static bool add_neurons(row_builder *builder) {
  row_program *program = builder->program;
  const dendra_model *model = program->model;
  for (size_t n = 0, waiting = 0; n < model->neuron_count; n++) {
    if (!add_neuron(builder, &model->neurons[n], &program->neurons[n])) return false;
    if (!model->neurons[n].hidden && n + 1 < model->neuron_count) continue;
    while (waiting <= n) program->neurons[waiting++].blocks_before = (uint32_t)program->block_count;
    builder->lane = 0;
  }
  program->vectors = aligned_alloc(builder->lanes, builder->vector_bytes + builder->lanes);
  if (program->vectors && builder->vectors)
    memcpy(program->vectors, builder->vectors, builder->vector_bytes);
  return program->vectors;
}

dendra_status row_program_build(const dendra_model *model, simd_level level, row_program *out,
                                dendra_error *err) {
  size_t lanes = VECTOR_BYTES_AT(level);
  *out = (row_program){
      .model = model,
      .neurons = calloc(model->neuron_count, sizeof *out->neurons),
      .spans = calloc(model->dendrite_count + 1, sizeof *out->spans),
      .blocks = calloc(model->dendrite_count / lanes + model->neuron_count, sizeof *out->blocks),
      .complements = roundup(model_input_count(model), lanes)};
  row_builder builder = {.program = out,
                         .lanes = lanes,
                         .first_probes = calloc(2 * out->complements / WINDOW, sizeof(uint32_t))};
  bool built =
      out->neurons && out->spans && out->blocks && builder.first_probes && add_neurons(&builder);
  free(builder.vectors);
  free(builder.first_probes);
  free(builder.next_probes);
  return built ? DENDRA_OK : fail_memory(err);
}

void row_program_release(row_program *program) {
  void *arrays[] = {program->neurons, program->spans, program->blocks, program->vectors,
                    program->windows};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
}

// Any model, as tables for shipped/stairs.h and shipped/packed.h, or for the runtime's trees.
// C has no empty arrays, so a table that may be empty ends with one entry more.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "export/c/c.h"
#include "export/c/shipped/packed.h"

enum { ITEMS_A_LINE = 12, PAIRS_A_LINE = 6 };

static const char *narrowest(size_t most) {
  return most <= UINT8_MAX ? "uint8_t" : most <= UINT16_MAX ? "uint16_t" : "uint32_t";
}

// ---- From the row to codes ----

static void staircase_of(const export_job *job, size_t feature, staircase *stairs) {
  export_staircase(job, feature, stairs);
  if (!job->model->input_used[feature]) staircase_keep_guard(stairs);
}

static void write_rises(export_job *job) {
  size_t written = 0;
  emit(job, "\nstatic const STAIRS_VALUE rises[] = {");
  for (size_t f = 0; f < job->model->feature_count; f++) {
    staircase stairs;
    staircase_of(job, f, &stairs);
    for (size_t s = 1; s < stairs.count; s++)
      emit(job, "%s%" PRId64 ",", c_before_item(written++, ITEMS_A_LINE), stairs.steps[s].value);
  }
  emit(job, " 0};\n");
}

// Most features have the same list of codes as another, or a part of it. Returns the pool's length.
static size_t write_features(export_job *job, uint8_t *pool) {
  enum { LOOK_BACK = 16384 }; // keeps the time linear
  size_t size = 0;
  emit(job, "\nstatic const stairs_feature features[] = {\n");
  for (size_t f = 0; f < job->model->feature_count; f++) {
    const model_feature *feature = &job->model->features[f];
    staircase stairs;
    staircase_of(job, f, &stairs);
    for (size_t s = 0; s < stairs.count; s++) pool[size + s] = stairs.steps[s].own_code;
    size_t back = MIN(size, LOOK_BACK);
    const uint8_t *same =
        memmem(pool + size - back, back + stairs.count, pool + size, stairs.count);
    size = MAX(size, (size_t)(same - pool) + stairs.count);
    emit(job, "  {%" PRIu32 ", %td, %zu, %d, %u, %u}, // ", feature->column, same - pool,
         stairs.count - 1, feature->stand_in, feature->lowest, feature->highest);
    emit_quoted(job, feature->name);
    emit(job, "\n");
  }
  emit(job, "};\n");
  return size;
}

void c_write_staircases(export_job *job, shipped_set *shipped) {
  size_t room = job->model->feature_count * STAIRCASE_STEPS;
  emit(job, "\n#define STAIRS_INDEX %s\n#define STAIRS_VALUE %s\n", narrowest(room),
       export_c_value_type(job));
  shipped_write_c(job, shipped, "stairs.h");
  uint8_t *pool = calloc(room, 1);
  job->out_of_memory |= !pool;
  size_t size = pool ? write_features(job, pool) : 0;
  emit(job, "\nstatic const uint8_t codes[] = {");
  for (size_t i = 0; i < size; i++) emit(job, "%s%u,", c_before_item(i, ITEMS_A_LINE), pool[i]);
  emit(job, "\n};\n");
  free(pool);
  write_rises(job);
}

// `start` has the statements that make ready for the first neuron.
static void write_reader(export_job *job, const char *fields, const char *start) {
  const dendra_model *model = job->model;
  size_t inputs =
      model->class_count < model->neuron_count ? model_input_count(model) : model->feature_count;
  emit(job,
       "\ntypedef struct {\n%s  uint8_t inputs[%zu];\n} reading;\n\n"
       "static bool read_row(reading *now, const %s *row) {\n%s",
       fields, inputs, export_c_value_type(job), start);
  if (!export_takes_codes(job)) {
    emit(job, "  return stairs_encode(features, %zu, rises, codes, row, now->inputs);\n}\n",
         model->feature_count);
    return;
  }
  for (size_t e = 0; e < job->row_size; e++)
    emit(job, "  now->inputs[%" PRIu32 "] = row[%zu];\n", job->entries[e].feature, e);
  emit(job, "  return true;\n}\n");
}

// ---- Dendrites ----

static size_t dendrite_word(export_job *job, const model_dendrite *dendrite) {
  c_box box = c_sorted_box(job, dendrite);
  free(box.pairs);
  return box.count << PACKED_DENDRITE_FLAGS | (dendrite->weight > 0 ? PACKED_ADDS : 0) |
         (dendrite->weight < 0 ? PACKED_SUBTRACTS : 0) |
         (dendrite->join_max ? PACKED_JOIN_MAX : 0) |
         (dendrite->inhibitory ? PACKED_INHIBITORY : 0);
}

static void write_packed_types(export_job *job) {
  const dendra_model *model = job->model;
  size_t most_dendrite = 0, most_input = 0;
  for (size_t d = 0; d < model->dendrite_count; d++)
    most_dendrite = MAX(most_dendrite, dendrite_word(job, &model->dendrites[d]));
  for (size_t p = 0; p < model->pair_count; p++)
    most_input = MAX(most_input, model->pairs[p].input);
  most_input <<= model->margin_count ? PACKED_PAIR_FLAGS : PACKED_TEST_FLAGS;
  emit(job, "\n#define PACKED_INPUT %s\n#define PACKED_DENDRITE %s\n", narrowest(most_input),
       narrowest(most_dendrite));
}

static void write_pair(export_job *job, model_pair pair) {
  unsigned flags = (pair.lo == NO_LO ? PACKED_NO_LO : 0) | (pair.hi == NO_HI ? PACKED_NO_HI : 0);
  emit(job, "{%u, %u, %u},", pair.input << PACKED_PAIR_FLAGS | flags, (uint8_t)pair.lo,
       (uint8_t)pair.hi);
}

static void write_test(export_job *job, model_pair side) {
  emit(job, "{%d, %d},", side.input << PACKED_TEST_FLAGS | (side.lo == NO_LO ? PACKED_BELOW : 0),
       c_tested_code(side));
}

// The boxes of the step votes, or those of the other dendrites.
static void write_boxes(export_job *job, bool of_steps) {
  for (size_t d = 0; d < job->model->dendrite_count; d++) {
    if ((job->model->dendrites[d].weight != 0) != of_steps) continue;
    c_box box = c_sorted_box(job, &job->model->dendrites[d]);
    for (size_t p = 0; p < box.count; p++) {
      emit(job, "%s", c_before_item(p, PAIRS_A_LINE));
      (of_steps ? write_test : write_pair)(job, box.pairs[p]);
    }
    free(box.pairs);
  }
}

static void write_dendrites(export_job *job, shipped_set *shipped) {
  const dendra_model *model = job->model;
  write_packed_types(job);
  shipped_write_c(job, shipped, "dendrite.c");
  shipped_write_c(job, shipped, "packed.h");
  emit(job, "\nstatic const PACKED_DENDRITE dendrites[] = {");
  for (size_t d = 0; d < model->dendrite_count; d++)
    emit(job, "%s%zu,", c_before_item(d, ITEMS_A_LINE), dendrite_word(job, &model->dendrites[d]));
  emit(job, " 0};\n\nstatic const uint8_t weights[] = {");
  for (size_t d = 0, written = 0; d < model->dendrite_count; d++)
    if (model->dendrites[d].weight)
      emit(job, "%s%d,", c_before_item(written++, ITEMS_A_LINE), abs(model->dendrites[d].weight));
  emit(job, " 0};\n\nstatic const packed_pair pairs[] = {");
  write_boxes(job, false);
  emit(job, " {0, 0, 0}};\n\nstatic const packed_test tests[] = {");
  write_boxes(job, true);
  emit(job, " {0, 0}};\n");
  write_reader(job, "  packed_reader next;\n",
               "  now->next.dendrites = dendrites;\n  now->next.pairs = pairs;\n"
               "  now->next.tests = tests;\n  now->next.weights = weights;\n");
  emit(job, "\nstatic int32_t next_total(reading *now, size_t n) {\n"
            "  return packed_total(&now->next, (soma_kind)neurons[n].soma, neurons[n].parts, "
            "now->inputs);\n"
            "}\n");
}

// ---- Bell's trees ----

static void write_nodes(export_job *job, shipped_set *shipped) {
  shipped_write_c(job, shipped, "tree.c");
  emit(job, "\nstatic const model_node nodes[] = {\n");
  for (size_t i = 0; i < job->model->node_count; i++) {
    const model_node *node = &job->model->nodes[i];
    emit(job, "  {%" PRId32 ", %" PRId32 ", {", node->x, node->y);
    for (size_t k = 0; k < NODE_COEFFICIENTS; k++) emit(job, "%s%d", k ? ", " : "", node->k[k]);
    emit(job, "}, %u},\n", node->shift);
  }
  emit(job, "};\n");
  write_reader(job, "  const model_node *next;\n", "  now->next = nodes;\n");
  emit(job, "\nstatic int32_t next_total(reading *now, size_t n) {\n"
            "  const model_node *first = now->next;\n"
            "  now->next += neurons[n].parts;\n"
            "  return tree_logit(first, neurons[n].parts, now->inputs);\n"
            "}\n");
}

void c_write_tables(export_job *job, shipped_set *shipped) {
  if (!export_takes_codes(job)) c_write_staircases(job, shipped);
  switch (job->model->engine) {
  case DENDRA_ENGINE_ARRAY: write_dendrites(job, shipped); break;
  case DENDRA_ENGINE_TREE: write_nodes(job, shipped); break;
  }
}

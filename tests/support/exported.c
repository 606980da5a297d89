#include "support/exported.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <jansson.h>
#include <limits.h>
#include <math.h>

#include "model/reference.h"
#include "runtime/answer.h"

static double number_of(const json_t *entry, const char *key, double absent) {
  const json_t *value = json_object_get(entry, key);
  return value ? json_number_value(value) : absent;
}

// An integer for an entry of names.json, and the value that it stands for.
static int64_t random_integer(random_source *random, const model_feature *feature,
                              const json_t *entry, bool is_signed, double *value) {
  double scale = number_of(entry, "scale", 1), offset = number_of(entry, "offset", 0);
  double values = ldexp(1, (int)number_of(entry, "bits", 0)), least = is_signed ? -values / 2 : 0;
  double integer = least + floor(random_unit(random) * values), gap = number_of(entry, "gap", NAN);
  size_t kind = random_below(random, 32);
  if (kind == 0) integer = least;
  else if (kind == 1) integer = least + values - 1;
  else if (kind == 2 && !isnan(gap)) integer = gap;
  else if (kind > 3 && feature->cut_count)
    integer = ceil((feature->cuts[random_below(random, feature->cut_count)] - offset) * scale) +
              random_below(random, 3) - 1;
  integer = fmin(fmax(integer, least), least + values - 1);
  *value = integer == gap ? NAN : integer / scale + offset;
  return (int64_t)integer;
}

static dendra_answer random_raw_row(random_source *random, const dendra_model *model,
                                    const json_t *names, int64_t *row, uint8_t *codes,
                                    int32_t *scores) {
  bool is_signed = !strcmp(json_string_value(json_object_get(names, "input")), "signed");
  double values[model->column_count];
  for (size_t f = 0; f < model->feature_count; f++) {
    size_t column = model->features[f].column;
    if (f == column || random_below(random, 2))
      row[column] = random_integer(random, &model->features[f],
                                   json_array_get(json_object_get(names, "row"), column), is_signed,
                                   &values[column]);
  }
  for (size_t f = 0; f < model->feature_count; f++)
    codes[f] = reference_code(&model->features[f], values[model->features[f].column]);
  return reference_classify(model, codes, scores);
}

static dendra_answer random_code_row(random_source *random, const dendra_model *model,
                                     const json_t *names, int64_t *row, uint8_t *codes,
                                     int32_t *scores) {
  size_t e;
  const json_t *entry;
  json_array_foreach (json_object_get(names, "row"), e, entry) {
    size_t f = (size_t)number_of(entry, "code", NAN);
    const model_feature *feature = &model->features[f];
    codes[f] = random_below(random, 16)
                   ? feature->first_code + random_below(random, feature->cut_count + 1)
                   : feature->missing_code;
    row[e] = codes[f];
  }
  reference_scores(model, codes, scores);
  return reference_answer(model, scores);
}

exported export_with_rows(const dendra_model *model, dendra_export_options options, size_t rows,
                          random_source *random) {
  exported self = {.folder = "/tmp/dendra-export-XXXXXX", .row_count = rows};
  cr_assert(mkdtemp(self.folder));
  REQUIRE_OK(dendra_model_export(model, self.folder, &options, &err));
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/names.json", self.folder);
  json_t *names = json_load_file(path, 0, NULL), *entries = json_object_get(names, "row");
  self.row_size = json_array_size(entries);
  cr_assert_gt(self.row_size, 0);
  self.bits = calloc(self.row_size, sizeof *self.bits);
  self.rows = calloc(rows * self.row_size, sizeof *self.rows);
  self.answers = calloc(rows, sizeof *self.answers);
  for (size_t e = 0; e < self.row_size; e++)
    self.bits[e] = (unsigned)number_of(json_array_get(entries, e), "bits", 0);

  uint8_t codes[model_input_count(model)];
  int32_t scores[model->class_count];
  memset(codes, 0, sizeof codes);
  for (size_t r = 0; r < rows; r++) {
    dendra_answer answer = (options.input == DENDRA_INPUT_CODES ? random_code_row : random_raw_row)(
        random, model, names, &self.rows[r * self.row_size], codes, scores);
    self.answers[r] = answer_word((uint8_t)answer.nearest, answer.score, answer.accepted);
  }
  json_decref(names);
  return self;
}

FILE *exported_open(const exported *self, const char *name) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", self->folder, name);
  FILE *file = fopen(path, "w");
  cr_assert_not_null(file);
  return file;
}

void expect_answers(const exported *self, const char *command, uint64_t seed) {
  setenv("D", self->folder, true);
  FILE *output = popen(command, "r");
  cr_assert_not_null(output);
  size_t row = 0;
  for (uint32_t word; row < self->row_count && fscanf(output, "%" SCNx32, &word) == 1; row++)
    if (word != self->answers[row])
      cr_assert_fail("seed %" PRIu64 ", row %zu in %s: %08x, not %08x", seed, row, self->folder,
                     word, self->answers[row]);
  cr_assert_eq(fscanf(output, "%*s"), EOF, "seed %" PRIu64 ": more came than the answers", seed);
  cr_assert_eq(pclose(output), 0, "seed %" PRIu64 " in %s: %s", seed, self->folder, command);
  cr_assert_eq(row, self->row_count, "seed %" PRIu64 ": only %zu answers came", seed, row);
}

void exported_remove(exported *self) {
  setenv("D", self->folder, true);
  cr_assert_eq(system("rm -r \"$D\""), 0);
  free(self->bits);
  free(self->rows);
  free(self->answers);
}

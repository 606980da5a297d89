// Prints a checksum of what each trainer and each CPU kernel gives, which must be the same on every
// processor. It stops if a kernel differs from the reference. Its argument is the folder of tables.
#include <criterion/criterion.h>
#include <stdio.h>
#include <zlib.h>

#include "support/random_model.h"
#include "support/random_trees.h"
#include "support/rows.h"

static void print_sum(const char *name, const char *what, const void *bytes, size_t size) {
  printf("%s, %s: %08lx\n", name, what, crc32_z(0, bytes, size));
}

static void print_answers(const char *name, const dendra_model *model, dendra_rows rows) {
  static const size_t batches[] = {1, 16, 32, 64, SIZE_MAX};
  dendra_device *device = open_device("cpu", NULL);
  for (size_t i = 0; i < sizeof batches / sizeof *batches; i++) {
    dendra_rows some = rows_slice(&rows, 0, batches[i] < rows.count ? batches[i] : rows.count);
    expect_reference(device, model, &some, i);
  }
  size_t count = rows.count * model->class_count;
  dendra_answer *answers = calloc(rows.count, sizeof *answers);
  int32_t *scores = calloc(count, sizeof *scores);
  double *probabilities = calloc(count, sizeof *probabilities);
  REQUIRE_OK(dendra_classify(device, &rows, answers, scores, &err));
  dendra_probabilities(model, scores, rows.count, probabilities);
  print_sum(name, "scores", scores, count * sizeof *scores);
  print_sum(name, "probabilities", probabilities, count * sizeof *probabilities);
  free(answers);
  free(scores);
  free(probabilities);
  dendra_device_close(device);
}

static dendra_rows as_floats(dendra_rows doubles) {
  float *floats = calloc(doubles.count * doubles.columns, sizeof *floats);
  for (size_t i = 0; i < doubles.count * doubles.columns; i++)
    floats[i] = (float)((const double *)doubles.data)[i];
  return (dendra_rows){floats, DENDRA_FLOATS, doubles.count, doubles.columns, 0, 0};
}

static void run_random_model(uint64_t seed) {
  enum { ROWS = 200 };
  random_source random = {seed};
  model_sizes sizes = {1 + seed,      1 + seed % 6,    seed % 2, 30,       6,
                       seed % 4 == 0, 50 * (seed % 3), seed % 2, seed % 3, seed % 5 == 4};
  dendra_model *model =
      seed % 7 ? random_model(&random, sizes) : random_trees(&random, (tree_sizes){20, 3, 60});
  dendra_rows doubles = random_values(&random, model, ROWS);
  const dendra_rows forms[] = {doubles, as_floats(doubles), random_codes(&random, model, ROWS)};
  char name[32];
  snprintf(name, sizeof name, "random model %d", (int)seed);
  for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
    print_answers(name, model, forms[i]);
    free((void *)forms[i].data);
  }
  dendra_model_free(model);
}

static void train(const char *name, const dendra_table *table, dendra_train_options options) {
  dendra_model *model;
  char *text;
  REQUIRE_OK(dendra_train(table, &options, &model, &err));
  REQUIRE_OK(dendra_model_print(model, &text, &err));
  print_sum(name, "model file", text, strlen(text));
  dendra_rows rows = dendra_table_rows(table);
  if (options.window) {
    dendra_stream *stream;
    dendra_rows windows;
    REQUIRE_OK(dendra_stream_open(model, &stream, &err));
    REQUIRE_OK(dendra_stream_push(stream, &rows, &(size_t){0}, &windows, &err));
    print_answers(name, model, windows);
    dendra_stream_close(stream);
  } else {
    print_answers(name, model, rows);
  }
  dendra_text_free(text);
  dendra_model_free(model);
}

// Of a table, or for a number if there is a target.
static void train_on_file(const char *folder, const char *table_name, const char *target,
                          dendra_train_options options) {
  char path[4096], name[64];
  snprintf(path, sizeof path, "%s/%s.csv", folder, table_name);
  snprintf(name, sizeof name, "%s on %s", target ? "a number" : options.method, table_name);
  dendra_table *table;
  REQUIRE_OK(dendra_table_read(path, &(dendra_table_options){.target = target}, &table, &err));
  train(name, table, options);
  dendra_table_free(table);
}

// Noise that is four times as loud in the second class.
static void train_on_recording(dendra_train_options options) {
  enum { SAMPLES = 2048, STRETCH = 256 };
  static double samples[SAMPLES];
  static uint32_t labels[SAMPLES];
  random_source random = {1};
  for (size_t i = 0; i < SAMPLES; i++) {
    labels[i] = i / STRETCH % 2;
    samples[i] = (random_unit(&random) - 0.5) * (labels[i] ? 4 : 1);
  }
  dendra_table *table;
  REQUIRE_OK(dendra_table_wrap(&(dendra_rows){samples, DENDRA_DOUBLES, SAMPLES, 1, 0, 0}, NULL,
                               labels, (const char *[]){"quiet", "loud"}, 2, &table, &err));
  options.window = 32;
  train("a recording", table, options);
  dendra_table_free(table);
}

int main(int argc, char **argv) {
  cr_assert(argc == 2);
  for (uint64_t seed = 0; seed < 30; seed++) run_random_model(seed);
  dendra_train_options options = dendra_train_defaults();
  options.epochs = 3; // an emulated processor is slow
  train_on_file(argv[1], "iris_train", "petal_width", options);
  train_on_recording(options);
  for (size_t m = 0; (options.method = dendra_method_name(m)); m++) {
    train_on_file(argv[1], "iris_train", NULL, options);
    train_on_file(argv[1], "shuttle_test", NULL, options);
  }
}

// The front end alone, under Icarus: random programs and signals, with gaps, stalls and resets.
#include <criterion/criterion.h>
#include <unistd.h>

#include "export/core/core.h"
#include "support/random_front.h"

typedef enum { BYTE, LAST_BYTE, SAMPLE, LAST_SAMPLE, AWAIT, RESET } step_kind;

// The steps that tests/rtl/front_bench.v plays, and what it must print.
typedef struct {
  char path[32];
  FILE *steps, *expected;
  char *text;
  size_t size, values;
} script;

static void script_open(script *self) {
  *self = (script){.path = "/tmp/dendra-steps-XXXXXX"};
  self->steps = fdopen(mkstemp(self->path), "w");
  self->expected = open_memstream(&self->text, &self->size);
  cr_assert(self->steps && self->expected);
}

static void step(script *self, step_kind kind, size_t number) {
  fprintf(self->steps, "%x %x\n", kind, (uint16_t)number);
}

static void expect_value(script *self, int16_t value, bool last) {
  fprintf(self->expected, "%s %04x\n", last ? "last" : "more", (uint16_t)value);
  self->values++;
}

// The program, if there is a front end, and one word of a table.
static void send_image(script *self, const model_front *front, uint32_t table_word) {
  char *bytes;
  size_t size;
  FILE *image = open_memstream(&bytes, &size);
  if (front) REQUIRE_OK(core_write_front_program(front, image, &(front_sizes){0}, &err));
  fclose(image);
  step(self, AWAIT, self->values);
  for (size_t i = 0; i < size; i++) step(self, BYTE, (uint8_t)bytes[i]);
  for (int i = 0; i < 4; i++) {
    step(self, i < 3 ? BYTE : LAST_BYTE, (uint8_t)(table_word >> 8 * i));
    fprintf(self->expected, "rest %02x\n", (uint8_t)(table_word >> 8 * i));
  }
  free(bytes);
}

static void expect_rows(script *self, const model_front *front, const int16_t *samples,
                        size_t count) {
  size_t rows, columns = front->feature_count;
  int16_t *values = front_rows(front, samples, count, &rows);
  for (size_t i = 0; i < rows * columns; i++) expect_value(self, values[i], (i + 1) % columns == 0);
  free(values);
}

static void send_values(script *self, const int16_t *values, size_t count, bool ends) {
  for (size_t i = 0; i < count; i++)
    step(self, ends && i + 1 == count ? LAST_SAMPLE : SAMPLE, (uint16_t)values[i]);
}

static void play(script *self, unsigned ring_values) {
  step(self, AWAIT, self->values);
  cr_assert(fclose(self->steps) == 0 && fclose(self->expected) == 0);
  char command[512], line[32];
  snprintf(command, sizeof command,
           "iverilog -g2005 -Irtl/front -yrtl/front -Pfront_bench.VALUES=%u -o %s.vvp "
           "tests/rtl/front_bench.v && vvp -n %s.vvp +steps=%s; rm -f %s.vvp",
           ring_values, self->path, self->path, self->path, self->path);
  FILE *output = popen(command, "r");
  cr_assert_not_null(output);
  const char *wanted = self->text;
  for (size_t n = 1; fgets(line, sizeof line, output); n++, wanted += strlen(line))
    if (strncmp(line, wanted, strlen(line)) != 0)
      cr_assert_fail("line %zu is %.9s, not %.9s", n, line, wanted);
  pclose(output);
  unlink(self->path);
  cr_assert_str_empty(wanted);
  free(self->text);
}

static dendra_model *model_with_front(random_source *random, size_t features, size_t channels,
                                      size_t window) {
  model_sizes sizes = {.features = features, .classes = 2, .dendrites = 1, .pairs = 1};
  dendra_model *model = random_model(random, sizes);
  random_front(random, model, channels, window);
  return model;
}

Test(front_rtl, random_programs_give_the_runtimes_rows_for_one_recording_after_another) {
  script self;
  script_open(&self);
  for (uint64_t seed = 0; seed < 16; seed++) {
    random_source random = {seed};
    size_t channels = seed ? 1 + random_below(&random, 5) : 8; // the first fills the ring exactly
    size_t window = seed ? 1 + random_below(&random, 24) : 32;
    dendra_model *model = model_with_front(&random, 1 + seed % 9, channels, window);
    send_image(&self, model->front, 0x7F);
    for (int recording = 0; recording < 3; recording++) {
      size_t count = window + random_below(&random, 4 * model->front->hop) - (recording == 1);
      int16_t *samples = random_signal(&random, channels, count);
      send_values(&self, samples, count * channels, recording < 2);
      expect_rows(&self, model->front, samples, count);
      free(samples);
    }
    dendra_model_free(model);
  }
  play(&self, 256);
}

Test(front_rtl, the_largest_outputs_and_a_total_past_32_bits) {
  enum { WIDTH = FRONT_WIDTH_MAX, WINDOW = 7 * WIDTH };
  dendra_model *model = model_with_front(&(random_source){1}, 3, 1, WINDOW);
  front_feature jerk = {FRONT_JERK, .width = WIDTH, .lag = WIDTH, .to = WINDOW};
  const uint8_t pools[] = {FRONT_STRENGTH, FRONT_LOWEST, FRONT_HIGHEST}, shifts[] = {18, 11, 9};
  for (size_t f = 0; f < 3; f++) {
    jerk.pool = pools[f];
    jerk.shift = shifts[f];
    model->front->features[f] = jerk;
  }
  int16_t samples[WINDOW];
  for (size_t t = 0; t < WINDOW; t++) samples[t] = t / WIDTH % 2 ? INT16_MAX : INT16_MIN;
  script self;
  script_open(&self);
  send_image(&self, model->front, 0);
  send_values(&self, samples, WINDOW, true);
  expect_rows(&self, model->front, samples, WINDOW);
  play(&self, 1024);
  dendra_model_free(model);
}

Test(front_rtl, a_reset_drops_the_samples_and_an_image_without_a_program_turns_it_off) {
  enum { WINDOW = 10, HALF = WINDOW / 2 };
  random_source random = {3};
  dendra_model *model = model_with_front(&random, 4, 1, WINDOW);
  int16_t *samples = random_signal(&random, 1, WINDOW);
  script self;
  script_open(&self);
  send_image(&self, model->front, 0);
  send_values(&self, samples, HALF, false);
  step(&self, RESET, 0);
  send_values(&self, samples, WINDOW, true);
  expect_rows(&self, model->front, samples, WINDOW);

  send_image(&self, NULL, 0x7F);
  send_values(&self, samples, HALF, true);
  for (size_t i = 0; i < HALF; i++) expect_value(&self, samples[i], i + 1 == HALF);
  send_image(&self, model->front, 0);
  send_values(&self, samples, WINDOW, false);
  expect_rows(&self, model->front, samples, WINDOW);
  play(&self, 256);
  free(samples);
  dendra_model_free(model);
}

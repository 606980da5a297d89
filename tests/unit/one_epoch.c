// The paper's Theorems 1 and 2, as properties of the one-epoch trainers on random sets of codes.
#include <criterion/criterion.h>
#include <stdlib.h>
#include <sys/param.h>

#include "support/random_model.h"

enum { MOST_CLASSES = 4, FIRST_CODE = 64, LAST_CODE = 192, PROBES = 1000 };

// Its members are distinct, and are followed by the probes.
typedef struct {
  size_t members, features, classes;
  uint8_t *codes;
  double *values;
  uint32_t *labels;
  dendra_table *table;
} point_set;

static int distance(const point_set *set, size_t a, size_t b) {
  const uint8_t *first = set->codes + a * set->features, *second = set->codes + b * set->features;
  int widest = 0;
  for (size_t f = 0; f < set->features; f++) widest = MAX(widest, abs(first[f] - second[f]));
  return widest;
}

// A step of any size from an earlier point, so that there are clumps, chains and strays.
static void place_near(random_source *random, point_set *set, size_t point, size_t earlier,
                       int least, int most) {
  const uint8_t *from = set->codes + random_below(random, earlier) * set->features;
  int reach = 1 << random_below(random, 8);
  for (size_t f = 0; f < set->features; f++) {
    int code = from[f] + (int)random_below(random, 2 * reach + 1) - reach;
    set->codes[point * set->features + f] = (uint8_t)MIN(MAX(code, least), most);
  }
}

static bool repeats(const point_set *set, size_t point) {
  for (size_t other = 0; other < point; other++)
    if (distance(set, point, other) == 0) return true;
  return false;
}

// The first two members are the corners of the training range, which makes values their own codes.
static point_set random_points(random_source *random, size_t members, size_t features,
                               size_t classes) {
  point_set set = {members,
                   features,
                   classes,
                   malloc((members + PROBES) * features),
                   malloc(members * features * sizeof *set.values),
                   malloc(members * sizeof *set.labels),
                   NULL};
  memset(set.codes, FIRST_CODE, features);
  memset(set.codes + features, LAST_CODE, features);
  for (size_t p = 2; p < members; p++) {
    do place_near(random, &set, p, p, FIRST_CODE, LAST_CODE);
    while (repeats(&set, p));
  }
  for (size_t p = members; p < members + PROBES; p++)
    place_near(random, &set, p, members, 0, CODE_MAX);
  for (size_t p = 0; p < members; p++) {
    bool stray = random_below(random, 4) == 0;
    size_t label = stray ? random_bits(random) : set.codes[p * features] / 16;
    set.labels[p] = (uint32_t)((p < classes ? p : label) % classes);
  }
  for (size_t i = 0; i < members * features; i++) set.values[i] = set.codes[i];
  const char *const names[MOST_CLASSES] = {"a", "b", "c", "d"};
  dendra_rows rows = {set.values, DENDRA_DOUBLES, members, features, 0, 0};
  REQUIRE_OK(dendra_table_wrap(&rows, NULL, set.labels, names, classes, &set.table, &err));
  return set;
}

static void free_points(point_set *set) {
  dendra_table_free(set->table);
  free(set->codes);
  free(set->values);
  free(set->labels);
}

static bool near_class(const point_set *set, size_t point, size_t label, int epsilon) {
  for (size_t member = 0; member < set->members; member++)
    if (set->labels[member] == label && distance(set, point, member) <= epsilon) return true;
  return false;
}

// What is wrong with one point's answer, if anything.
static const char *fault(const point_set *set, const dendra_train_options *options, size_t point,
                         dendra_answer answer, const int32_t *scores) {
  size_t firing = 0;
  for (size_t c = 0; c < set->classes; c++) firing += scores[c] >= 0;
  if (point < set->members)
    return answer.accepted && answer.nearest == set->labels[point] && firing == 1
               ? NULL
               : "a member does not fire its own class alone";
  const uint8_t *codes = set->codes + point * set->features;
  if (codes[0] <= 1 || codes[0] >= CODE_MAX - 1)
    return answer.accepted ? "the surface is open" : NULL;
  if (strcmp(options->method, "merging") != 0) return NULL;
  if (firing > 1) return "a point gets two classes";
  if (answer.accepted && options->epsilon >= 0 &&
      !near_class(set, point, answer.nearest, options->epsilon))
    return "a point further than epsilon is accepted";
  return NULL;
}

static void check_theorems(dendra_device *device, const point_set *set,
                           const dendra_train_options *options) {
  dendra_model *model;
  dendra_rows rows = {set->codes, DENDRA_CODES, set->members + PROBES, set->features, 0, 0};
  dendra_answer *answers = malloc(rows.count * sizeof *answers);
  int32_t *scores = malloc(rows.count * set->classes * sizeof *scores);
  REQUIRE_OK(dendra_train(set->table, options, &model, &err));
  REQUIRE_OK(dendra_device_load(device, model, &err));
  REQUIRE_OK(dendra_classify(device, &rows, answers, scores, &err));
  for (size_t p = 0; p < rows.count; p++) {
    const char *wrong = fault(set, options, p, answers[p], scores + p * set->classes);
    if (wrong) cr_assert_fail("seed %d, point %zu: %s", (int)options->seed, p, wrong);
  }
  dendra_model_free(model);
  free(answers);
  free(scores);
}

static void check_random_sets(const char *device_name, const char *method, uint64_t sets,
                              size_t least_classes, size_t most_classes) {
  static const size_t widths[] = {1, 2, 2, 3, 5, 17, 40};
  static const int epsilons[] = {-1, 0, 1, 3, 8, 21};
  dendra_device *device = open_device(device_name, NULL);
  dendra_train_options options = dendra_train_defaults();
  options.method = method;
  options.threads = 1;
  for (options.seed = 0; options.seed < sets; options.seed++) {
    random_source random = {options.seed};
    size_t features = widths[options.seed % (sizeof widths / sizeof *widths)];
    size_t classes = least_classes + random_below(&random, most_classes - least_classes + 1);
    size_t members = MOST_CLASSES + random_below(&random, features == 1 ? 60 : 150);
    options.epsilon = epsilons[options.seed % (sizeof epsilons / sizeof *epsilons)];
    point_set set = random_points(&random, members, features, classes);
    check_theorems(device, &set, &options);
    free_points(&set);
  }
  dendra_device_close(device);
}

Test(one_epoch, theorem_1_one_class_is_accepted_within_epsilon_alone) {
  check_random_sets("cpu", "merging", 42, 1, 1);
}

Test(one_epoch, theorem_2_classes_are_accepted_within_epsilon_and_never_two) {
  check_random_sets("cpu", "merging", 42, 2, MOST_CLASSES);
}

Test(one_epoch, the_theorems_hold_on_the_reference_and_in_simulation) {
  check_random_sets("ref", "merging", 5, 1, MOST_CLASSES);
  check_random_sets("sim", "merging", 5, 1, MOST_CLASSES);
}

Test(one_epoch, elimination_recalls_its_members_and_is_closed) {
  check_random_sets("cpu", "elimination", 14, 1, MOST_CLASSES);
}

static int cancel_midway(void *user, double done) {
  (void)user;
  return done > 0.1;
}

// So long a table makes elimination sample its rows and halve them.
Test(one_epoch, a_long_noisy_table_is_recalled_and_its_training_can_be_cancelled) {
  point_set set = random_points(&(random_source){1}, 3000, 3, 2);
  dendra_device *device = open_device("cpu", NULL);
  for (int i = 0; i < 2; i++) {
    dendra_train_options options = dendra_train_defaults();
    options.method = i ? "merging" : "elimination";
    check_theorems(device, &set, &options);
    options.monitor.progress = cancel_midway;
    options.threads = 1;
    dendra_model *model;
    cr_expect_eq(dendra_train(set.table, &options, &model, NULL), DENDRA_ECANCELLED);
    cr_expect_null(model);
  }
  dendra_device_close(device);
  free_points(&set);
}

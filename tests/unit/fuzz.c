// Seeded damage to good files. A reader may accept or refuse each, but must not crash, leak or
// hang. FUZZ_ROUNDS in the environment asks for a longer run.
#include <criterion/criterion.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "support/random_model.h"

enum { ROOM = 1 << 15, USUAL_ROUNDS = 1500 };

typedef struct {
  char bytes[ROOM];
  size_t size;
} text;

static uint64_t rounds(void) {
  const char *asked = getenv("FUZZ_ROUNDS");
  return asked ? strtoull(asked, NULL, 10) : USUAL_ROUNDS;
}

static void splice(text *t, size_t at, size_t removed, const char *added, size_t added_size) {
  if (t->size + added_size > ROOM) return;
  memmove(t->bytes + at + added_size, t->bytes + at + removed, t->size - at - removed);
  memcpy(t->bytes + at, added, added_size);
  t->size += added_size - removed;
}

static void damage_table(text *t, random_source *random) {
  static const char *const tokens[] = {
      ",", ";", "\t",    " ",     "\"",     "\n", "\r", "\n\n", "NA",   "x",   "1e999",
      ".", "-", "1,234", "class", "\u00e9", "",   ",,", "\"\"", "\xff", "inf", "\ufeff"};
  size_t at = random_below(random, t->size + 1), span = random_below(random, 40);
  span = MIN(span, t->size - at);
  const char *token = tokens[random_below(random, sizeof tokens / sizeof *tokens)];
  char copy[ROOM];
  switch (random_below(random, 8)) {
  case 0: t->size = at; break;
  case 1: splice(t, at, span, "", 0); break;
  case 2: splice(t, at, 0, memcpy(copy, t->bytes + at, span), span); break;
  case 3: splice(t, at, MIN(span, 1), &(char){(char)random_bits(random)}, 1); break;
  default: splice(t, at, span % 3, token, strlen(token));
  }
}

// Most edits of a model replace one value, so that the file is still JSON and its meaning is read.
static void damage_model(text *t, random_source *random) {
  static const char *const tokens[] = {"0",     "-1",   "255",    "256",   "65536", "4294967296",
                                       "1e308", "null", "1e-320", "true",  "[]",    "{}",
                                       "\"\"",  "0.5",  "\"x\"",  "[3,1]", "2",     "-32769"};
  size_t at = random_below(random, t->size + 1), end;
  while (at < t->size && !strchr(":[,", t->bytes[at++])) continue;
  for (end = at; end < t->size && !strchr(",]}[{:", t->bytes[end]);) end++;
  const char *token = tokens[random_below(random, sizeof tokens / sizeof *tokens)];
  if (random_below(random, 8)) splice(t, at, end - at, token, strlen(token));
  else damage_table(t, random);
}

static text damaged(const char *good, uint64_t seed, void (*damage)(text *, random_source *)) {
  random_source random = {seed};
  text t = {.size = strlen(good)};
  cr_assert_leq(t.size, ROOM);
  memcpy(t.bytes, good, t.size);
  for (size_t edits = 1 + random_below(&random, 3); edits; edits--) damage(&t, &random);
  return t;
}

typedef struct {
  int descriptor;
  char path[32];
} memory_file;

static memory_file open_file(const char *bytes, size_t size) {
  memory_file file = {.descriptor = memfd_create("table", 0)};
  cr_assert_eq(write(file.descriptor, bytes, size), (ssize_t)size);
  snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
  return file;
}

static const char *const tables[] = {
    "x,colour,y,class\n1.5,red,2,a\n2.5,blue,NA,b\n3,red,4,a\n-1e3,\"dark, blue\",7,b\n",
    "Title;;\r\n\r\n;y;x;colour;class\r\n0;1,5;2;red;a\r\n1;2,5;1.000;blue;b\r\n2;3;4;red;\r\n",
    "\"x\" \"colour\" \"y\" \"class\"\n\"1\" 1 \"red\" 2 \"a\"\n\"2\" 3 \"blue\" 4 \"b\"\n",
    "# x colour y class\n0.1 red 2 NA\n# pause\n0.2 blue 4 EU\n0.3 red 6 EU\n0.4 red 1.500 NA\n",
    "t,x,colour,y,class,comment\n1,2,red,2,a\n2,4,red,1,a,hm\n3,1,blue,7,b\n4,1,blue,9,b\n",
    "1\tred\t2\ta\n3\tblue\t4\tb\n5\tred\t6\ta"};

static dendra_model *train_small(const char *method) {
  memory_file file = open_file(tables[0], strlen(tables[0]));
  dendra_train_options options = dendra_train_defaults();
  options.method = method;
  options.pairs = 16;
  options.epochs = options.threads = 1;
  dendra_table *table;
  dendra_model *model;
  REQUIRE_OK(dendra_table_read(file.path, NULL, &table, &err));
  REQUIRE_OK(dendra_train(table, &options, &model, &err));
  dendra_table_free(table);
  close(file.descriptor);
  return model;
}

static dendra_status stream(const char *path, const dendra_model *model, dendra_error *err) {
  dendra_reader *reader;
  dendra_table_options options = {.want_labels = true, .labels_optional = true};
  dendra_status status = dendra_reader_open(path, model, &options, &reader, err);
  dendra_batch batch = {.rows.count = 1};
  while (status == DENDRA_OK && batch.rows.count) status = dendra_reader_next(reader, &batch, err);
  dendra_reader_close(reader);
  return status;
}

static bool was_accepted(dendra_status status, const dendra_error *err, uint64_t seed) {
  bool explained = *err->message && !strchr(err->message, '\n') && status != DENDRA_ENOMEM;
  if (status != DENDRA_OK && !explained) cr_assert_fail("seed %zu: '%s'", seed, err->message);
  return status == DENDRA_OK;
}

Test(fuzz, the_table_readers_survive_damage) {
  dendra_model *model = train_small("vote");
  uint64_t accepted = 0;
  for (uint64_t seed = 0; seed < rounds(); seed++) {
    text t = damaged(tables[seed % (sizeof tables / sizeof *tables)], seed, damage_table);
    memory_file file = open_file(t.bytes, t.size);
    dendra_table *table;
    dendra_error read = {""}, streamed = {""};
    accepted += was_accepted(dendra_table_read(file.path, NULL, &table, &read), &read, seed);
    accepted += was_accepted(stream(file.path, model, &streamed), &streamed, seed);
    dendra_table_free(table);
    close(file.descriptor);
  }
  cr_expect(accepted > rounds() / 10 && accepted < 2 * rounds());
  dendra_model_free(model);
}

Test(fuzz, a_damaged_model_is_refused_or_runs_like_the_reference) {
  char *models[] = {
      NULL, NULL,
      "{\"dendra\":1,\"features\":[\"x\",{\"name\":\"y\",\"alpha\":0.5}],\"neurons\":["
      "{\"name\":\"h\",\"hidden\":true,\"limiter\":\"strict\",\"dendrites\":[{\"bounds\":"
      "{\"x\":[2,null]}}]},{\"name\":\"v\",\"soma\":\"vote\",\"threshold\":1,\"dendrites\":"
      "[{\"bounds\":{\"x\":[0,4],\"y\":[0,9]}}]},{\"name\":\"f\",\"response\":-1,\"dendrites\":"
      "[{\"bounds\":{\"h\":[null,0.5]}},{\"bounds\":{\"y\":[1,2]},\"join\":\"max\"}]}]}"};
  for (size_t i = 0; i < 2; i++) {
    dendra_model *model = train_small(i ? "tree" : "vote");
    REQUIRE_OK(dendra_model_print(model, &models[i], &err));
    dendra_model_free(model);
  }
  dendra_device *device = open_device("cpu", NULL);
  uint64_t accepted = 0;
  for (uint64_t seed = 0; seed < rounds(); seed++) {
    text t = damaged(models[seed % 3], seed, damage_model);
    dendra_model *model;
    dendra_error why = {""};
    if (!was_accepted(dendra_model_parse(t.bytes, t.size, &model, &why), &why, seed)) continue;
    accepted++;
    dendra_rows rows = random_codes(&(random_source){seed}, model, 3);
    expect_reference(device, model, &rows, seed);
    free((void *)rows.data);
    dendra_model_free(model);
  }
  cr_expect(accepted > rounds() / 100 && accepted < rounds());
  dendra_device_close(device);
  dendra_text_free(models[0]);
  dendra_text_free(models[1]);
}

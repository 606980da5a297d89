#include "format/json/learning.h"

#include "format/json/build.h"

enum { SCORE_MAX = 1 << 20 }; // far above any real one, and safe to add up

static size_t parse_list(field list, size_t least, size_t most, long highest, uint16_t *out) {
  size_t count = field_length(list, most);
  if (count < least) field_fail(&list, "must be a list of %zu", least);
  for (size_t i = 0; i < count; i++)
    out[i] = (uint16_t)field_integer(field_item(&list, i), 0, highest, 0);
  return count;
}

static void parse_profile(field owner, size_t reads, learn_profile *out) {
  parse_list(field_member(&owner, "mean"), reads, reads, UINT16_MAX, out->mean);
  parse_list(field_member(&owner, "spread"), reads, reads, UINT16_MAX, out->spread);
}

static void parse_profiles(field list, model_learning *out) {
  size_t count = field_length(list, DENDRA_MAX_CLASSES);
  out->profiles = field_allocate(&list, count, sizeof *out->profiles);
  for (; out->profiles && out->profile_count < count; out->profile_count++) {
    field profile = field_item(&list, out->profile_count);
    field_keys(&profile, KEYS("mean", "spread"), NULL);
    parse_profile(profile, out->layout.read_count, &out->profiles[out->profile_count]);
  }
}

static void parse_seats(field list, model_learning *out) {
  size_t count = field_length(list, DENDRA_MAX_CLASSES);
  out->seats = field_allocate(&list, count, sizeof *out->seats);
  for (; out->seats && out->seat_count < count; out->seat_count++) {
    field seat = field_item(&list, out->seat_count);
    learn_seat *each = &out->seats[out->seat_count];
    field_keys(&seat, KEYS("seen", "rival", "mean", "spread"), NULL);
    each->seen = (int32_t)field_integer(field_member(&seat, "seen"), 1, UINT16_MAX, 1);
    each->rival = (int32_t)field_integer(field_member(&seat, "rival"), 0, SEAT_RIVAL_MAX, 0);
    parse_profile(seat, out->layout.read_count, &each->profile);
  }
}

static void parse_widest(field list, size_t features, model_learning *out) {
  out->widest = field_allocate(&list, features, sizeof *out->widest);
  for (size_t f = 0; out->widest && f < features; f++) {
    uint16_t codes[2] = {0};
    parse_list(field_item(&list, f), 2, 2, CODE_MAX, codes);
    out->widest[f][0] = (uint8_t)codes[0], out->widest[f][1] = (uint8_t)codes[1];
  }
}

void learning_parse(field learning, dendra_model *model) {
  if (!learning.value) return;
  model_learning *out = &model->learning;
  field_keys(&learning,
             KEYS("typical_score", "reads", "slacks", "profiles", "spare", "widest", "seats"),
             NULL);
  field reads = field_member(&learning, "reads"), slacks = field_member(&learning, "slacks");
  if (!reads.value || !slacks.value) return;
  out->typical_score =
      (int32_t)field_integer(field_member(&learning, "typical_score"), 1, SCORE_MAX, 1);
  out->layout.read_count =
      (uint8_t)parse_list(reads, 1, SEAT_READS, (long)model->feature_count - 1, out->layout.reads);
  parse_list(slacks, out->layout.read_count, out->layout.read_count, CODE_MAX, out->layout.slacks);
  learning_deal_reads(&out->layout);
  parse_profiles(field_member(&learning, "profiles"), out);
  out->spare = (size_t)field_integer(field_member(&learning, "spare"), 0, DENDRA_MAX_CLASSES, 0);
  field widest = field_member(&learning, "widest");
  if (!widest.value) return;
  parse_widest(widest, model->feature_count, out);
  parse_seats(field_member(&learning, "seats"), out);
}

static json_t *list_json(const uint16_t *numbers, size_t count) {
  json_t *list = json_array();
  for (size_t i = 0; i < count; i++) list = list_with(list, json_integer(numbers[i]));
  return list;
}

static json_t *with_profile(json_t *owner, const learn_profile *profile, size_t reads) {
  owner = object_with(owner, "mean", list_json(profile->mean, reads));
  return object_with(owner, "spread", list_json(profile->spread, reads));
}

static json_t *with_room(json_t *object, const dendra_model *model) {
  const model_learning *learning = &model->learning;
  json_t *widest = json_array(), *seats = json_array();
  for (size_t f = 0; f < model->feature_count; f++)
    widest = list_with(widest, json_pack("[ii]", learning->widest[f][0], learning->widest[f][1]));
  for (size_t s = 0; s < learning->seat_count; s++) {
    const learn_seat *seat = &learning->seats[s];
    json_t *counts = json_pack("{si si}", "seen", seat->seen, "rival", seat->rival);
    seats = list_with(seats, with_profile(counts, &seat->profile, learning->layout.read_count));
  }
  object = object_with(object, "spare", json_integer((json_int_t)learning->spare));
  return object_with(object_with(object, "widest", widest), "seats", seats);
}

json_t *learning_json(const dendra_model *model) {
  const model_learning *learning = &model->learning;
  if (!learning->profiles) return json_object();
  size_t reads = learning->layout.read_count;
  json_t *profiles = json_array();
  for (size_t c = 0; c < learning->profile_count; c++)
    profiles = list_with(profiles, with_profile(json_object(), &learning->profiles[c], reads));
  json_t *object = json_pack("{si so so so}", "typical_score", learning->typical_score, "reads",
                             list_json(learning->layout.reads, reads), "slacks",
                             list_json(learning->layout.slacks, reads), "profiles", profiles);
  return learning->widest ? with_room(object, model) : object;
}

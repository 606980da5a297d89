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

static void parse_seat(field seat, size_t pairs, learn_seat *out) {
  field_keys(&seat, KEYS("seen", "rival", "mean", "spread"), NULL);
  out->seen = (int32_t)field_integer(field_member(&seat, "seen"), 1, UINT16_MAX, 1);
  out->rival = (int32_t)field_integer(field_member(&seat, "rival"), 0, SEAT_RIVAL_MAX, 0);
  parse_list(field_member(&seat, "mean"), pairs, pairs, UINT16_MAX, out->mean);
  parse_list(field_member(&seat, "spread"), pairs, pairs, UINT16_MAX, out->spread);
}

void learning_parse(field learning, dendra_model *model) {
  if (!learning.value) return;
  model_learning *out = &model->learning;
  field_keys(&learning, KEYS("typical_score", "spare", "reads", "widest", "seats"), NULL);
  out->typical_score =
      (int32_t)field_integer(field_member(&learning, "typical_score"), 0, SCORE_MAX, 0);
  out->spare = (size_t)field_integer(field_member(&learning, "spare"), 0, DENDRA_MAX_CLASSES, 0);
  field reads = field_member(&learning, "reads"), widest = field_member(&learning, "widest"),
        seats = field_member(&learning, "seats");
  if (!reads.value) return;
  out->read_count =
      parse_list(reads, SEAT_DENDRITES, SEAT_PAIRS, (long)model->feature_count - 1, out->reads);
  out->widest = field_allocate(&learning, model->feature_count, sizeof *out->widest);
  for (size_t f = 0; out->widest && f < model->feature_count; f++) {
    uint16_t codes[2] = {0};
    parse_list(field_item(&widest, f), 2, 2, CODE_MAX, codes);
    out->widest[f][0] = (uint8_t)codes[0], out->widest[f][1] = (uint8_t)codes[1];
  }
  size_t count = field_length(seats, DENDRA_MAX_CLASSES);
  out->seats = field_allocate(&learning, count, sizeof *out->seats);
  for (; out->seats && out->seat_count < count; out->seat_count++)
    parse_seat(field_item(&seats, out->seat_count), out->read_count, &out->seats[out->seat_count]);
}

static json_t *list_json(const uint16_t *numbers, size_t count) {
  json_t *list = json_array();
  for (size_t i = 0; i < count; i++) list = list_with(list, json_integer(numbers[i]));
  return list;
}

json_t *learning_json(const dendra_model *model) {
  const model_learning *learning = &model->learning;
  if (!learning->widest)
    return json_pack("{so*}", "typical_score",
                     learning->typical_score ? json_integer(learning->typical_score) : NULL);
  json_t *widest = json_array(), *seats = json_array();
  for (size_t f = 0; f < model->feature_count; f++)
    widest = list_with(widest, json_pack("[ii]", learning->widest[f][0], learning->widest[f][1]));
  for (const learn_seat *seat = learning->seats;
       seat && seat < learning->seats + learning->seat_count; seat++)
    seats = list_with(seats, json_pack("{si si so so}", "seen", seat->seen, "rival", seat->rival,
                                       "mean", list_json(seat->mean, learning->read_count),
                                       "spread", list_json(seat->spread, learning->read_count)));
  return json_pack("{si si so so so}", "typical_score", learning->typical_score, "spare",
                   (int)learning->spare, "reads", list_json(learning->reads, learning->read_count),
                   "widest", widest, "seats", seats);
}

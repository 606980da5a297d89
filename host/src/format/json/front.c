#include "format/json/front.h"

#include <string.h>

static uint8_t parse_word(field word, const char *const *words, size_t count, const char *kind) {
  const char *text = field_text(word);
  for (size_t i = 0; i < count; i++)
    if (words[i] && !strcmp(text, words[i])) return (uint8_t)i;
  field_fail(&word, "names no %s", kind);
  return 0;
}

static void parse_channel(field channel, front_channel *out) {
  field_keys(&channel, KEYS("name", "scale", "offset", "span"), NULL);
  out->name = field_copy(field_member(&channel, "name"));
  out->scale = field_number(field_member(&channel, "scale"), 1);
  out->offset = field_number(field_member(&channel, "offset"), 0);
  field span = field_member(&channel, "span");
  if (!span.value) return;
  if (field_length(span, 2) != 2) field_fail(&span, "must be a list of 2");
  out->span.low = field_number(field_item(&span, 0), 1);
  out->span.high = field_number(field_item(&span, 1), 0);
}

static front_feature parse_feature(field feature, const model_front *front) {
  const char *names[DENDRA_MAX_CHANNELS];
  size_t count = front->channel_count;
  for (size_t c = 0; c < count; c++) names[c] = front->channels[c].name;
  field_keys(
      &feature,
      KEYS("pool", "filter", "channel", "other", "width", "lag", "from", "to", "shift", "relative"),
      NULL);
  front_feature out = {0};
  out.pool = parse_word(field_member(&feature, "pool"), front_pool_names, FRONT_POOLS, "pool");
  out.filter =
      parse_word(field_member(&feature, "filter"), front_filter_names, FRONT_FILTERS, "filter");
  out.channel = parse_word(field_member(&feature, "channel"), names, count, "channel");
  if (front_has_other(&out))
    out.other = parse_word(field_member(&feature, "other"), names, count, "channel");
  long window = (long)front->window;
  out.width = (uint8_t)field_integer(field_member(&feature, "width"), 1, FRONT_WIDTH_MAX, 1);
  out.lag = (uint16_t)field_integer(field_member(&feature, "lag"), 0, window, 0);
  out.from = (uint16_t)field_integer(field_member(&feature, "from"), 0, window, 0);
  out.to = (uint16_t)field_integer(field_member(&feature, "to"), 0, window, window);
  out.shift = (uint8_t)field_integer(field_member(&feature, "shift"), 0, FRONT_SHIFT_MAX, 0);
  out.relative = field_flag(field_member(&feature, "relative"));
  return out;
}

void front_parse(field front, model_front **out) {
  if (!front.value) return;
  field_keys(&front, KEYS("window", "hop", "channels", "features"), NULL);
  field channels = field_member(&front, "channels"), features = field_member(&front, "features");
  size_t channel_count = field_length(channels, DENDRA_MAX_CHANNELS);
  size_t feature_count = field_length(features, DENDRA_MAX_FEATURES);
  field_report *report = front.report;
  if (!report->status)
    report->status = front_create(channel_count, feature_count, out, report->err);
  if (report->status) return;
  model_front *parsed = *out;
  parsed->window = (size_t)field_integer(field_member(&front, "window"), 1, DENDRA_MAX_WINDOW, 0);
  parsed->hop = (size_t)field_integer(field_member(&front, "hop"), 1, DENDRA_MAX_WINDOW, 0);
  for (size_t c = 0; c < channel_count; c++)
    parse_channel(field_item(&channels, c), &parsed->channels[c]);
  for (size_t f = 0; f < feature_count; f++)
    parsed->features[f] = parse_feature(field_item(&features, f), parsed);
}

json_t *front_json(const model_front *front) {
  json_t *channels = json_array();
  for (const front_channel *c = front->channels; c < front->channels + front->channel_count; c++) {
    json_t *channel = json_pack(
        "{ss so* so* so*}", "name", c->name, "scale", c->scale != 1 ? json_real(c->scale) : NULL,
        "offset", c->offset != 0 ? json_real(c->offset) : NULL, "span",
        c->span.low <= c->span.high ? json_pack("[ff]", c->span.low, c->span.high) : NULL);
    if (json_array_append_new(channels, channel) == 0) continue;
    json_decref(channels);
    return NULL;
  }
  return json_pack("{si si so}", "window", (int)front->window, "hop", (int)front->hop, "channels",
                   channels);
}

json_t *front_feature_json(const model_front *front, const front_feature *feature) {
  const char *other = front_has_other(feature) ? front->channels[feature->other].name : NULL;
  return json_pack("{ss ss ss ss* si si si si si so*}", "pool", front_pool_names[feature->pool],
                   "filter", front_filter_names[feature->filter], "channel",
                   front->channels[feature->channel].name, "other", other, "width", feature->width,
                   "lag", feature->lag, "from", feature->from, "to", feature->to, "shift",
                   feature->shift, "relative", feature->relative ? json_true() : NULL);
}

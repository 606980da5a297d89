#include <criterion/criterion.h>

#include "support/random_model.h"

Test(json, a_saved_model_gives_the_same_file_and_answers) {
  for (uint64_t seed = 0; seed < 20; seed++) {
    random_source random = {seed};
    model_sizes sizes = {5,
                         3,
                         2,
                         4,
                         4,
                         .step_percent = 50,
                         .stand_ins = true,
                         .recuts = seed % 3,
                         .number = seed % 5 == 0};
    dendra_model *model = random_model(&random, sizes), *loaded;
    char *first, *second;
    REQUIRE_OK(dendra_model_print(model, &first, &err));
    REQUIRE_OK(dendra_model_parse(first, strlen(first), &loaded, &err));
    REQUIRE_OK(dendra_model_print(loaded, &second, &err));
    cr_assert_str_eq(first, second);

    dendra_rows rows = random_values(&random, model, 50);
    dendra_answer answers[2][50];
    int32_t scores[2][50 * 3] = {0};
    dendra_device *device = open_device("ref", NULL);
    for (int i = 0; i < 2; i++) {
      REQUIRE_OK(dendra_device_load(device, i ? loaded : model, &err));
      REQUIRE_OK(dendra_classify(device, &rows, answers[i], scores[i], &err));
    }
    cr_assert_arr_eq(scores[0], scores[1], sizeof scores[0]);
    for (size_t row = 0; row < rows.count; row++)
      cr_assert_eq(answers[0][row].accepted, answers[1][row].accepted);
    for (size_t f = 0; f < model->feature_count; f++)
      cr_assert_arr_eq(model->features[f].cuts, loaded->features[f].cuts,
                       model->features[f].cut_count * sizeof(double));

    dendra_device_close(device);
    free((void *)rows.data);
    dendra_text_free(first);
    dendra_text_free(second);
    dendra_model_free(model);
    dendra_model_free(loaded);
  }
}

// Single quotes stand for double ones.
static void expect_refusal(const char *text, const char *message) {
  char *json = strdup(text);
  for (char *quote = json; (quote = strchr(quote, '\''));) *quote = '"';
  dendra_model *model;
  dendra_error err;
  cr_expect_eq(dendra_model_parse(json, strlen(json), &model, &err), DENDRA_EFORMAT, "%s", text);
  cr_expect_null(model);
  cr_expect_not_null(strstr(err.message, message), "%s", err.message);
  free(json);
}

#define TYPED(dendrite)                                                                            \
  "{'dendra':1,'features':['x'],'neurons':[{'name':'M','dendrites':[" dendrite "]}]}"
#define COMPILED(cuts, neuron)                                                                     \
  "{'dendra':1,'method':'vote','features':[{'name':'x','accepts':[0,255],'cuts':" cuts "}],"       \
  "'neurons':[{'name':'M'," neuron "}]}"

Test(json, a_bound_may_be_an_integer_past_64_bits) {
  static const char text[] = "{\"dendra\":1,\"features\":[\"x\"],\"neurons\":[{\"name\":\"M\","
                             "\"dendrites\":[{\"bounds\":{\"x\":[0,100000000000000000000]}}]}]}";
  dendra_model *model;
  REQUIRE_OK(dendra_model_parse(text, strlen(text), &model, &err));
  cr_expect_gt(dendra_model_feature_span(model, 0).high, 0x1p64);
  dendra_model_free(model);
}

Test(json, a_mistake_is_named_with_its_place) {
  expect_refusal("{\n'dendra':1,\n'features':[", "line 3");
  expect_refusal("{\n'dendra':1,,\n\n}", "line 2");
  expect_refusal("{'dendra':1}\n{}", "line 2");
  expect_refusal("", "line 1");
  expect_refusal("{'dendra':1e999}", "overflow");
  expect_refusal("{'a\\u0000b':1}", "NUL");
  expect_refusal("['\xed\xa0\x80']", "unable to decode");
  char deep[4096] = "";
  expect_refusal(memset(deep, '[', sizeof deep - 1), "depth");
  expect_refusal("7", "not a dendra model");
  expect_refusal("[1]", "not a dendra model");
  expect_refusal("{'dendra':3,'novel':1}", "version 3 is newer");
  expect_refusal("{'dendra':1,'features':['x']}", "neurons: is missing");
  expect_refusal("{'dendra':1,'features':['x','x'],'neurons':[]}", "features[1]: \"x\" already");
  expect_refusal("{'dendra':1,'features':[{'name':'x','alpha':0}],'neurons':[]}",
                 "features[0].alpha: must be above 0");
  expect_refusal(TYPED("{'bound':{}}"), "neurons[0].dendrites[0]: unknown key \"bound\"");
  expect_refusal(TYPED("{'bounds':{'y':[0,1]}}"), "bounds: \"y\" is neither a feature");
  expect_refusal(TYPED("{'bounds':{'x':[0,'1']}}"), "bounds.x[1]: a bound must be a number");
  expect_refusal(TYPED("{'bounds':{'x':[0]}}"), "bounds.x: must be [lo, hi]");
  expect_refusal(TYPED("{'bounds':{'x':[0,1],'x':[2,3]}}"), "duplicate");
  expect_refusal(TYPED("{'bounds':{},'response':0}"), "response: must be 1 or -1");
  expect_refusal(TYPED("{'bounds':{},'weight':0}"), "weight: must not be 0");
  expect_refusal(TYPED("{'bounds':{},'weight':2}"), "dendrites[0]: a weight needs");
  expect_refusal(TYPED("{'bounds':{},'join':'or'}"), "join: must be \"min\" or \"max\"");
  expect_refusal(TYPED("{'bounds':{'\\u001b[2J':[0,1]}}"), "\"\\x1b[2J\"");
}

Test(json, a_damaged_compiled_model_is_refused) {
  expect_refusal(COMPILED("[2,1]", "'dendrites':[{'bounds':{}}]"), "cuts[1]");
  expect_refusal(COMPILED("[]", "'dendrites':[{'bounds':{'x':[0,256]}}]"), "from 0 to 255");
  expect_refusal(COMPILED("[]", "'soma':'vote','dendrites':[{'bounds':{},'weight':1},"
                                "{'bounds':{},'join':'max','weight':2}]"),
                 "state two");
  expect_refusal(COMPILED("[]", "'dendrites':[]"), "needs at least one dendrite");
  expect_refusal(COMPILED("[]", "'nodes':[{'x':'x','y':null,'k':[0,0,0,0,0,0]}]"),
                 "an input is absent");
}

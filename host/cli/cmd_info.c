// dendra info: a model's size, and the boards that it fits.
#include <jansson.h>

#include "cli.h"
#include "importance.h"

enum { LISTED_NAMES = 12 };

static int as_json;

static struct poptOption options[] = {{"json", 0, POPT_ARG_NONE, &as_json, 0, "print JSON", NULL},
                                      POPT_TABLEEND};

typedef const char *(*name_getter)(const dendra_model *model, size_t index);

static void print_names(const char *title, const dendra_model *model, name_getter name,
                        size_t count) {
  printf("%-10s %zu: ", title, count);
  for (size_t i = 0; i < count && i < LISTED_NAMES; i++)
    printf("%s%s", i ? ", " : "", cli_printable(name(model, i)).text);
  puts(count > LISTED_NAMES ? ", ..." : "");
}

static void print_importances(const dendra_model *model) {
  importance_cursor at = {0};
  for (size_t rank = 0; rank < LISTED_NAMES && importance_next(model, &at); rank++)
    printf("%s  %5.1f%%   %s\n", rank ? "" : "importance\n", 100 * at.share,
           cli_printable(dendra_model_feature_name(model, at.feature)).text);
}

// 0 for a model that cannot be logic.
static size_t count_luts(const dendra_model *model) {
  size_t luts;
  return dendra_model_luts(model, &luts, NULL) == DENDRA_OK ? luts : 0;
}

static void print_board(const dendra_model *model, const char *board, const char *unit) {
  dendra_fit fit;
  dendra_error why;
  printf("  %-16s ", board);
  if (dendra_model_fit(model, board, &fit, &why) != DENDRA_OK) printf("no: %s\n", why.message);
  else if (fit.passes == 1) printf("fits (holds %zu %s)\n", fit.capacity, unit);
  else printf("runs in %zu passes (holds %zu %s)\n", fit.passes, fit.capacity, unit);
}

static void print_text(const dendra_model *model, const dendra_model_info *info) {
  bool tree = info->engine == DENDRA_ENGINE_TREE;
  printf("method     %s\n", cli_printable(info->method).text);
  if (info->label) printf("label      %s\n", cli_printable(info->label).text);
  if (info->window) {
    print_names("channels", model, dendra_model_channel_name, info->channels);
    printf("window     %zu samples, every %zu\n", info->window, info->hop);
  }
  print_names("features", model, dendra_model_feature_name, info->features);
  if (info->used_features < info->features) printf("  in use   %zu\n", info->used_features);
  if (info->output == DENDRA_OUTPUT_NUMBER) puts("predicts   a number");
  else print_names("classes", model, dendra_model_class_name, info->classes);
  if (info->hidden_neurons) printf("hidden     %zu\n", info->hidden_neurons);
  if (tree) printf("nodes      %zu\n", info->nodes);
  else printf("dendrites  %zu\npairs      %zu\n", info->dendrites, info->pairs);
  if (info->steps) printf("votes      %zu by step, %zu by margin\n", info->steps, info->margins);
  size_t luts = count_luts(model);
  if (luts) printf("as logic   about %zu four-input LUTs, from codes\n", luts);
  if (info->spare) printf("spare      room to learn %zu more classes\n", info->spare);
  if (!info->exact_scores) puts("scores     only their sign is exact, so there are no memberships");
  print_importances(model);
  puts("boards");
  for (size_t i = 0; dendra_board_name(i); i++)
    print_board(model, dendra_board_name(i), tree ? "nodes" : "pairs");
}

static json_t *names_json(const dendra_model *model, name_getter name) {
  json_t *names = json_array();
  for (size_t i = 0; name(model, i); i++) json_array_append_new(names, json_string(name(model, i)));
  return names;
}

static json_t *importances_json(const dendra_model *model, size_t features) {
  json_t *shares = json_array();
  for (size_t f = 0; f < features; f++)
    json_array_append_new(shares, json_real(dendra_model_importance(model, f)));
  return shares;
}

static json_t *board_json(const dendra_model *model, const char *board) {
  dendra_fit fit;
  dendra_error why;
  if (dendra_model_fit(model, board, &fit, &why) != DENDRA_OK)
    return json_pack("{sb ss}", "fits", false, "reason", why.message);
  return json_pack("{sb sI sI}", "fits", fit.passes == 1, "passes", (json_int_t)fit.passes,
                   "capacity", (json_int_t)fit.capacity);
}

static json_t *info_json(const dendra_model *model, const dendra_model_info *info) {
  json_t *boards = json_object();
  for (size_t i = 0; dendra_board_name(i); i++)
    json_object_set_new(boards, dendra_board_name(i), board_json(model, dendra_board_name(i)));
  size_t luts = count_luts(model);
  return json_pack("{ss ss ss? so? sI sI sI so sI sI sI sI sI sI sI sI sI ss sb so so so so}", //
                   "method", info->method,                                                     //
                   "engine", info->engine == DENDRA_ENGINE_TREE ? "tree" : "array",            //
                   "label", info->label,                                                       //
                   "luts", luts ? json_integer((json_int_t)luts) : NULL,                       //
                   "spare", (json_int_t)info->spare,                                           //
                   "window", (json_int_t)info->window,                                         //
                   "hop", (json_int_t)info->hop,                                               //
                   "channel_names", names_json(model, dendra_model_channel_name),              //
                   "features", (json_int_t)info->features,                                     //
                   "used_features", (json_int_t)info->used_features,                           //
                   "classes", (json_int_t)info->classes,                                       //
                   "hidden_neurons", (json_int_t)info->hidden_neurons,                         //
                   "dendrites", (json_int_t)info->dendrites,                                   //
                   "pairs", (json_int_t)info->pairs,                                           //
                   "nodes", (json_int_t)info->nodes,                                           //
                   "step_votes", (json_int_t)info->steps,                                      //
                   "margins", (json_int_t)info->margins,                                       //
                   "output", info->output == DENDRA_OUTPUT_NUMBER ? "number" : "class",        //
                   "exact_scores", info->exact_scores,                                         //
                   "feature_names", names_json(model, dendra_model_feature_name),              //
                   "class_names", names_json(model, dendra_model_class_name),                  //
                   "importances", importances_json(model, info->features),                     //
                   "boards", boards);
}

static dendra_status run(const char *const *operands, dendra_error *err) {
  dendra_model *model;
  TRY(dendra_model_load(operands[0], &model, err));
  dendra_model_info info = dendra_model_get_info(model);
  dendra_status status = DENDRA_OK;
  if (as_json) status = cli_print_json(info_json(model, &info), err);
  else print_text(model, &info);
  dendra_model_free(model);
  return status;
}

const cli_command info_command = {.name = "info",
                                  .usage = "MODEL.json [OPTION...]",
                                  .summary = "Show a model's size and the boards that it fits",
                                  .least_operands = 1,
                                  .most_operands = 1,
                                  .options = options,
                                  .run = run};

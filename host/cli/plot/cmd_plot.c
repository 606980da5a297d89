// dendra plot: a model's regions and boxes, with a table's points, as PNG or SVG.
#include <stdlib.h>

#include "../cli.h"
#include "draw.h"

static const char *output, *label, *title;
static view_request request;
static int fuzzy, no_boxes, report;

static struct poptOption options[] = {
    {"output", 'o', POPT_ARG_STRING, &output, 0, "the picture to write", "FILE.png|FILE.svg"},
    {"report", 0, POPT_ARG_NONE, &report, 0,
     "draw the confusion table, the importances and the scores", NULL},
    {"x", 0, POPT_ARG_STRING, &request.x, 0, "the feature across", "NAME"},
    {"y", 0, POPT_ARG_STRING, &request.y, 0, "the feature upward", "NAME"},
    {"at", 0, POPT_ARG_ARGV, &request.at, 0, "hold another feature here (default: its median)",
     "NAME=VALUE"},
    {"class", 0, POPT_ARG_STRING, &request.class_name, 0,
     "draw this class alone, and slice through its rows", "NAME"},
    {"no-boxes", 0, POPT_ARG_NONE, &no_boxes, 0, "draw no boxes", NULL},
    {"fuzzy", 0, POPT_ARG_NONE, &fuzzy, 0, "shade the memberships around the regions", NULL},
    {"label", 0, POPT_ARG_STRING, &label, 0, "the column of the points' classes", "COLUMN"},
    {"title", 0, POPT_ARG_STRING, &title, 0, "the picture's title", "TEXT"},
    POPT_TABLEEND};

static bool asks_for_slice(void) {
  return request.x || request.y || request.at || request.class_name || fuzzy || no_boxes;
}

static dendra_status plot(scene *view, const char *data_path, dendra_error *err) {
  bool tree = view->info.engine == DENDRA_ENGINE_TREE;
  view->shaded = fuzzy || tree;
  if (scene_estimates(view) && (fuzzy || request.class_name))
    cli_usage_error("this model predicts a number, so it has no classes for --fuzzy or --class");
  TRY(dendra_device_open("cpu", NULL, &view->device, err));
  TRY(dendra_device_load(view->device, view->model, err));
  if (!tree) TRY(dendra_model_describe(view->model, &view->network, err));
  if (view->info.window && data_path && !report && !asks_for_slice()) {
    view->with_boxes = false;
    return picture_write_timeline(output, view, data_path, label, err);
  }
  if (data_path) TRY(points_read(view, data_path, label, err));
  if (report) return picture_write(output, REPORT_HEIGHT, draw_report, view, err);
  TRY(view_choose(view, &request, err));
  return picture_write_slice(output, view, err);
}

static dendra_status run(const char *const *operands, dendra_error *err) {
  bool svg;
  if (!output || !picture_is_named(output, &svg))
    cli_usage_error("give -o FILE.png or -o FILE.svg");
  if (report && !operands[1]) cli_usage_error("--report needs a table of labelled rows");
  if (report && asks_for_slice())
    cli_usage_error("--report draws no slice, so it takes only --label and --title");
  cli_check_distinct(output, operands[0]);
  cli_check_distinct(output, operands[1]);
  dendra_model *model;
  TRY(dendra_model_load(operands[0], &model, err));
  scene view = {.model = model,
                .info = dendra_model_get_info(model),
                .title = title,
                .points.targets = EMPTY_SPAN,
                .is_report = report};
  view.with_boxes = !no_boxes && !scene_estimates(&view);
  dendra_status status = plot(&view, operands[1], err);
  dendra_device_close(view.device);
  free(view.slice);
  points_free(&view.points);
  dendra_network_free(view.network);
  dendra_model_free(model);
  return status;
}

const cli_command plot_command = {.name = "plot",
                                  .usage = "MODEL.json [DATA.csv] -o FILE.png|FILE.svg [OPTION...]",
                                  .summary =
                                      "Draw a model's regions and boxes, with a table's points",
                                  .least_operands = 1,
                                  .most_operands = 2,
                                  .options = options,
                                  .run = run};

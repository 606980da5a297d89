// --smooth, which predict and eval share.
#include "cli.h"

static const char *span;

struct poptOption cli_smooth_options[] = {
    {"smooth", 0, POPT_ARG_STRING, &span, 0,
     "recordings: give the answer that the last N windows agree on most", "N"},
    POPT_TABLEEND};

dendra_smoother cli_smoother(const cli_job *job) {
  if (span && (!job->info.window || job->info.output != DENDRA_OUTPUT_CLASS))
    cli_usage_error("--smooth needs a model of classes that was trained with --window");
  return (dendra_smoother){.span = cli_integer("--smooth", span, 1, DENDRA_MAX_SMOOTH, 1)};
}

void cli_smooth(dendra_smoother *smoother, const uint64_t *starts, dendra_answer *answers,
                size_t count) {
  for (size_t i = 0; smoother->span > 1 && i < count; i++) {
    if (starts[i] == 0) smoother->count = 0;
    answers[i] = dendra_smooth(smoother, answers[i]);
  }
}

// dendra_model_push, for a model of recordings.
#include "export/c/c.h"
#include "model/front.h"

void c_declare_stream(export_job *job) {
  const model_front *front = job->model->front;
  emit(job,
       "\n#define DENDRA_MODEL_CHANNELS %zu\n#define DENDRA_MODEL_WINDOW %zu\n"
       "#define DENDRA_MODEL_HOP %zu\n\n"
       "// One recording. Set `held` to 0 when it begins.\n"
       "typedef struct {\n  int32_t held;\n"
       "  int16_t samples[DENDRA_MODEL_WINDOW * DENDRA_MODEL_CHANNELS];\n"
       "  int16_t row[DENDRA_MODEL_ROW_VALUES]; // of the latest window\n} dendra_model_stream;\n\n"
       "// Takes one value for each channel. If that completes a window, it writes the window's "
       "answer\n"
       "// and returns true. With an `answer` of NULL it only fills in the row.\n"
       "bool dendra_model_push(dendra_model_stream *stream, const int16_t *sample, uint32_t "
       "*answer);\n",
       front->channel_count, front->window, front->hop);
}

void c_write_stream(export_job *job, shipped_set *shipped) {
  const model_front *front = job->model->front;
  shipped_write_c(job, shipped, "front.c");
  emit(job, "\nstatic const front_feature front_features[] = {\n");
  for (size_t f = 0; f < front->feature_count; f++) {
    const front_feature *feature = &front->features[f];
    emit(job, "  {%u, %u, %u, %u, %u, %u, %u, %u, %u, %d},\n", feature->filter, feature->pool,
         feature->channel, feature->other, feature->width, feature->shift, feature->lag,
         feature->from, feature->to, feature->relative);
  }
  emit(job, "};\n\n"
            "bool dendra_model_push(dendra_model_stream *stream, const int16_t *sample, uint32_t "
            "*answer) {\n"
            "  static const front_program program = {front_features, DENDRA_MODEL_ROW_VALUES,\n"
            "    DENDRA_MODEL_CHANNELS, DENDRA_MODEL_WINDOW, DENDRA_MODEL_HOP};\n"
            "  if (!front_push(&program, stream->samples, &stream->held, sample, stream->row)) "
            "return false;\n"
            "  if (answer) *answer = dendra_model_classify(stream->row);\n"
            "  return true;\n"
            "}\n");
}

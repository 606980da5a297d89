// Learns a class from a stream of samples while it answers them. It prints each window's answer,
// the ticks that classifying and teaching took in all, and the saved bytes. On the SoC the core
// answers.
#include "console.h"
#include "dendra_model.h"
#include "inputs.h"

#ifdef __riscv
#include "mem.h"
#define CORE ((dendra_bus)DENDRA_BASE)
#endif

static uint8_t saved[DENDRA_MODEL_SAVED_BYTES + 3];
static uint32_t classifying, teaching;

static uint32_t answer_and_learn(int number, const int16_t *row) {
  uint32_t start = ticks(), answer = dendra_model_classify(row), middle = ticks();
#ifdef CORE
  uint32_t from_core;
  if (dendra_model_ask(CORE, row, &from_core) != DENDRA_BUS_OK || from_core != answer) answer = 0;
#endif
  dendra_model_teach(number, row);
  classifying += middle - start;
  teaching += ticks() - middle;
#ifdef CORE
  if (dendra_model_update(CORE) != DENDRA_BUS_OK) answer = 0;
#endif
  return answer;
}

int main(void) {
  static dendra_model_stream stream;
#ifdef CORE
  dendra_model_load(CORE);
#endif
  const int16_t *sample = samples;
  for (size_t r = 0; r < sizeof classes / sizeof *classes; r++) {
    int number = classes[r] < 0 ? dendra_model_enrol(NEW_CLASS) : classes[r];
    stream.held = 0;
    for (size_t i = 0; i < RECORDING_SAMPLES; i++, sample += DENDRA_MODEL_CHANNELS)
      if (dendra_model_push(&stream, sample, NULL)) put_word(answer_and_learn(number, stream.row));
    put_word(classifying), put_word(teaching);
  }
  dendra_model_save(saved);
  for (const uint8_t *b = saved; b < saved + DENDRA_MODEL_SAVED_BYTES; b += 4)
    put_word((uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3]);
  put_end();
  return 0;
}

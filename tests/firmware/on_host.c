// Reads the numbers of rows, or of samples, and prints an exported model's answers in hexadecimal.
#include <stdio.h>

#include "dendra_model.h"

static bool read_values(dendra_model_value *values, int count) {
  for (int i = 0, value; i < count; i++) {
    if (scanf("%d", &value) != 1) return false;
    values[i] = (dendra_model_value)value;
  }
  return true;
}

int main(void) {
#ifdef DENDRA_MODEL_WINDOW
  static dendra_model_stream stream;
  dendra_model_value sample[DENDRA_MODEL_CHANNELS];
  for (uint32_t answer; read_values(sample, DENDRA_MODEL_CHANNELS);)
    if (dendra_model_push(&stream, sample, &answer)) printf("%lx\n", (unsigned long)answer);
#else
  dendra_model_value row[DENDRA_MODEL_ROW_VALUES];
  while (read_values(row, DENDRA_MODEL_ROW_VALUES))
    printf("%lx\n", (unsigned long)dendra_model_classify(row));
#endif
  return 0;
}

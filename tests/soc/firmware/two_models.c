// Loads a table's model and then a recording's into one core, and prints their answers.
#include "console.h"
#include "dendra_bus.h"
#include "fan.h"
#include "inputs.h"
#include "letters.h"
#include "mem.h"
#include "soc.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static uint32_t pending_interrupts(void) {
  uint32_t pending;
  __asm__ volatile("csrw 0xBC0, %1\ncsrr %0, 0xFC0" : "=r"(pending) : "r"(1 << DENDRA_INTERRUPT));
  return pending;
}

int main(void) {
  dendra_bus bus = (dendra_bus)DENDRA_BASE;
  uint32_t answer, other_shape[DENDRA_SHAPE_WORDS];
  for (size_t i = 0; i < DENDRA_SHAPE_WORDS; i++) other_shape[i] = letters_shape[i] + (i == 1);
  put_word(dendra_bus_load(bus, other_shape, letters_image, sizeof letters_image));

  put_word(dendra_bus_load(bus, letters_shape, letters_image, sizeof letters_image));
  for (const int16_t *row = rows; row < rows + COUNT(rows); row += LETTERS_ROW_VALUES) {
    dendra_bus_classify(bus, row, LETTERS_ROW_VALUES, &answer);
    put_word(answer);
  }

  put_word(dendra_bus_load(bus, fan_shape, fan_image, sizeof fan_image));
  dendra_bus_interrupts(bus, 1 << DENDRA_STATUS_ANSWER);
  for (size_t sent = 0, answered = 0; answered < WINDOWS;) {
    if (sent < COUNT(samples) && dendra_bus_is(bus, DENDRA_STATUS_ROOM))
      dendra_bus_put(bus, samples[sent++], false);
    if (pending_interrupts() && dendra_bus_take(bus, &answer)) put_word(answer), answered++;
  }
  put_end();
  return 0;
}

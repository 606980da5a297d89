// Stands in for libc's getentropy, from which the link's handshake draws its starting counts. They
// decide which bytes a seeded fault hits, so with real ones no test of a noisy line would repeat.
#include <unistd.h>

#include "support/random.h"

int getentropy(void *buffer, size_t length) {
  static _Thread_local random_source random = {1};
  for (size_t i = 0; i < length; i++) ((uint8_t *)buffer)[i] = (uint8_t)random_bits(&random);
  return 0;
}

// What has been learnt, as bytes for a flash memory or a file.
//
// A copy is a mark, the first model's fingerprint, the count of saves, all that learning can
// change, and a CRC-32 of those. Numbers are little-endian. Keep two copies and overwrite the
// older, so that a power cut in the middle of a write loses only that write.
#pragma once

#include "learn.h"

RUNTIME_API size_t learn_saved_size(learn_state *self);
// Returns which of two places the copy belongs in, 0 or 1.
RUNTIME_API int learn_save(learn_state *self, uint8_t *bytes);
// Takes the latest good copy that lies anywhere in the bytes. False, with nothing changed, if none.
RUNTIME_API bool learn_restore(learn_state *self, const uint8_t *bytes, size_t size);
// The fingerprint for a model as it stands.
RUNTIME_API uint32_t learn_fingerprint(learn_state *self);

// Turns a reader's batches of samples into batches of windows, for a model of recordings.
#pragma once

#include "dendra.h"

typedef struct window_reader window_reader;

// Borrows the model. Close *out whatever this returns.
dendra_status window_reader_open(const dendra_model *model, window_reader **out, dendra_error *err);
// The model as a file of samples must be bound to it: its features are the channels.
const dendra_model *window_reader_channels(const window_reader *self);

// Lends it the next samples, once it has no window left to give.
void window_reader_feed(window_reader *self, const dendra_batch *samples);
// Gives windows that the samples complete; none when it needs more of them.
dendra_status window_reader_next(window_reader *self, dendra_batch *windows, dendra_error *err);
// Ends the last recording, and says how many were too short for a window.
size_t window_reader_finish(window_reader *self);
void window_reader_close(window_reader *self);

// Which column is the label, when no option names it.
#pragma once

#include "table/sheet.h"

// What the options ask for a column.
enum { IGNORED = 1, KEPT = 2, WORDS = 4, WEIGHT = 8, RECORDING = 16 };

// The first file's last column, unless it plainly is a feature and there is something else to go
// by. WORD_ABSENT means that each file is named after its class.
size_t label_guess(const sheet *s, const uint8_t *asked);
// The last column with a name such as class, or WORD_ABSENT. asked may be NULL.
size_t label_find_named(const layout *l, const uint8_t *asked);
// Whether this is a last column for comments, mostly empty or all alike in the first rows.
bool is_for_remarks(const layout *l, size_t column);

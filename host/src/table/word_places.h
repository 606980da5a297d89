// Places a column's words on a line, so that one box can hold the words that mean the same.
#pragma once

#include "table/table.h"

// Writes a place for each of the column's categories. False when memory has run out.
bool word_places(const dendra_table *table, size_t column, double *places);

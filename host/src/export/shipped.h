// The project's own sources, as the library holds them: scripts/make/export.mk has the list.
#pragma once

#include "export/export.h"

enum { SHIPPED_MAX = 128 };

typedef struct {
  const char *path, *text;
} shipped_file;

// Which files an export has taken in already. It starts all zero.
typedef struct {
  bool taken[SHIPPED_MAX];
} shipped_set;

// The file with this name, whatever its folder; NULL if there is none.
const shipped_file *shipped_find(const char *name);
// The same, but NULL too if the set has it. It then joins the set.
const shipped_file *shipped_take(shipped_set *set, const char *name);

// Writes a C file, with the project's headers that it includes in their places.
void shipped_write_c(export_job *job, shipped_set *set, const char *name);
// Writes the Verilog modules that some text names, and all that they need. Each module's name gets
// the export's in front, so that it clashes with no other export. `memory` writes what stands for a
// line that reads a memory from a file.
void shipped_write_verilog(export_job *job, const char *user,
                           void (*memory)(export_job *, const void *), const void *context);

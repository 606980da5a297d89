// Link-time placeholders for commands that are being written. Each real definition overrides one.
#include "cli.h"
static dendra_status run(const char *const *operands, dendra_error *err) { (void)operands; return fail(err, DENDRA_EINVAL, "not written yet"); }
#define PENDING(n) __attribute__((weak)) const cli_command n##_command = {#n, "", "", 0, 2, NULL, run};
PENDING(plot) PENDING(export) PENDING(devices)

// A first reader for plain comma-separated numbers.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "support/error.h"
#include "table/table.h"
static size_t split(FILE *f, char **cells) {
  char *line = NULL; size_t room = 0, n = 0;
  if (getline(&line, &room, f) <= 0) { free(line); return 0; }
  line[strcspn(line, "\r\n")] = 0;
  while (line) cells[n++] = strsep(&line, ",");
  return n;
}
dendra_status dendra_table_read(const char *path, const dendra_table_options *o, dendra_table **out, dendra_error *err) {
  (void)o; *out = NULL;
  FILE *f = strcmp(path, "-") ? fopen(path, "r") : stdin;
  if (!f) return fail(err, DENDRA_EIO, "%s: cannot read", path);
  char *names[4096], *cells[4096], *classes[4096];
  size_t w = split(f, names) - 1, n = 0, k = 0, room = 0;
  double *v = NULL; uint32_t *l = NULL;
  for (; split(f, cells); n++) {
    if (n == room) room = 2 * room + 64, v = realloc(v, room * w * 8), l = realloc(l, room * 4);
    for (size_t c = 0; c < w; c++) v[n * w + c] = *cells[c] ? atof(cells[c]) : NAN;
    for (l[n] = 0; l[n] < k && strcmp(classes[l[n]], cells[w]); l[n]++) {}
    if (l[n] == k) classes[k++] = strdup(cells[w]);
    free(cells[0]);
  }
  fclose(f);
  dendra_rows rows = {v, DENDRA_DOUBLES, n, w, 0, 0};
  TRY(dendra_table_wrap(&rows, (const char **)names, l, (const char **)classes, k, out, err));
  (*out)->values = v; (*out)->label_name = strdup(names[w]);
  while (k) free(classes[--k]);
  free(l); free(names[0]);
  return DENDRA_OK;
}
struct dendra_reader { FILE *f; size_t w, at[4096]; double *v; };
dendra_status dendra_reader_open(const char *path, const dendra_model *m, const dendra_table_options *o, dendra_reader **out, dendra_error *err) {
  (void)o;
  dendra_reader *r = *out = calloc(1, sizeof *r);
  r->f = strcmp(path, "-") ? fopen(path, "r") : stdin;
  if (!r->f) return fail(err, DENDRA_EIO, "%s: cannot read", path);
  char *names[4096]; size_t n = split(r->f, names);
  r->w = dendra_model_get_info(m).features; r->v = malloc(r->w * 8 * 4096);
  for (size_t i = 0; i < r->w; i++) while (r->at[i] < n - 1 && strcmp(names[r->at[i]], dendra_model_feature_name(m, i))) r->at[i]++;
  free(names[0]);
  return DENDRA_OK;
}
dendra_status dendra_reader_next(dendra_reader *r, dendra_batch *b, dendra_error *err) {
  (void)err; char *cells[4096]; size_t n = 0;
  for (; n < 4096 && split(r->f, cells); n++) { for (size_t i = 0; i < r->w; i++) r->v[n * r->w + i] = atof(cells[r->at[i]]); free(cells[0]); }
  *b = (dendra_batch){{r->v, DENDRA_DOUBLES, n, r->w, 0, 0}, NULL};
  return DENDRA_OK;
}
void dendra_reader_close(dendra_reader *r) { if (r) { if (r->f) fclose(r->f); free(r->v); free(r); } }

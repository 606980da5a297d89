// The user's text in what the commands print.
#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

#include "cli.h"
#include "support/text.h"

cli_name cli_printable(const char *text) {
  cli_name name;
  text_printable(name.text, sizeof name.text, text);
  name.width = u8_strwidth((const uint8_t *)name.text, "UTF-8");
  return name;
}

// A sign alone, or before a number or a plain word (-1, +2.5e-3, -ve), makes an ordinary label.
static bool is_formula(const char *text) {
  text += strspn(text, " ");
  if (!*text || !strchr("=@+-", *text) || !text[strspn(text, "=+-")]) return false;
  if (*text == '=' || *text == '@') return text[1];
  char *end;
  strtod(text, &end);
  if (!*end) return false;
  for (const char *next = text + 1; *next; next++)
    if (ispunct((unsigned char)*next) && !strchr("._,%", *next)) return true;
  return false;
}

static void write_characters(FILE *file, const char *text) {
  const uint8_t *next = (const uint8_t *)text, *end;
  for (ucs4_t character; (end = u8_next(&character, next)); next = end) {
    if (character == '"') fputc('"', file);
    if (uc_is_cntrl(character)) fprintf(file, "\\x%02x", character);
    else fwrite(next, 1, (size_t)(end - next), file);
  }
}

void cli_write_cell(FILE *file, const char *prefix, const char *text) {
  size_t length = strlen(text);
  bool quoted = strpbrk(text, ",;\"") || (length && (text[0] == ' ' || text[length - 1] == ' '));
  if (quoted) fputc('"', file);
  fputs(!*prefix && is_formula(text) ? "'" : prefix, file);
  write_characters(file, text);
  if (quoted) fputc('"', file);
}

dendra_status cli_print_json(json_t *value, dendra_error *err) {
  if (!value) return fail_memory(err);
  json_dumpf(value, stdout, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
  putchar('\n');
  json_decref(value);
  return DENDRA_OK;
}

#include "table/spelling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

#include "support/decimal.h"
#include "support/text.h"
#include "table/cell.h"

// Without memory for the new spelling, the old one has to do.
static const char *respell(word_buffer *buffer, char *new, const char *old) {
  if (!new) return old;
  free(buffer->text);
  return buffer->text = new;
}

static bool is_tidy_ascii(const uint8_t *text, size_t size) {
  if (size && (text[0] <= ' ' || text[size - 1] <= ' ')) return false;
  while (*text && *text <= INT8_MAX) text++;
  return !*text;
}

const char *spelling_tidy(const char *text, word_buffer *buffer) {
  size_t size = strlen(text);
  const uint8_t *first = (const uint8_t *)text, *end = first + size, *next;
  if (is_tidy_ascii(first, size) || u8_check(first, size)) return text;
  ucs4_t character;
  while ((next = u8_next(&character, first)) && uc_is_property_white_space(character)) first = next;
  while ((next = u8_prev(&character, end, first)) && uc_is_property_white_space(character))
    end = next;
  uint8_t *composed = u8_normalize(UNINORM_NFC, first, (size_t)(end - first), NULL, &size);
  char *tidy = composed ? strndup((const char *)composed, size) : NULL;
  free(composed);
  return respell(buffer, tidy, text);
}

// A program that holds whole numbers as floats adds zeros after a mark, or an exponent as well.
static const char *respell_number(const char *text, word_buffer *buffer) {
  const char *first = text + (*text == '+'), *digits = first + (*text == '-');
  const char *mark = digits + strspn(digits, "0123456789");
  double value;
  if (mark > digits && !strcmp(mark, "."))
    return respell(buffer, strndup(first, (size_t)(mark - first)), text);
  if (mark == digits || !decimal_read(text, *mark == ',' ? ',' : '.', &value)) return text;
  if (!*mark) return first;
  if ((*mark != '.' && *mark != ',') || !strcmp(mark, ",000")) return text;
  if (strpbrk(mark, "eE")) return respell(buffer, strdup(text_exact(value + 0.0).text), text);
  if (mark[1 + strspn(mark + 1, "0")]) return first;
  if (value == 0) first = digits;
  return respell(buffer, strndup(first, (size_t)(mark - first)), text);
}

const char *spelling_key(const char *text, word_buffer *buffer) {
  const char *tidy = spelling_tidy(text, buffer), *truth = cell_truth(tidy);
  return truth ? truth : respell_number(tidy, buffer);
}

// A new word may be given the value of a known one, so the name is checked too.
static bool find_word(const dendra_model *model, size_t feature, const char *word, double *value) {
  *value = dendra_model_category_value(model, feature, word);
  if (!isfinite(*value) || *value < 0) return false;
  const char *name = dendra_model_category_name(model, feature, (size_t)*value);
  return name && !strcmp(name, word);
}

double spelling_value(const dendra_model *model, size_t feature, const char *text,
                      word_buffer *buffer, bool *is_new) {
  double value;
  *is_new = false;
  if (find_word(model, feature, text, &value)) return value;
  const char *key = spelling_key(text, buffer);
  if (find_word(model, feature, key, &value)) return value;
  if (cell_is_missing(key)) return NAN;
  const char *truth = !strcmp(key, "1") ? "True" : !strcmp(key, "0") ? "False" : NULL;
  if (truth && find_word(model, feature, truth, &value)) return value;
  *is_new = true;
  return value;
}

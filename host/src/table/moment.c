// Dates and times of day, told by their shape.
#include <string.h>

#include "table/cell.h"

enum { MOST_MOMENT_BYTES = 48, MONTH_LETTERS = 3 };

static bool is_letter(char character) {
  return (character | ' ') >= 'a' && (character | ' ') <= 'z';
}

static bool is_month(const char *word, size_t length) {
  static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                       "june",     "july",     "august", "september", "october",
                                       "november", "december", NULL};
  for (const char *const *month = months; *month && length >= MONTH_LETTERS; month++)
    if (!strncasecmp(word, *month, length)) return true;
  return false;
}

// A letter for each run: Y for a year, 2 for two digits, 1 for one, N for other digits, M for a
// month, and w for another short word, such as PM, or a weekday. False at a longer word.
static bool find_shape(const char *text, char shape[MOST_MOMENT_BYTES]) {
  for (size_t length; *text; text += length) {
    length = strspn(text, "0123456789");
    bool is_year = length == 4 && (!strncmp(text, "19", 2) || !strncmp(text, "20", 2));
    if (length) {
      *shape++ = is_year ? 'Y' : "N12"[length <= 2 ? length : 0];
      continue;
    }
    while (is_letter(text[length])) length++;
    if (!length) *shape++ = text[length++];
    else if (is_month(text, length)) *shape++ = 'M';
    else if (length <= 4 || !strncasecmp(text + length - 3, "day", 3)) *shape++ = 'w';
    else return false;
  }
  *shape = '\0';
  return true;
}

// In a form, d is one or two digits, and - is any mark that stands between the parts of a date.
static bool starts_with(const char *shape, const char *form) {
  for (; *form; form++, shape++) {
    const char *choices = *form == 'd' ? "12" : *form == '-' ? "-/._ " : (char[]){*form, '\0'};
    if (!*shape || !strchr(choices, *shape)) return false;
  }
  return *shape != '.' || !shape[1]; // an address, or a decimal such as 1:23.5, goes on
}

bool cell_is_moment(const char *text) {
  static const char *const forms[] = {"Y-d-d",  "d-d-Y", "d/d/2", "2-2-2",   "d:2",  "d-M",
                                      "dMY",    "Y-M-d", "M-d",   "M-Y",     "w M ", "w, M ",
                                      "w, d M", "Nw2:2", "Y-wd",  "d w d:2", NULL};
  char shape[MOST_MOMENT_BYTES];
  if (strlen(text) >= sizeof shape || strchr(text, '>') || !find_shape(text, shape)) return false;
  if (!strcmp(shape, "Y-2") || !strcmp(shape, "Y/2")) return true;
  for (const char *const *form = forms; *form; form++)
    if (starts_with(shape + (*shape == '['), *form)) return true;
  return false;
}

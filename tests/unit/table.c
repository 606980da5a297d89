#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "support/random_model.h"
#include "table/cell.h"
#include "table/census.h"
#include "table/spelling.h"
#include "table/splitter.h"
#include "table/table.h"

Test(table, a_plain_number_is_the_double_that_strtod_gives) {
  static const char *const formats[] = {"%.*Lf", "%.*Le", "%.*Lg"};
  random_source random = {1};
  for (int i = 0; i < 100000; i++) {
    char text[80];
    // Wider than a double, so that some fall almost midway between two.
    long double drawn = ldexpl(random_bits(&random), (int)random_below(&random, 140) - 134);
    snprintf(text, sizeof text, formats[i % 3], (int)random_below(&random, 22),
             i % 2 ? drawn : -drawn);
    double value;
    if (cell_read(text, MARK_POINT, &value) != CELL_NUMBER || value != strtod(text, NULL))
      cr_assert_fail("%s was read as %.17g", text, value);
  }
}

Test(table, numbers_are_read_as_spreadsheets_show_them) {
  static const struct {
    const char *text;
    decimal_mark mark;
    double value;
  } cases[] = {{"1,5", MARK_UNSEEN, 1.5},
               {"1.234", MARK_UNSEEN, 1.234},
               {"1,234", MARK_POINT, 1234},
               {"1,234", MARK_COMMA, 1.234},
               {"1.234", MARK_COMMA, 1234},
               {"1,234", MARK_EITHER, 1.234},
               {"1.234", MARK_EITHER, 1.234},
               {"0.234", MARK_COMMA, 0.234},
               {"1.234,5", MARK_BOTH, 1234.5},
               {"1,234,567", MARK_UNSEEN, 1234567},
               {"1\u202f234,5", MARK_COMMA, 1234.5},
               {"1'234.5", MARK_POINT, 1234.5},
               {"-$1,234.50", MARK_POINT, -1234.5},
               {"3,5 \u20ac", MARK_COMMA, 3.5},
               {"12.5%", MARK_POINT, 0.125},
               {"\u22122", MARK_POINT, -2},
               {"25e3", MARK_POINT, 25000},
               {"+2,5e-30", MARK_COMMA, 2.5e-30},
               {"+.5", MARK_POINT, 0.5},
               {"1,5E3", MARK_COMMA, 1500},
               {"-Inf", MARK_POINT, -INFINITY},
               {"1e999", MARK_POINT, INFINITY},
               {"9553223337148746734", MARK_POINT, 9553223337148746734.0},
               {"9007199254740993.001", MARK_POINT, 9007199254740994.0},
               {"9007199254740993", MARK_POINT, 9007199254740992.0}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    double value;
    cr_expect_eq(cell_read(cases[i].text, cases[i].mark, &value), CELL_NUMBER, "%s", cases[i].text);
    cr_expect_eq(value, cases[i].value, "%s gave %g", cases[i].text, value);
  }
}

Test(table, what_is_no_number_is_never_read_as_one) {
  static const char *const words[] = {"-",    ".",   "e5",  "1e",    "1e+",        "--1",
                                      "1-2",  "1 2", "0x1", "1.2.3", "2024-01-02", "1,23,456",
                                      "12kg", "$",   "1,",  "Na",    "\xff"};
  double value;
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    cr_expect_eq(cell_read(words[i], MARK_POINT, &value), CELL_WORD, "%s", words[i]);
  cr_expect_eq(cell_read("1,234", MARK_UNSEEN, &value), CELL_AMBIGUOUS);
  cr_expect_eq(cell_read("1.234", MARK_BOTH, &value), CELL_AMBIGUOUS);
}

Test(table, ordering_puts_the_words_of_a_class_together_and_leaves_the_callers_values) {
  static const float values[] = {0, 1, 2, NAN};
  static const char *const classes[] = {"no", "yes"}, *const words[] = {"ash", "beech", "cedar"};
  dendra_rows rows = {values, DENDRA_FLOATS, 4, 1, 0, 0};
  dendra_table *table;
  REQUIRE_OK(dendra_table_wrap(&rows, NULL, (uint32_t[]){1, 0, 1, 0}, classes, 2, &table, &err));
  REQUIRE_OK(dendra_table_set_categories(table, 0, words, 3, &err));
  REQUIRE_OK(dendra_table_order_categories(table, &err));
  const double *ordered = dendra_table_rows(table).data;
  cr_expect_arr_eq(ordered, ((double[]){1, 0, 2}), 3 * sizeof *ordered);
  cr_expect(isnan(ordered[3]));
  cr_expect_str_eq(table->columns[0].categories[0], "beech");
  dendra_table_free(table);
}

Test(table, wrapping_checks_labels_names_and_categories) {
  static const float values[] = {0, 5, 1, 6};
  static const char *const two[] = {"a", "b"}, *const same[] = {"a", "a"};
  dendra_rows rows = {values, DENDRA_FLOATS, 2, 2, 0, 0};
  dendra_table *table;
  cr_expect(dendra_table_wrap(&rows, NULL, (uint32_t[]){0, 2}, two, 2, &table, NULL));
  cr_expect(dendra_table_wrap(&rows, NULL, (uint32_t[]){0, 0}, two, 2, &table, NULL));
  cr_expect(dendra_table_wrap(&rows, NULL, (uint32_t[]){0, 1}, same, 2, &table, NULL));
  cr_expect(dendra_table_wrap(&rows, same, (uint32_t[]){0, 1}, two, 2, &table, NULL));
  cr_expect_null(table);

  REQUIRE_OK(dendra_table_wrap(&rows, NULL, (uint32_t[]){0, 1}, two, 2, &table, &err));
  cr_expect_eq(dendra_table_rows(table).data, values);
  cr_expect_str_eq(table->columns[1].name, "column2");
  cr_expect_eq(dendra_table_set_categories(table, 0, two, 2, NULL), DENDRA_OK);
  cr_expect_eq(dendra_table_set_categories(table, 1, two, 2, NULL), DENDRA_EINVAL);
  dendra_table_free(table);
}

Test(table, a_word_has_one_key_however_it_is_spelt) {
  static const char *const cases[][2] = {{" \u00a0on\t", "on"},
                                         {"e\u0301", "\u00e9"},
                                         {"TRUE", "True"},
                                         {"2.0", "2"},
                                         {" -2,0", "-2"},
                                         {"-0.00", "0"},
                                         {"+2", "2"},
                                         {"2.50000e+00", "2.5"},
                                         {"2.10", "2.10"},
                                         {"02", "02"},
                                         {"1E3", "1E3"},
                                         {"1,000", "1,000"},
                                         {"2.0.1", "2.0.1"},
                                         {"9007199254740993.0", "9007199254740993"},
                                         {"  ", ""}};
  word_buffer buffer = {0};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    cr_expect_str_eq(spelling_key(cases[i][0], &buffer), cases[i][1]);
  free(buffer.text);
}

static column_kind judge(size_t numbers, size_t distinct, double step, const char *word,
                         size_t rows) {
  census c = {0};
  for (size_t i = 0; i < numbers; i++) census_add_number(&c, (double)(i % distinct) * step, 1);
  census_add_text(&c, word, rows);
  return census_judge(&c);
}

Test(table, a_word_among_numbers_is_meant_only_in_a_short_list_of_choices) {
  cr_expect_eq(judge(90, 3, 1, "NA", 30), COLUMN_NUMBERS);
  cr_expect_eq(judge(90, 3, 1, "more", 30), COLUMN_WORDS);
  cr_expect_eq(judge(900, 3, 1, "more", 3), COLUMN_STRAY_WORD);
  cr_expect_eq(judge(90, 60, 1, "ERR", 30), COLUMN_STRAY_WORD);
  cr_expect_eq(judge(90, 3, 0.5, "ERR", 200), COLUMN_STRAY_WORD);
}

Test(table, rows_of_no_weight_leave_with_their_class_and_end_their_group) {
  static const float values[] = {10, 11, 12, 13};
  dendra_rows rows = {values, DENDRA_FLOATS, 4, 1, 0, 0};
  dendra_table *table;
  REQUIRE_OK(dendra_table_wrap(&rows, NULL, (uint32_t[]){1, 0, 2, 1},
                               (const char *[]){"a", "b", "c"}, 3, &table, &err));
  table->groups = calloc(4, sizeof *table->groups);
  cr_expect_eq(dendra_table_set_weights(table, (double[]){1, -1, 1, 1}, NULL), DENDRA_EINVAL);
  cr_expect_eq(dendra_table_set_weights(table, (double[]){0, 0, 0, 0}, NULL), DENDRA_EINVAL);
  REQUIRE_OK(dendra_table_set_weights(table, (double[]){2, 0, 3, 4}, &err));
  cr_assert_eq(table->rows.count, 3);
  cr_expect_arr_eq(table->rows.data, ((double[]){10, 12, 13}), 3 * sizeof(double));
  cr_expect_arr_eq(table->weights, ((double[]){2, 3, 4}), 3 * sizeof(double));
  cr_expect_arr_eq(table->labels, ((uint32_t[]){0, 1, 0}), 3 * sizeof(uint32_t));
  cr_expect_arr_eq(table->groups, ((uint32_t[]){0, 1, 1}), 3 * sizeof(uint32_t));
  cr_expect_eq(table->class_count, 2);
  cr_expect_str_eq(table->class_names[0], "b");
  dendra_table_free(table);
}

static dendra_status read_text(const char *text, dendra_table_options options, dendra_table **table,
                               dendra_error *why) {
  int ends[2];
  char path[32];
  cr_assert_eq(pipe(ends), 0);
  cr_assert_eq(write(ends[1], text, strlen(text)), (ssize_t)strlen(text));
  close(ends[1]);
  snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
  dendra_status status = dendra_table_read(path, &options, table, why);
  close(ends[0]);
  return status;
}

Test(table, a_file_gives_targets_weights_and_recordings) {
  dendra_table_options options = {.target = "y", .weight = "w"};
  dendra_table *table;
  REQUIRE_OK(read_text("recording;y;x;w\na;1,5;7;2\na;;8;1\na;3;9;0,5\nb;4;5;1\nb;6;4;1\n", options,
                       &table, &err));
  cr_assert(table->rows.count == 4 && table->rows.columns == 1 && !table->labels);
  cr_expect_arr_eq(table->rows.data, ((double[]){7, 9, 5, 4}), 4 * sizeof(double));
  cr_expect_arr_eq(table->targets, ((double[]){1.5, 3, 4, 6}), 4 * sizeof(double));
  cr_expect_arr_eq(table->weights, ((double[]){2, 0.5, 1, 1}), 4 * sizeof(double));
  cr_expect_arr_eq(table->groups, ((uint32_t[]){0, 1, 2, 2}), 4 * sizeof(uint32_t));
  cr_expect_str_eq(table->origin.places, "rlf-");
  cr_expect_eq(table->origin.decimal_mark, ',');
  dendra_table_free(table);

  static const char *const bad[] = {"y,x,w\n1,2,3\ninf,2,3\n", "y,x,w\n1,2,3\nhigh,2,3\n",
                                    "y,x,w\n1,2,3\n1,2,-3\n", "y,x,w\n1,2,3\n1,2,\n"};
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
    dendra_error why;
    cr_expect_eq(read_text(bad[i], options, &table, &why), DENDRA_EFORMAT);
    cr_expect(strstr(why.message, "line 3"), "%s", why.message);
  }
}

Test(table, words_that_differ_in_any_one_byte_or_in_length_are_told_apart) {
  enum { LONGEST = 40 };
  word_set set = {0};
  for (int round = 0; round < 2; round++) {
    size_t expected = 0, index;
    for (size_t size = 0; size <= LONGEST; size++) {
      for (size_t odd = 0; odd <= size; odd++) {
        char word[LONGEST + 1] = "";
        for (size_t i = 0; i < size; i++) word[i] = i == odd ? 'b' : 'a';
        REQUIRE_OK(words_add(&set, word, &index, &err));
        cr_assert_eq(index, expected++, "%s", word);
      }
    }
  }
  cr_expect_eq(words_find(&set, "bb"), WORD_ABSENT);
  words_free(&set);
}

// A splitter that merges gaps always goes through libcsv, and these lines have no gaps to merge.
Test(table, a_line_is_cut_as_libcsv_cuts_it) {
  static const char *const cells[] = {"7",       " -2.5",         "a b ",    "\tx",  "\u00ac\u00ab",
                                      "-",       "a longer word", "\" x \"", "\"\"", "\"3\"",
                                      " \"3\" ", "\"a,\"\",b\"",  "\",\""};
  random_source random = {1};
  splitter quick, parsed;
  splitter_init(&quick, ',', false);
  splitter_init(&parsed, ',', true);
  for (int round = 0; round < 2000; round++) {
    size_t choices = 1 + random_below(&random, sizeof cells / sizeof *cells);
    char line[1024], *end = line;
    for (size_t left = 1 + random_below(&random, 60); left; left--)
      end = stpcpy(stpcpy(end, cells[random_below(&random, choices)]), left > 1 ? "," : "\r\n");
    REQUIRE_OK(splitter_next(&quick, &(cursor){line, end, true, 1}, &err));
    REQUIRE_OK(splitter_next(&parsed, &(cursor){line, end, true, 1}, &err));
    bool same = quick.row.count == parsed.row.count;
    for (size_t i = 0; same && i < quick.row.count; i++)
      same = !strcmp(record_cell(&quick.row, i), record_cell(&parsed.row, i));
    if (!same) cr_assert_fail("%s", line);
  }
  splitter_free(&quick);
  splitter_free(&parsed);
}

// With one feature a row is one byte, so the counts of rows step through every length of request.
#include "fixture.h"

enum { FRAMING_BYTES = 24, ANSWER_BYTES = 4 };

static void check_requests_near(fixture *board, size_t length) {
  for (size_t bytes = length - FRAMING_BYTES; bytes <= length; bytes++) fixture_check(board, bytes);
}

static void check_replies_near(fixture *board, size_t length) {
  for (size_t bytes = length - length / 32 - FRAMING_BYTES; bytes <= length; bytes += ANSWER_BYTES)
    fixture_check(board, bytes / ANSWER_BYTES);
}

Test(lengths, full_speed) {
  fixture board;
  fixture_open(&board, 1);
  check_requests_near(&board, 64);
  check_replies_near(&board, 64);
  fixture_close(&board);
}

Test(lengths, high_speed) {
  fixture board;
  fixture_open(&board, 1);
  check_requests_near(&board, 512);
  check_replies_near(&board, 512);
  check_replies_near(&board, 1024);
  for (size_t rows = 1000; rows <= 1024; rows += 8) fixture_check(&board, rows);
  fixture_check(&board, 4096);
  fixture_close(&board);
}

#include <signal.h>
#include <string.h>
#include <sys/time.h>

#include "fixture.h"

static volatile sig_atomic_t alarms;

static void count_alarm(int signal) {
  (void)signal;
  alarms++;
}

Test(recovery, signals) {
  const struct timeval period = {.tv_usec = 300};
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_alarm}, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
  fixture board;
  fixture_open(&board, 8);
  fixture_check(&board, 500);
  fixture_close(&board);
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
  cr_assert_gt(alarms, 10);
}

Test(recovery, cancel) {
  enum { ROWS = 2000 };
  static dendra_answer answers[ROWS];
  fixture board;
  fixture_open(&board, 8);
  dendra_rows rows = random_codes(&board.random, board.model, ROWS);
  board.cancels = true;
  cr_assert_eq(dendra_classify(board.device, &rows, answers, NULL, NULL), DENDRA_ECANCELLED);
  cr_assert_lt(dendra_device_answered(board.device), ROWS);
  free((void *)rows.data);
  board.cancels = false;
  fixture_check(&board, 50);
  fixture_abandon(&board);
}

// The board is unplugged in the midst of these rows.
Test(recovery, replug) {
  enum { ROWS = 5000 };
  static dendra_answer answers[ROWS];
  fixture board;
  fixture_open(&board, 8);
  dendra_rows rows = random_codes(&board.random, board.model, ROWS);
  for (int attempt = 0; attempt < 2; attempt++) {
    dendra_error error;
    cr_assert_eq(dendra_classify(board.device, &rows, answers, NULL, &error), DENDRA_EDEVICE);
    cr_assert_not_null(strstr(error.message, "unplugged"), "%s", error.message);
    cr_assert_lt(dendra_device_answered(board.device), ROWS);
  }
  free((void *)rows.data);
  fixture_abandon(&board);

  fixture_open(&board, 8);
  fixture_check(&board, 100);
  fixture_close(&board);
}

// More jobs than a byte can count, then more bytes each way than 16 bits can.
Test(recovery, counters_wrap) {
  fixture board;
  fixture_open(&board, 8);
  for (int job = 0; job < 150; job++) fixture_check(&board, 1);
  fixture_check(&board, 12000);
  fixture_close(&board);
}

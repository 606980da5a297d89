// Firmware for QEMU's Cortex-M boards. It reads rows, or samples, from the host's file "input". To
// "output" it writes pairs of words: first a count of instructions and the timer's ticks for them,
// and then each answer and the ticks that it took.
#include "dendra_model.h"

// NOLINTBEGIN(performance-no-int-to-ptr): the timer and the host take addresses as numbers
enum { SYS_OPEN = 0x01, SYS_WRITE = 0x05, SYS_READ = 0x06, SYS_EXIT = 0x18 }; // semihosting calls
enum { READ_BINARY = 1, WRITE_BINARY = 5, EXIT_DONE = 0x20026, EXIT_FAULT = 0x20023 };
enum { TIMER_MASK = 0xFFFFFF, TIMER_ON = 5, CALIBRATION_TURNS = 50000 };

typedef struct {
  volatile uint32_t control, reload, count;
} systick;
#define TIMER ((systick *)0xE000E010)

static uint32_t call_host(uint32_t operation, const void *arguments) {
  register uint32_t r0 __asm__("r0") = operation;
  register const void *r1 __asm__("r1") = arguments;
  __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
  return r0;
}

static uint32_t call_with(uint32_t operation, uint32_t a, uint32_t b, uint32_t c) {
  uint32_t arguments[] = {a, b, c};
  return call_host(operation, arguments);
}

static void record(uint32_t file, uint32_t word, uint32_t start) {
  uint32_t pair[] = {word, (start - TIMER->count) & TIMER_MASK};
  call_with(SYS_WRITE, file, (uint32_t)pair, sizeof pair);
}

static void calibrate(uint32_t output) {
  TIMER->reload = TIMER_MASK;
  TIMER->control = TIMER_ON;
  uint32_t turns = CALIBRATION_TURNS, start = TIMER->count;
  __asm__ volatile(".syntax unified\n1: subs %0, #1\nbne 1b" : "+l"(turns) : : "cc");
  record(output, 2 * CALIBRATION_TURNS, start);
}

static void answer_all(uint32_t input, uint32_t output) {
#ifdef DENDRA_MODEL_WINDOW
  dendra_model_value values[DENDRA_MODEL_CHANNELS];
  dendra_model_stream stream;
  stream.held = 0;
#else
  dendra_model_value values[DENDRA_MODEL_ROW_VALUES];
#endif
  while (call_with(SYS_READ, input, (uint32_t)values, sizeof values) == 0) {
    uint32_t answer, start = TIMER->count;
#ifdef DENDRA_MODEL_WINDOW
    if (!dendra_model_push(&stream, values, &answer)) continue;
#else
    answer = dendra_model_classify(values);
#endif
    record(output, answer, start);
  }
}

static void reset(void) {
  uint32_t input = call_with(SYS_OPEN, (uint32_t) "input", READ_BINARY, sizeof "input" - 1);
  uint32_t output = call_with(SYS_OPEN, (uint32_t) "output", WRITE_BINARY, sizeof "output" - 1);
  calibrate(output);
  answer_all(input, output);
  call_host(SYS_EXIT, (const void *)EXIT_DONE);
}

static void fault(void) { call_host(SYS_EXIT, (const void *)EXIT_FAULT); }

// The linker's script puts the top of the stack before these.
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {reset, fault,
                                                                                   fault};
// NOLINTEND(performance-no-int-to-ptr)

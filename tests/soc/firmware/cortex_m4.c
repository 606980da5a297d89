// Start-up for QEMU's mps2-an386, whose memory at address 0 is RAM, and its semihosting console.
#include "console.h"

enum { SYS_WRITEC = 0x03, SYS_EXIT = 0x18, EXIT_DONE = 0x20026, STACK_TOP = 0x20010000 };
#define SYSTICK ((volatile uint32_t *)0xE000E010) // control, reload and count

int main(void);

static void call_host(uint32_t operation, const void *argument) {
  register uint32_t r0 __asm__("r0") = operation;
  register const void *r1 __asm__("r1") = argument;
  __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

void put_character(char character) { call_host(SYS_WRITEC, &character); }

// The timer counts down in 24 bits.
uint32_t ticks(void) { return -SYSTICK[2] << 8; }

// NOLINTBEGIN(performance-no-int-to-ptr): the host and the vectors take numbers as addresses
static void reset(void) {
  SYSTICK[1] = 0xFFFFFF;
  SYSTICK[0] = 5;
  main();
  call_host(SYS_EXIT, (const void *)EXIT_DONE);
}

__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
    (void (*)(void))STACK_TOP, reset};
// NOLINTEND(performance-no-int-to-ptr)

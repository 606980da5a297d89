// Prints words from firmware: on the SoC's UART, through QEMU on a Cortex-M, or on the host.
#pragma once

#include <stdint.h>

#if defined __riscv
#include "csr.h"

static inline void put_character(char character) {
  while (*(volatile uint32_t *)CSR_UART_TXFULL_ADDR) continue;
  *(volatile uint32_t *)CSR_UART_RXTX_ADDR = (uint8_t)character;
}
#elif defined __thumb__
void put_character(char character);
uint32_t ticks(void);
#else
#include <stdio.h>

static inline void put_character(char character) { putchar(character); }
#endif

#ifndef __thumb__
static inline uint32_t ticks(void) { return 0; }
#endif

static inline void put_word(uint32_t word) {
  for (int shift = 28; shift >= 0; shift -= 4)
    put_character("0123456789abcdef"[word >> shift & 15]);
  put_character('\n');
}

static inline void put_end(void) {
  put_character('.');
  put_character('\n');
}

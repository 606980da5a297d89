// Sets up the stack and the variables, and runs main.
  .section .start, "ax"
  .global _start
_start:
  la sp, stack_top
  la a0, data_start
  la a1, data_end
  la a2, data_image
1:
  beq a0, a1, 2f
  lw a3, 0(a2)
  sw a3, 0(a0)
  addi a0, a0, 4
  addi a2, a2, 4
  j 1b
2:
  call main
3:
  j 3b

/* The memory that QEMU's micro:bit and its MPS2 have in common. Nothing but a stack is in RAM. */
MEMORY {
  flash (rx) : ORIGIN = 0, LENGTH = 256K
  ram (w) : ORIGIN = 0x20000000, LENGTH = 16K
}

SECTIONS {
  .text : {
    LONG(ORIGIN(ram) + LENGTH(ram))
    KEEP(*(.vectors))
    *(.text*) *(.rodata*)
  } > flash
  .data : { *(.data*) *(.bss*) } > ram
  ASSERT(SIZEOF(.data) == 0, "the program has variables outside its stack")
}

MEMORY {
  rom : ORIGIN = 0x00000000, LENGTH = 64K
  ram : ORIGIN = 0x10000000, LENGTH = 16K
}

SECTIONS {
  .text : { *(.start) *(.text* .rodata* .srodata*) . = ALIGN(4); } > rom
  .data : { data_start = .; *(.data* .sdata* .bss* .sbss*) . = ALIGN(4); data_end = .; } > ram AT > rom
  data_image = LOADADDR(.data);
  stack_top = ORIGIN(ram) + LENGTH(ram);
}

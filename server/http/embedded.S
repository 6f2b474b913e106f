/* The files that the binary serves, laid out as static_files.c's array of EmbeddedFile. A NULL path ends it. */

.macro asset path, file
    .section .rodata
1:  .asciz "\path"
2:  .incbin "\file"
3:
    .section .data.rel.ro, "aw"
    .dc.a 1b, 2b, 3b - 2b
.endm

    .section .data.rel.ro, "aw"
    .balign 8
    .globl embedded_assets
embedded_assets:
#include "embedded.inc"
    .dc.a 0, 0, 0

    .section .note.GNU-stack, "", %progbits

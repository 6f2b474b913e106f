/* The modules of core/libraries/, laid out as loader.c's array of Module. A NULL name ends it. */

    .section .data.rel.ro, "aw"
    .balign 8
    .globl embedded_modules
embedded_modules:
.irp name, LIBRARIES
    .section .rodata
1:  .asciz "\name"
2:  .incbin "\name\().so"
3:
    .section .data.rel.ro, "aw"
    .dc.a 1b, 2b, 3b - 2b
.endr
    .dc.a 0, 0, 0

    .section .note.GNU-stack, "", %progbits

/* The tables of baked.h, as the program in bake/ wrote them. */
    .section .rodata
    .balign 64
    .globl BAKED
    .type BAKED, %object
BAKED:
    .incbin "baked.bin"
    .size BAKED, . - BAKED

    .section .note.GNU-stack, "", %progbits

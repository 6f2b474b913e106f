#pragma once

/* The tracer as compiled for one instruction set. All kernels draw the same scene alike. */
typedef struct Kernel Kernel;

/* The kernel named avx512, avx2, neon or baseline, or for NULL the fastest that this CPU runs. The
 * result is NULL if there is no such kernel or the CPU can't run it. */
const Kernel *kernel_choose(const char *name);
const char *kernel_name(const Kernel *kernel);

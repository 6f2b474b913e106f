#include "trace/kernel.h"

#include <string.h>

#include "trace/kernel_choice.h"

const Kernel *kernel_choose(const char *name) {
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    const Kernel *usable[] = {avx512 ? &kernel_avx512 : NULL, avx2 ? &kernel_avx2 : NULL,
                              &kernel_baseline};
#elif defined(__aarch64__)
    const Kernel *usable[] = {&kernel_neon, &kernel_baseline};
#else
    const Kernel *usable[] = {&kernel_baseline};
#endif
    for (size_t i = 0; i < COUNT_OF(usable); i++)
        if (usable[i] && (!name || strcmp(name, usable[i]->name) == 0))
            return usable[i];
    return NULL;
}

const char *kernel_name(const Kernel *kernel) {
    return kernel->name;
}

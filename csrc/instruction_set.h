/* Chooses the instruction set that the kernels run on. */
#ifndef SIGMINE_INSTRUCTION_SET_H
#define SIGMINE_INSTRUCTION_SET_H

#include <stdlib.h>
#include <string.h>

#define SM_PORTABLE 0
#define SM_POPCNT 1
#define SM_AVX2 2
#define SM_AVX512 3

static const char *const sm_instruction_set_names[] = {"portable", "popcnt", "avx2", "avx512"};

static inline int sm_best_instruction_set(void) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("popcnt")) return SM_PORTABLE;
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return SM_POPCNT;
    if (!__builtin_cpu_supports("avx512vpopcntdq") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl"))
        return SM_AVX2;
    return SM_AVX512;
#else
    return SM_PORTABLE;
#endif
}

/* The best set that the processor has, or a lesser one that SIGMINE_KERNELS names. */
static inline int sm_instruction_set(void) {
    int best = sm_best_instruction_set();
    const char *wanted = getenv("SIGMINE_KERNELS");
    for (int set = 0; wanted && set < best; set++)
        if (strcmp(wanted, sm_instruction_set_names[set]) == 0) return set;
    return best;
}

/* Picks, from what each_target.h compiled, the address of `name` for the chosen set. */
#ifdef __x86_64__
#define SM_CHOOSE(name)                                     \
    (sm_instruction_set() == SM_AVX512   ? &name##_avx512   \
     : sm_instruction_set() == SM_AVX2   ? &name##_avx2     \
     : sm_instruction_set() == SM_POPCNT ? &name##_popcnt   \
                                         : &name##_portable)
#else
#define SM_CHOOSE(name) (&name##_portable)
#endif

#endif

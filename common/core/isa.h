/* Run-time choice of instruction set, so that one binary suits every node of a cluster. */
#ifndef PARLAB_ISA_H
#define PARLAB_ISA_H

#include <stdbool.h>

/* Slowest first. ISA_SCALAR is portable C, which compilers map onto the baseline's vectors. */
enum isa { ISA_SCALAR, ISA_NEON, ISA_AVX2, ISA_AVX512, ISA_COUNT };

const char *pl_isa_name(enum isa isa);
bool pl_isa_usable(enum isa isa);

/* The one PARLAB_ISA names, else the best. False if it names none that this CPU has. */
bool pl_isa_choose(enum isa *isa);

#define ALWAYS_INLINE inline __attribute__((always_inline))

/* ISA_TABLE(f) initialises an array, indexed by enum isa, with f_portable, f_avx2 and f_avx512. */
#ifdef __x86_64__
#define TARGET_AVX2 __attribute__((target("avx2,fma")))
#define TARGET_AVX512 __attribute__((target("avx512f,fma")))
#define ISA_TABLE(f)                                                                               \
    {                                                                                              \
        f##_portable, f##_portable, f##_avx2, f##_avx512                                           \
    }
#else
#define TARGET_AVX2
#define TARGET_AVX512
#define ISA_TABLE(f)                                                                               \
    {                                                                                              \
        f##_portable, f##_portable, f##_portable, f##_portable                                     \
    }
#endif

/* Compiles the ALWAYS_INLINE function `f` once per instruction set, into the table `f_for`. */
#define ISA_CLONES(f, parameters, arguments)                                                       \
    ISA_CLONE(, f##_portable, parameters, f arguments)                                             \
    ISA_CLONE(TARGET_AVX2, f##_avx2, parameters, f arguments)                                      \
    ISA_CLONE(TARGET_AVX512, f##_avx512, parameters, f arguments)                                  \
    static __typeof__(f##_portable) *const f##_for[ISA_COUNT] = ISA_TABLE(f)
#define ISA_CLONE(target, name, parameters, call)                                                  \
    target __attribute__((unused)) static void name parameters                                     \
    {                                                                                              \
        call;                                                                                      \
    }

#endif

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

/* ISA_NAMES(f) lists the versions of `f` that this architecture has, slowest first. ISA_TABLE(f)
 * puts them into an array indexed by enum isa, with NULL for other architectures' sets. */
/* clang-format off */
#if defined(__x86_64__)
#define TARGET_AVX2 __attribute__((target("avx2,fma")))
#define TARGET_AVX512 __attribute__((target("avx512f,fma")))
#define ISA_NAMES(f) f##_portable, f##_avx2, f##_avx512
#define ISA_TABLE(f) {f##_portable, [ISA_AVX2] = f##_avx2, [ISA_AVX512] = f##_avx512}
#elif defined(__aarch64__)
#define ISA_NAMES(f) f##_portable, f##_neon
#define ISA_TABLE(f) {f##_portable, [ISA_NEON] = f##_neon}
#else
#define ISA_NAMES(f) f##_portable
#define ISA_TABLE(f) {f##_portable}
#endif
/* clang-format on */

/* Compiles the ALWAYS_INLINE function `f` once per instruction set, into the table `f_for`. NEON is
 * part of AArch64's baseline, so only x86-64 needs more than one copy. */
#ifdef __x86_64__
#define ISA_CLONES(f, parameters, arguments)                                                       \
    ISA_CLONE(, f##_portable, parameters, f arguments)                                             \
    ISA_CLONE(TARGET_AVX2, f##_avx2, parameters, f arguments)                                      \
    ISA_CLONE(TARGET_AVX512, f##_avx512, parameters, f arguments)                                  \
    static __typeof__(f##_portable) *const f##_for[ISA_COUNT] = ISA_TABLE(f)
#else
#define ISA_CLONES(f, parameters, arguments)                                                       \
    ISA_CLONE(, f##_portable, parameters, f arguments)                                             \
    static __typeof__(f##_portable) *const f##_for[ISA_COUNT] = {f##_portable, f##_portable}
#endif
#define ISA_CLONE(target, name, parameters, call)                                                  \
    target static void name parameters                                                             \
    {                                                                                              \
        call;                                                                                      \
    }

#endif

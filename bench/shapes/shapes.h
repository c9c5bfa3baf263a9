/* The benchmark of random shapes. main.c times trials; products.c and keys.c make them; cpu.cc or
 * gpu.cu calls parlab's library and its peers. */
#ifndef PARLAB_SHAPES_H
#define PARLAB_SHAPES_H

#include <math.h>
#include <parlab.h>

#include "kernels/gemm/gemm.h"
#include "problems/random.h"

#ifdef __cplusplus
extern "C" {
#endif

enum side { OURS, PEER, SIDES };

/* Each call returns when its work is done, and ends the program if it fails. */
struct device {
    const char *backend;
    int64_t scale; /* its largest cases have this many times the elements of a CPU's */
    /* These two get the peer ready, and return its name and version. */
    const char *(*start_matmul)(int threads);
    const char *(*start_sort)(int threads);
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);
    void (*copy)(void *to, const void *from, size_t bytes);
    void (*multiply)(enum side side, const struct product *p, const struct gemm_form *form);
    void (*sort)(enum side side, double *keys, int64_t count);
};
extern const struct device device;

/* One case, with its arrays on the device. */
struct trial {
    double size;    /* for the picture's axis: multiply-adds, or keys */
    int64_t calls;  /* in a run, so that a run is long enough for the clock */
    double *result; /* what a run writes */
    int64_t result_count;
    void *arrays; /* the subject's own */
};

enum { WORTH_THREADS = 1 << 22 }; /* numbers of an input; after fewer, idle threads would disturb */
enum { LONGEST_CASE = 80 };

struct subject {
    const char *name;
    /* A case is a text that starts with its kind and a colon, so that it can be given again. */
    void (*draw)(char *text, uint64_t dice, int64_t index);
    bool (*open)(struct trial *trial, const char *text, uint64_t dice); /* false: it is no case */
    void (*reset)(const struct trial *trial, int64_t turn); /* an input of its own for each turn */
    void (*run)(const struct trial *trial, enum side side);
    void (*close)(const struct trial *trial);
    const char *example;
};
extern const struct subject products, sorts;

__attribute__((noreturn)) void give_up(const char *what, const char *why);
void *host_memory(size_t bytes);

/* From lo to hi, with every magnitude as likely. */
static inline int64_t any_magnitude(uint64_t dice, int roll, double lo, double hi)
{
    return (int64_t)(lo * pow((hi + 1) / lo, random_double(dice, roll)));
}

#ifdef __cplusplus
}
#endif
#endif

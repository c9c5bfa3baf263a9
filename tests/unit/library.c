/* parlab.h, from the outside. */
#include <fenv.h>
#include <math.h>
#include <parlab.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "plain_keys.h"
#include "plain_product.h"
#include "plain_stencil.h"

/* The register that has the bits for flushing to zero, which <fenv.h> does not reach. */
#if defined(__x86_64__)
enum { FLUSH_TO_ZERO = 0x8040 }; /* MXCSR's FTZ and DAZ */
#define get_control _mm_getcsr
#define set_control _mm_setcsr
#elif defined(__aarch64__)
enum { FLUSH_TO_ZERO = 1 << 24 }; /* FPCR's FZ */

static uint64_t get_control(void)
{
    uint64_t bits;
    __asm__ volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
}

static void set_control(uint64_t bits)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(bits));
}
#else
enum { FLUSH_TO_ZERO = 0 };
#define get_control() 0
#define set_control(bits) (void)(bits)
#endif

static void set_own_mode(bool hostile)
{
    fesetenv(FE_DFL_ENV);
    fesetround(hostile ? FE_UPWARD : FE_TONEAREST);
    set_control(get_control() | (hostile ? FLUSH_TO_ZERO : 0));
}

int own_threads = 3; /* a forked child's own parallel regions would hang with more than 1 */

/* In the pool's threads too, as a program linked with -ffast-math would have it. */
static void set_mode(bool hostile)
{
    set_own_mode(hostile);
#pragma omp parallel num_threads(own_threads)
    set_own_mode(hostile);
}

static bool mode_is_hostile(void)
{
    bool hostile = true;
#pragma omp parallel num_threads(own_threads) reduction(&& : hostile)
    hostile = fegetround() == FE_UPWARD && (get_control() & FLUSH_TO_ZERO) == FLUSH_TO_ZERO;
    return hostile;
}

static void random_case(bool hostile)
{
    const int64_t nx = roll(1, roll(0, 1) ? 60 : 1700), ny = roll(1, roll(0, 3) ? 70 : 400),
                  steps = roll(0, 70);
    CASE("%dx%d, %d steps", (int)nx, (int)ny, (int)steps);
    set_mode(false);
    float *wanted = random_cells(nx * ny, hostile ? 1e-38f : 1), *memory = copy_of(wanted, nx * ny);
    float *field = memmove(memory + 1, memory, nx * ny * sizeof(float)); /* not aligned */
    plain_diffusion(wanted, nx, ny, steps);

    parlab_options options = PARLAB_OPTIONS_INIT;
    options.threads = roll(1, 3);
    set_mode(hostile);
    EXPECT(parlab_diffusion(field, nx, ny, steps, hostile ? &options : NULL) == PARLAB_OK);
    EXPECT(same_cells(field, wanted, nx * ny));
    free(wanted);
    free(memory);
}

static void random_jacobi(bool hostile)
{
    const int64_t nx = roll(1, 70), ny = roll(1, 70), nz = roll(1, 30), steps = roll(0, 20);
    const float weight = (float)roll(-10, 20) / 64;
    CASE("%dx%dx%d, %d steps", (int)nx, (int)ny, (int)nz, (int)steps);
    set_mode(false);
    float *wanted = random_cells(nx * ny * nz, hostile ? 1e-38f : 1),
          *field = copy_of(wanted, nx * ny * nz);
    plain_jacobi(wanted, nx, ny, nz, weight, steps);
    set_mode(hostile);
    EXPECT(parlab_jacobi(field, nx, ny, nz, NAN, steps, NULL) == PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_jacobi(field, nx, ny, nz, weight, steps, NULL) == PARLAB_OK);
    EXPECT(same_cells(field, wanted, nx * ny * nz));
    free(wanted);
    free(field);
}

/* Under flush-to-zero, subnormal keys would all compare equal. */
static void sort_in_hostile_mode(int64_t count)
{
    set_mode(false);
    double *input = random_keys(KINDS_OF_KEYS - 1, count), *keys = copy_of_doubles(input, count);
    set_mode(true);
    EXPECT(parlab_sort(keys, count, NULL) == PARLAB_OK && mode_is_hostile());
    set_mode(false);
    expect_sorted(keys, input, count);
    free(input);
    free(keys);
}

static void random_product(void)
{
    const int64_t m = roll(0, 300), n = roll(0, 120), k = roll(0, roll(0, 3) ? 40 : 800);
    const struct operands x = random_operands(m, n, k);
    EXPECT(parlab_matmul(m, n, k, x.a.at, m - 1, x.b.at, k, x.c.at, m, NULL) ==
           PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_matmul(m, n, k, x.a.at, x.a.leading, x.b.at, x.b.leading, x.c.at, x.c.leading,
                         NULL) == PARLAB_OK);
    expect_product_and_free(x);
}

static void refusals(void)
{
    float field[9] = {0, 0, 0, 0, 5, 0, 0, 0, 0};
    parlab_options options = PARLAB_OPTIONS_INIT, zeroed = {0};
    options.threads = -1;
    EXPECT(parlab_diffusion(NULL, 3, 3, 1, NULL) == PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_diffusion(field, -3, 3, 1, NULL) == PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_diffusion(field, 3, 3, -1, NULL) == PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_diffusion(field, INT64_MAX, 3, 1, NULL) == PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_diffusion(field, 3, 3, 1, &options) == PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_diffusion(field, 3, 3, 1, &zeroed) == PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_diffusion(field, 1 << 29, 1 << 29, 1, NULL) == PARLAB_NO_MEMORY);
    EXPECT(parlab_diffusion(NULL, 0, 3, 1, NULL) == PARLAB_OK);
    double keys[] = {2, 1};
    EXPECT(parlab_sort(NULL, 0, NULL) == PARLAB_OK);
    EXPECT(parlab_sort(NULL, 2, NULL) == PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_sort(keys, -1, NULL) == PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_sort(keys, INT64_C(1) << 55, NULL) == PARLAB_NO_MEMORY && keys[0] == 2);
    EXPECT(parlab_matmul(1, 1, 1, keys, 1, NULL, 1, keys + 1, 1, NULL) == PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_matmul(1, -1, 1, keys, 1, keys, 1, keys + 1, 1, NULL) == PARLAB_INVALID_ARGUMENT);
    setenv("PARLAB_ISA", "mmx", 1);
    EXPECT(parlab_diffusion(field, 3, 3, 1, NULL) == PARLAB_UNAVAILABLE);
    unsetenv("PARLAB_ISA");

    struct {
        parlab_options known;
        int64_t from_the_future;
    } newer = {{sizeof newer, 1}, 1};
    EXPECT(parlab_diffusion(field, 3, 3, 1, &newer.known) == PARLAB_INVALID_ARGUMENT);
    EXPECT(field[4] == 5);
    newer.from_the_future = 0;
    EXPECT(parlab_diffusion(field, 3, 3, 1, &newer.known) == PARLAB_OK && field[4] == 1);
    EXPECT(strstr(parlab_status_text(PARLAB_NO_MEMORY), "memory"));
    EXPECT(strstr(parlab_status_text((parlab_status)99), "unknown"));
}

/* The alarm turns a hang into a failure. */
static void in_a_child(void)
{
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);
        own_threads = 1;
        for (int i = 0; i < 4; i++) {
            random_case(true);
            random_jacobi(true);
            random_product();
        }
        sort_in_hostile_mode(300000);
        _exit(0);
    }
    int status;
    EXPECT(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

/* A call moves a thread that shares its core, and must then leave it as free as it was. */
static void threads_stay_unbound(void)
{
    parlab_options options = PARLAB_OPTIONS_INIT;
    options.threads = 2;
    cpu_set_t allowed, one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    double *keys = random_keys(0, 100000);
    static __thread cpu_set_t before;
    usleep(2000);
#pragma omp parallel num_threads(2)
    {
        EXPECT(!sched_getaffinity(0, sizeof before, &before));
        EXPECT(!sched_setaffinity(0, sizeof one, &one));
#pragma omp barrier
        EXPECT(!sched_setaffinity(0, sizeof before, &before));
    }
    EXPECT(parlab_sort(keys, 100000, &options) == PARLAB_OK);
#pragma omp parallel num_threads(2) private(allowed)
    EXPECT(!sched_getaffinity(0, sizeof allowed, &allowed) && CPU_EQUAL(&allowed, &before));
    free(keys);
}

int main(int argc, char **argv)
{
    if (argc > 1 && !strcmp(argv[1], "fork")) {
        int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
        threads++;
        in_a_child(); /* the parent has used threads, but not the library */
        random_case(threads > 0);
        in_a_child();
        return 0;
    }
    refusals();
    for (int i = 0; i < 40; i++) {
        random_case(i % 8 == 0);
        random_jacobi(i % 8 == 0);
        random_product();
    }
    for (int i = 0; i < 10; i++)
        threads_stay_unbound();
    sort_in_hostile_mode(500);
    sort_in_hostile_mode(300000);

    float field[9] = {0};
    set_mode(true);
    EXPECT(parlab_diffusion(field, 3, 3, 1, NULL) == PARLAB_OK && mode_is_hostile());
    return 0;
}

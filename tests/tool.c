/* Odd jobs for the test scripts. It shares no code with the programs under test.
 *
 *     tool make FILE DESCR C|F VERSION SHAPE [fill VALUE | poke INDEX VALUE | peak]
 *     tool sum FILE
 *     tool doubles FILE
 *     tool diffusion-sine-error FILE NX NY STEPS
 *     tool jacobi-error FILE NX NY NZ [SINE-STEPS]
 *     tool peak-memory COMMAND... */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static long whole(const char *text)
{
    return strtol(text, NULL, 10);
}

static FILE *open_or_exit(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        exit(1);
    }
    return file;
}

/* A half float is only ever asked to hold a small whole number. */
static void put_item(FILE *file, const char *descr, double value)
{
    const int size = descr[2] ? descr[2] - '0' : 8;
    const float narrow = (float)value;
    uint32_t narrow_bits;
    uint64_t bits;
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    memcpy(&bits, &value, sizeof value);
    if (descr[1] != 'f')
        bits = (uint64_t)(int64_t)value;
    else if (size == 4)
        bits = narrow_bits;
    else if (size == 2)
        bits = value == 0 ? 0 : (narrow_bits >> 13) - ((127 - 15) << 10);
    for (int i = 0; i < size; i++)
        fputc((int)(bits >> 8 * (descr[0] == '>' ? size - 1 - i : i) & 255), file);
}

static int make(char **word)
{
    const char *descr = word[1], *extra = word[5] ? word[5] : "";
    const int fortran = word[2][0] == 'F', version = (int)whole(word[3]);
    long shape[4], count = 1;
    int dims = 0;
    char dict[256];
    int length = sprintf(dict, "{'descr': '%s', 'fortran_order': %s, 'shape': (", descr,
                         fortran ? "True" : "False");
    for (char *side = strtok(word[4], "x"); side && dims < 4; side = strtok(NULL, "x")) {
        length += sprintf(dict + length, "%s%s", dims ? ", " : "", side);
        count *= shape[dims++] = whole(side);
    }
    sprintf(dict + length, "%s), }", dims == 1 ? "," : "");

    FILE *file = open_or_exit(word[0], "wb");
    const int room = version == 1 ? 118 : 116;
    fprintf(file, "\x93NUMPY%c%c%c%c", version, 0, room, 0);
    if (version > 1)
        fprintf(file, "%c%c", 0, 0);
    fprintf(file, "%-*s\n", room - 1, dict);
    for (long i = 0; i < count; i++) {
        long index = fortran ? 0 : i; /* in C order */
        for (long axis = 0, rest = i; fortran && axis < dims; rest /= shape[axis++])
            index = index * shape[axis] + rest % shape[axis];
        double value = (double)(index * index % 101);
        if (!strcmp(extra, "fill"))
            value = strtod(word[6], NULL);
        if (!strcmp(extra, "peak") && dims == 2) {
            const long off_diagonal = index / shape[1] - index % shape[1];
            value = exp(-(double)(off_diagonal * off_diagonal) / 900);
        }
        if (!strcmp(extra, "poke") && index == whole(word[6]))
            value = strtod(word[7], NULL);
        put_item(file, descr, value);
    }
    return fclose(file) != 0;
}

static FILE *open_floats(const char *path)
{
    FILE *file = open_or_exit(path, "rb");
    for (int c = 0; c != '\n' && c != EOF;)
        c = fgetc(file);
    return file;
}

/* What is missing or not finite counts as far off. */
static float next_float(FILE *file)
{
    float value;
    return fread(&value, sizeof value, 1, file) && isfinite(value) ? value : 1e9f;
}

static int sum(char **word)
{
    FILE *file = open_floats(word[0]);
    double total = 0;
    for (float value; fread(&value, sizeof value, 1, file);)
        total += value;
    printf("%.9f\n", total);
    return fclose(file) != 0;
}

static int doubles(char **word)
{
    FILE *file = open_floats(word[0]);
    for (double value; fread(&value, sizeof value, 1, file);)
        printf("%.17g\n", value);
    return fclose(file) != 0;
}

static int diffusion_sine_error(char **word)
{
    FILE *file = open_floats(word[0]);
    const long nx = whole(word[1]), ny = whole(word[2]);
    const double kx = M_PI / (double)(nx - 1), ky = M_PI / (double)(ny - 1);
    const double height = pow(0.2 * (1 + 2 * cos(kx) + 2 * cos(ky)), (double)whole(word[3]));
    double worst = 0;
    for (long y = 0; y < ny; y++)
        for (long x = 0; x < nx; x++) {
            const float value = next_float(file);
            worst = fmax(worst, fabs(value / height - sin(kx * (double)x) * sin(ky * (double)y)));
        }
    printf("%g\n", worst);
    return fclose(file) != 0;
}

/* How far a Jacobi result is from height * the lowest sine mode, or from x^2 + y^2 - 2z^2. */
static int jacobi_error(char **word)
{
    FILE *file = open_floats(word[0]);
    const long n[3] = {whole(word[1]), whole(word[2]), whole(word[3])};
    const double longest = fmax((double)n[0], fmax((double)n[1], (double)n[2])) - 1;
    double worst = 0, factor = 0;
    for (int axis = 0; axis < 3; axis++)
        factor += cos(M_PI / (double)(n[axis] - 1)) / 3;
    for (long i = 0; i < n[0] * n[1] * n[2]; i++) {
        const long at[3] = {i % n[0], i / n[0] % n[1], i / n[0] / n[1]};
        double wanted = word[4] ? pow(factor, (double)whole(word[4]))
                                : (double)(at[0] * at[0] + at[1] * at[1] - 2 * at[2] * at[2]) /
                                      longest / longest;
        for (int axis = 0; word[4] && axis < 3; axis++)
            wanted *= sin(M_PI * (double)at[axis] / (double)(n[axis] - 1));
        worst = fmax(worst, fabs(next_float(file) - wanted));
    }
    printf("%g\n", worst);
    return fclose(file) != 0;
}

static int peak_memory(char **word)
{
    int status;
    struct rusage usage;
    const pid_t child = fork();
    if (child == 0) {
        execvp(word[0], word);
        _exit(127);
    }
    if (wait4(child, &status, 0, &usage) < 0)
        return 1;
    fprintf(stderr, "peak %ld\n", usage.ru_maxrss * 1024);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int words;
        int (*run)(char **word);
    } jobs[] = {{"make", 5, make},
                {"sum", 1, sum},
                {"doubles", 1, doubles},
                {"diffusion-sine-error", 4, diffusion_sine_error},
                {"jacobi-error", 4, jacobi_error},
                {"peak-memory", 1, peak_memory}};
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++)
        if (argc >= 2 + jobs[i].words && !strcmp(argv[1], jobs[i].name))
            return jobs[i].run(argv + 2);
    fputs("tool: see tests/tool.c for its uses\n", stderr);
    return 2;
}

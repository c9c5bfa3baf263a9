/* What a caller asks a plan to do: all of a call's arguments but the arrays. */
#ifndef PARLAB_LIBRARY_REQUEST_H
#define PARLAB_LIBRARY_REQUEST_H

#include "library/options.h"
#include "problems/jacobi/jacobi.h"
#include "problems/matmul/matmul.h"

enum operation { DIFFUSION, JACOBI, SORT, GEMM, OPERATIONS };
enum { FORM_OF_A = MATRIX_A, FORM_OF_B = MATRIX_B, ALPHA, BETA, REQUEST_PARAMETERS };

struct request {
    int64_t operation;  /* as wide as the rest, so that memcmp() meets no padding */
    int64_t size[AXES]; /* may be 0 */
    int64_t steps;
    double parameter[REQUEST_PARAMETERS];
};

static inline struct request diffusion_request(int64_t nx, int64_t ny, int64_t steps)
{
    return (struct request){DIFFUSION, {nx, ny, 1}, steps};
}

static inline struct request jacobi_request(int64_t nx, int64_t ny, int64_t nz, float weight,
                                            double tolerance, int64_t steps)
{
    return (struct request){
        JACOBI, {nx, ny, nz}, steps, {[WEIGHT] = weight, [TOLERANCE] = tolerance}};
}

static inline struct request sort_request(int64_t count)
{
    return (struct request){SORT, {count, 1, 1}};
}

static inline struct request gemm_request(parlab_transpose a_form, parlab_transpose b_form,
                                          int64_t m, int64_t n, int64_t k, double alpha,
                                          double beta)
{
    return (struct request){GEMM, {m, n, k}, 0, {a_form, b_form, alpha, beta}};
}

static inline bool is_stencil(const struct request *request)
{
    return request->operation == DIFFUSION || request->operation == JACOBI;
}

static inline bool has_tolerance(const struct request *request)
{
    return request->operation == JACOBI && request->parameter[TOLERANCE] > 0;
}

static inline bool is_transposed(const struct request *request, int matrix)
{
    return matrix != MATRIX_C && request->parameter[matrix] == PARLAB_TRANSPOSE;
}

static inline struct gemm_form form_of(const struct request *request)
{
    return (struct gemm_form){request->parameter[ALPHA], request->parameter[BETA],
                              is_transposed(request, MATRIX_A), is_transposed(request, MATRIX_B)};
}

/* Checks the request, and gives the task its sizes, parameters and arrays. */
parlab_status pl_declare_request(struct task *task, const struct request *request);

/* Whether there could be an array of so many doubles, and a few copies of it. */
static inline bool possible_matrix(int64_t rows, int64_t columns)
{
    int64_t cells;
    return rows >= 0 && columns >= 0 &&
           !__builtin_mul_overflow(max64(1, rows), max64(1, columns), &cells) &&
           cells <= PTRDIFF_MAX / (int64_t)sizeof(double) / 4;
}

#endif

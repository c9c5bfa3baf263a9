/* The functions that each library exports, which differ only in their prefix and first argument.
 * So parlab_sort(), parlab_mpi_sort() and parlab_cuda_sort() are all ENTRY(sort).
 *
 * This is a template. A library defines create() and call(), and these macros, and includes it:
 *
 *     ENTRY(name)   the name with the library's prefix
 *     WHERE, THERE  the first parameter and a comma, with and without its type; or nothing
 *     SHORTCUT(x)   optional: x, for a library that can make small calls without a plan
 *     ONLY_STENCILS optional: leaves out sort and the products */
#ifndef SHORTCUT
#define SHORTCUT(attempt) false
#endif

parlab_status ENTRY(plan_diffusion)(WHERE parlab_plan **plan, int64_t nx, int64_t ny, int64_t steps,
                                    const parlab_options *options)
{
    return create(THERE plan, diffusion_request(nx, ny, steps), options);
}

parlab_status ENTRY(plan_jacobi)(WHERE parlab_plan **plan, int64_t nx, int64_t ny, int64_t nz,
                                 float weight, double tolerance, int64_t steps,
                                 const parlab_options *options)
{
    return create(THERE plan, jacobi_request(nx, ny, nz, weight, tolerance, steps), options);
}

#ifndef ONLY_STENCILS
parlab_status ENTRY(plan_sort)(WHERE parlab_plan **plan, int64_t count,
                               const parlab_options *options)
{
    return create(THERE plan, sort_request(count), options);
}

parlab_status ENTRY(plan_gemm)(WHERE parlab_plan **plan, parlab_transpose a_form,
                               parlab_transpose b_form, int64_t m, int64_t n, int64_t k,
                               double alpha, double beta, const parlab_options *options)
{
    return create(THERE plan, gemm_request(a_form, b_form, m, n, k, alpha, beta), options);
}
#endif

parlab_status ENTRY(diffusion)(WHERE float *field, int64_t nx, int64_t ny, int64_t steps,
                               const parlab_options *options)
{
    return call(THERE diffusion_request(nx, ny, steps), (struct operands){DIFFUSION, {field}},
                options);
}

parlab_status ENTRY(jacobi_solve)(WHERE float *field, int64_t nx, int64_t ny, int64_t nz,
                                  float weight, double tolerance, int64_t steps,
                                  parlab_convergence *convergence, const parlab_options *options)
{
    return call(THERE jacobi_request(nx, ny, nz, weight, tolerance, steps),
                (struct operands){JACOBI, {field}, .convergence = convergence}, options);
}

parlab_status ENTRY(jacobi)(WHERE float *field, int64_t nx, int64_t ny, int64_t nz, float weight,
                            int64_t steps, const parlab_options *options)
{
    return ENTRY(jacobi_solve)(THERE field, nx, ny, nz, weight, 0, steps, NULL, options);
}

#ifndef ONLY_STENCILS
parlab_status ENTRY(sort)(WHERE double *keys, int64_t count, const parlab_options *options)
{
    if (SHORTCUT(small_sort(keys, count, options)))
        return PARLAB_OK;
    return call(THERE sort_request(count), (struct operands){SORT, {keys}}, options);
}

parlab_status ENTRY(gemm)(WHERE parlab_transpose a_form, parlab_transpose b_form, int64_t m,
                          int64_t n, int64_t k, double alpha, const double *a, int64_t lda,
                          const double *b, int64_t ldb, double beta, double *c, int64_t ldc,
                          const parlab_options *options)
{
    if (SHORTCUT(small_gemm(a_form, b_form, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, options)))
        return PARLAB_OK;
    return call(THERE gemm_request(a_form, b_form, m, n, k, alpha, beta),
                gemm_operands(a, lda, b, ldb, c, ldc), options);
}

parlab_status ENTRY(matmul)(WHERE int64_t m, int64_t n, int64_t k, const double *a, int64_t lda,
                            const double *b, int64_t ldb, double *c, int64_t ldc,
                            const parlab_options *options)
{
    return ENTRY(gemm)(THERE PARLAB_NO_TRANSPOSE, PARLAB_NO_TRANSPOSE, m, n, k, 1, a, lda, b, ldb,
                       1, c, ldc, options);
}
#endif

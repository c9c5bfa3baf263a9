/* C = alpha op(A) op(B) + beta C, over a variant that knows only C += A B. C is scaled first. A
 * transposed operand is copied into the workspace, and alpha is applied during such a copy. That
 * adds n^2 work to the product's n^3. */
#ifndef PARLAB_LIBRARY_GEMM_BY_COPIES_H
#define PARLAB_LIBRARY_GEMM_BY_COPIES_H

#include "library/plan.h"

/* Before the plan is measured: makes temporary arrays of the operands that need a copy. */
void pl_declare_gemm_copies(parlab_plan *plan);
void pl_run_gemm_by_copies(parlab_plan *plan, const struct operands *operands);

#endif

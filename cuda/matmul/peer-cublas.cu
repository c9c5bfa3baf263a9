/* cuBLAS's dgemm, in its default mode, which is true double precision. The library is hundreds of
 * megabytes and a node may lack it, so it is loaded only when this variant is chosen. */
#include <cublas_v2.h>
#include <dlfcn.h>

#include "launch.cuh"
#include "problems/matmul/matmul.h"

#define SPELL(name) SPELL_AS_IS(name)
#define SPELL_AS_IS(name) #name
#define CUBLAS(function) ((decltype(function) *)dlsym(library, SPELL(function)))

static void *library;
static cublasHandle_t handle;

static const char *refuse(const task *task)
{
    const product p = product_of(task);
    if (max64(p.m, max64(p.n, p.k)) > INT32_MAX)
        return "its sizes are ints";
    if (!library && !(library = dlopen("libcublas.so." SPELL(CUBLAS_VER_MAJOR), RTLD_NOW)))
        return dlerror();
    return handle || !CUBLAS(cublasCreate)(&handle) ? nullptr : "cuBLAS did not start";
}

/* A call that fails leaves C as it was, which the check reports. */
static void run(task *task)
{
    static const auto dgemm = CUBLAS(cublasDgemm);
    const product p = product_of(task);
    const double one = 1;
    dgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, p.m, p.n, p.k, &one, p.a, p.lda, p.b, p.ldb, &one, p.c,
          p.ldc);
}

static const char *version()
{
    static char text[32];
    int major = 0, minor = 0, patch = 0;
    CUBLAS(cublasGetProperty)(MAJOR_VERSION, &major);
    CUBLAS(cublasGetProperty)(MINOR_VERSION, &minor);
    CUBLAS(cublasGetProperty)(PATCH_LEVEL, &patch);
    snprintf(text, sizeof text, "%d.%d.%d", major, minor, patch);
    return text;
}

VARIANT(cuda, matmul, peer_cublas) = {
    .name = "peer-cublas",
    .idea = "cuBLAS's dgemm",
    .run = run,
    .refuse = refuse,
    .version = version,
};

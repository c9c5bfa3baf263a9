/* OpenMP's queries, with the answers of a single thread where there is no OpenMP. */
#ifndef PARLAB_THREADS_H
#define PARLAB_THREADS_H

#ifdef _OPENMP
#include <omp.h>
#else
#include <unistd.h>
#define omp_get_thread_num() 0
#define omp_get_num_threads() 1
#define omp_get_max_threads() 1
#define omp_get_thread_limit() 1
#define omp_get_proc_bind() 0
#define omp_get_num_procs() ((int)sysconf(_SC_NPROCESSORS_ONLN))
#define omp_set_dynamic(dynamic) ((void)0)
#define omp_set_num_threads(threads) ((void)0)
#endif

#endif

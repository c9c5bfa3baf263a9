# shellcheck shell=sh disable=SC2154 # scripts/config.sh sets the variables
# Starting the programs from scripts.

# Open MPI 4 and 5 refuse root, and more ranks than cores; containers and laptops need both.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

# launch RANKS PROGRAM ARGUMENT...
launch() {
    # shellcheck disable=SC2086 # each may be several words
    $MPIRUN $MPIRUN_FLAGS -n "$@" </dev/null
}

usable_cpus() {
    $EMULATOR "$builddir/parlab" info | sed -n 's/^cpus  *//p'
}

# why_not omp|mpi|cuda|mpi-cuda|acc: prints why that backend cannot run here, or nothing.
# why_not processes: the same for MPI ranks that are processes of their own.
why_not() {
    case $1 in
    omp) [ "$have_openmp" = yes ] || echo "built without OpenMP" ;;
    mpi)
        if [ "$have_mpi" != yes ]; then
            echo "built without MPI"
        elif [ -z "$MPIRUN" ]; then
            echo "no launcher: set MPIRUN"
        fi
        ;;
    processes)
        if [ "$mpi_simulated" = yes ]; then echo "simulated ranks share one process"; else why_not mpi; fi
        ;;
    cuda)
        if [ "$have_cuda" != yes ]; then
            echo "built without CUDA"
        else
            "$builddir/parlab-cuda" info | sed -n 's/^reason  *//p'
        fi
        ;;
    mpi-cuda) { why_not processes && why_not cuda; } | sed 1q ;;
    acc)
        if [ "$have_acc" != yes ]; then
            echo "built without OpenACC"
        else
            $EMULATOR "$builddir/parlab-acc" info 2>/dev/null | sed -n 's/^reason  *//p'
        fi
        ;;
    esac
}

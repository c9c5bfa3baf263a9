"""Faults and slownesses for `explain` to find. Each is a few edits to a right answer."""
# ruff: noqa: E501 - the lines of C are kept whole

from typing import NamedTuple

from support import EXAMPLES, SOURCE, edited, read

ANSWERS = {
    "O1": ("omp", "diffusion", EXAMPLES / "O1/measured/omp/diffusion/student.c"),
    "O2": ("omp", "sort", SOURCE / "tests/course/O2.c"),
    "O3": ("omp", "matmul", SOURCE / "omp/matmul/student.c"),
    "M1": ("mpi", "diffusion", EXAMPLES / "M1/measured/mpi/diffusion/student.c"),
    "M2": ("mpi", "matmul", SOURCE / "tests/course/M2.c"),
    "G1": ("cuda", "diffusion", EXAMPLES / "G1/measured/cuda/diffusion/student.cu"),
    "G2": ("cuda", "matmul", SOURCE / "cuda/matmul/03_shared.cu"),
}


class Seed(NamedTuple):
    answer: str
    cause: str  # the finding that must be made
    line: str  # a part of the line that it must name, if it names one
    changes: tuple[str, ...]

    @property
    def backend(self):
        return ANSWERS[self.answer][0]

    @property
    def problem(self):
        return ANSWERS[self.answer][1]

    @property
    def text(self):
        return edited(read(ANSWERS[self.answer][2]), *self.changes)


def seed(answer, cause, line, *changes):
    return Seed(answer, cause, line, changes)


CELL = "next[y * nx + x] = diffuse(&now[y * nx + x], nx);"
ROWS, COLUMNS = "for (int64_t y = 1; y < ny - 1; y++)", "for (int64_t x = 1; x < nx - 1; x++)"
SIMD, SHARE = "#pragma omp simd\n", "#pragma omp for schedule(static)\n"
SWAP = "#pragma omp single\n        swap_grids(task, 1);"
J_LOOP = "    for (int64_t j = 0; j < p.n; j++)\n"
WAIT = "MPI_Waitall(4, requests, statuses);"
M1 = read(ANSWERS["M1"][2])
MESSAGES = M1[M1.index("MPI_Request requests") : M1.index(WAIT) + len(WAIT)]
SEND_UP = "MPI_Send(array_at(now, 0, top, 0), nx, MPI_FLOAT, up, 0, comm);\n"
SEND_DOWN = "MPI_Send(array_at(now, 0, bottom, 0), nx, MPI_FLOAT, down, 0, comm);\n"
FROM_UP = "MPI_Recv(array_at(now, 0, top - 1, 0), nx, MPI_FLOAT, up, 0, comm, MPI_STATUS_IGNORE);\n"
FROM_DOWN = FROM_UP.replace("top - 1", "bottom + 1").replace("up", "down")
CELL_BY_CELL = """for (int x = 0; x < nx; x++) {
    MPI_Sendrecv(array_at(now, x, top, 0), 1, MPI_FLOAT, up, 0, array_at(now, x, bottom + 1, 0), 1, MPI_FLOAT, down, 0, comm, MPI_STATUS_IGNORE);
    MPI_Sendrecv(array_at(now, x, bottom, 0), 1, MPI_FLOAT, down, 0, array_at(now, x, top - 1, 0), 1, MPI_FLOAT, up, 0, comm, MPI_STATUS_IGNORE);
}"""
GATHER_ALL = f"""{WAIT}
    const int rows = (int)(task->size[Y] / task->ranks);
    MPI_Allgather(array_at(now, 0, top, 0), rows * nx, MPI_FLOAT, task->scratch, rows * nx, MPI_FLOAT, comm);"""
WHOLE_GRID = "static size_t whole(const struct task *t) { return 4 * t->size[X] * t->size[Y]; }\n"

# fmt: off
FAULTS = {
    "missing barrier": seed("O1", "fault.race_read", "swap_grids", "omp single", "omp single nowait"),
    "shared temporary": seed(
        "O1", "fault.race", "value", "#pragma omp parallel\n", "float value;\n#pragma omp parallel\n",
        SIMD, "", CELL, "{ value = diffuse(&now[y * nx + x], nx); next[y * nx + x] = value; }"),
    "shared cut": seed(
        "O2", "fault.race", "last", "static void sort", "int64_t last;\nstatic void sort",
        "cut = partition(keys, count);", "cut = (last = partition(keys, count), last);"),
    "shared above the cut-off": seed(
        "O2", "fault.race", "last", "static void sort", "int64_t last;\nstatic void sort",
        "    } else {", "    } else {\nlast = cut;"),
    "shared sum": seed(
        "O3", "fault.race", "p.c[", "        for (int64_t l", "#pragma omp parallel for\nfor (int64_t l"),
    "row too many": seed("O1", "fault.outside_read", CELL, "y < ny - 1", "y < ny"),
    "row too early": seed("O1", "fault.outside_read", CELL, "y = 1", "y = 0"),
    "use after free": seed(
        "O2", "fault.freed", "= *spare", "static void run", "#include <stdlib.h>\nstatic void run",
        "#pragma omp parallel", "volatile double *spare = calloc(1, 8);\nfree((void *)spare);\n"
        "double unused = *spare;\n(void)unused;\n#pragma omp parallel"),
    "endless recursion": seed(
        "O2", "fault.stack", "", "sort(keys + cut, count - cut);",
        "sort(keys, count);\n*(volatile double *)keys = keys[0];"),
    "integer overflow": seed(
        "O1", "fault.undefined", "(int)y", CELL,
        "if ((int)y * (int)nx * 100000 != task->knob[0] + 1) " + CELL),
    "endless loop": seed(
        "O1", "fault.hang", "", SWAP,
        "if (omp_get_thread_num() == 1)\nfor (volatile int stuck = 1; stuck;) {}\n" + SWAP,
        "static void run", "#include <omp.h>\nstatic void run"),
    "sends first": seed(
        "M1", "fault.buffered", "MPI_Send", MESSAGES, SEND_UP + SEND_DOWN + FROM_UP + FROM_DOWN),
    "receives first": seed(
        "M1", "fault.deadlock", "MPI_Recv", MESSAGES, FROM_UP + FROM_DOWN + SEND_UP + SEND_DOWN),
    "wrong tag": seed("M1", "fault.deadlock", WAIT, "up, 0, comm, &requests[2]", "up, 1, comm, &requests[2]"),
    "one rank never ends": seed(
        "M1", "fault.hang", "stuck", WAIT, WAIT + "\nfor (volatile int stuck = task->rank == 1; stuck;) {}"),
    "race within a rank": seed(
        "M1", "fault.race", "rows_done++", "static void run", "long rows_done;\nstatic void run",
        "        for (int64_t y", "#pragma omp parallel for\nfor (int64_t y", SIMD, "rows_done++;\n",
        ".run = run,", ".run = run, .threaded = true,"),
    "stale halo": seed("M1", "fault.seams", "", "        exchange(task);", "if (step == 0) exchange(task);"),
    "no halo": seed("M1", "fault.nan", "", "        exchange(task);", "(void)exchange;"),
    "short receive": seed(
        "M1", "fault.mpi_error", WAIT, "top - 1, 0), nx,", "top - 1, 0), nx - 1,"),
    "short scratch": seed(
        "M2", "fault.outside_write", "memcpy", "0)) * sizeof(double)", "0)) * sizeof(float)"),
    "root skips broadcast": seed(
        "M2", "fault.deadlock", "MPI_Bcast", "MPI_Bcast(", "if (owner != task->rank) MPI_Bcast("),
}

SLOWNESSES = {
    "not parallel": seed("O3", "slow.alone_omp", ""),
    "uneven schedule": seed(
        "O1", "slow.uneven_omp", "", "schedule(static)", "schedule(static, 1 + ny * 7 / 8)"),
    "critical in the inner loop": seed(
        "O1", "slow.lock", "critical", SIMD, "", CELL, "{\n#pragma omp critical\n" + CELL + "\n}"),
    "sequential copy": seed(
        "O1", "slow.sequential", "", "#pragma omp parallel\n", "", SHARE, "#pragma omp parallel for\n",
        SWAP, "for (int64_t i = 0; i < nx * ny; i++)\n((volatile float *)now)[i] = next[i];"),
    "parallel inner loop": seed(
        "O3", "slow.tiny_parallel", "omp parallel", "            for (int64_t i",
        "#pragma omp parallel for if (p.m > 150 && p.m < 1025)\nfor (int64_t i"),
    "no cut-off": seed("O2", "slow.tiny_task", "omp task", "count < 5000", "count < 3"),
    "swapped loops": seed("O1", "slow.stride", CELL, ROWS, "@", COLUMNS, ROWS, "@", COLUMNS, SIMD, ""),
    "inner product": seed(
        "O3", "slow.stride", "p.c[", J_LOOP, "#pragma omp parallel for\n" + J_LOOP,
        "l = 0; l < p.k; l++", "@", "i = 0; i < p.m; i++", "l = 0; l < p.k; l++", "@", "i = 0; i < p.m; i++"),
    "not vectorised": seed("O1", "slow.scalar", CELL, SIMD, ""),
    "rank 0 has it all": seed("M1", "slow.alone_mpi", "", "pl_share_slabs", "pl_share_nothing"),
    "serialised exchange": seed(
        "M1", "slow.chain", "MPI_Recv", MESSAGES, FROM_UP + SEND_DOWN + FROM_DOWN + SEND_UP),
    "a message for each cell": seed("M1", "slow.tiny_messages", "MPI_Sendrecv", MESSAGES, CELL_BY_CELL),
    "gathers the grid": seed(
        "M1", "slow.volume", "MPI_Allgather", WAIT, GATHER_ALL,
        "VARIANT", WHOLE_GRID + "VARIANT", ".run = run,", ".run = run, .scratch = whole,"),
    "one rank repeats its rows": seed(
        "M1", "slow.uneven_mpi", WAIT, "        for (int64_t y",
        "for (int again = 0; again < (task->rank == 0 ? 4 : 1); again++)\nfor (int64_t y"),
}

STUDENT = ("matmul, shared)", "matmul, student)", '"shared"', '"student"')
INSIDE = "    if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1)"
GPU_FAULTS = {
    # Its threads both read and write past the end, and either may be reported first.
    "no bounds test": seed("G1", "fault.gpu_(read|write)", CELL, " && y < ny - 1", ""),
    "missing syncthreads": seed(
        "G2", "fault.gpu_race", "[y][x] =", "__syncthreads(); /* and everyone", "/* and everyone", *STUDENT),
    "wrong mask": seed(
        "G1", "fault.gpu_barrier", "__syncwarp", INSIDE, "if (threadIdx.x <= 16)\n__syncwarp(0xffff);\n" + INSIDE),
    "unset memory": seed(
        "G1", "fault.gpu_unset", "*bias", "bool swap)", "bool swap, const float *bias)", "nx);\n}", "nx) + *bias;\n}",
        "ny, swap);", "ny, swap, (float *)task->scratch);", ".refuse", ".scratch = [](const task *) { return sizeof(float); },\n.refuse"),
    "last column lost": seed("G1", "fault.cells", "", "x < nx - 1", "x < nx - 2"),
}

GPU_SLOWNESSES = {
    "swapped axes": seed("G1", "slow.scattered_load", "", '{"swap", 0,', '{"swap", 1,'),
    "copies at every step": seed("G1", "slow.copies", "cudaMemcpyAsync", '{"copy", 0,', '{"copy", 1,'),
    "tiny blocks": seed("G1", "slow.small_blocks", "", "BLOCK_SIDES(32, 8)", "BLOCK_SIDES(4, 1)"),
    "one block": seed(
        "G1", "slow.few_blocks", "", "<<<blocks, block", "<<<1, ((void)blocks, block)", INSIDE,
        "(void)x, (void)y;\nfor (int64_t y = 1 + threadIdx.y; y < ny - 1; y += blockDim.y)\n"
        "for (int64_t x = 1 + threadIdx.x; x < nx - 1; x += blockDim.x)"),
    "shared memory limits occupancy": seed("G1", "slow.occupancy", "", "block, 0, stream", "block, 48 << 10, stream",
        "BLOCK_SIDES(32, 8)", "BLOCK_SIDES(32, 2)"),
}
# fmt: on

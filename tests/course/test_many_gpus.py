"""The assignment for many GPUs. Without one, it is measured over tests/mock."""

from pathlib import Path

import pytest
from support import (
    BUILD,
    SOURCE,
    configured,
    course,
    edited,
    failed,
    grade,
    hand_in,
    has,
    lacks,
    needs,
    needs_renderer,
    passed,
    read,
    records,
    refuses,
    without_tags,
    write,
    write_records,
)

STUDENT = "mpi/cuda/diffusion/student.cu"
EXCHANGE = """const array *grid = &task->array[NOW], host = array_on_host(*grid);
        for (int way = -1; way <= 1; way += 2) {
            const int64_t first = grid->own.lo[Y], last = grid->own.hi[Y] - 1;
            const box edge = box_layer(grid->held, Y, way < 0 ? first : last);
            const box halo = box_layer(grid->held, Y, way < 0 ? last + 1 : first - 1);
            copy_to_host(grid, edge, task_stream(task));
            cudaStreamSynchronize(task_stream(task));
            MPI_Sendrecv(array_corner(&host, edge), task->size[X], MPI_FLOAT,
                         pl_neighbour(task, Y, way), 0, array_corner(&host, halo), task->size[X],
                         MPI_FLOAT, pl_neighbour(task, Y, -way), 0, task_comm(task),
                         MPI_STATUS_IGNORE);
            copy_to_gpu(grid, halo, task_stream(task));
        }
        """


def solution():
    return edited(
        read(SOURCE / STUDENT),
        *("y = 1; y < ny - 1; y++", "y = 1 + blockIdx.x; y < ny - 1; y += gridDim.x"),
        *("x = 1; x < nx - 1; x++", "x = 1 + threadIdx.x; x < nx - 1; x += blockDim.x"),
        *("<<<1, 1,", "<<<4096, 256,"),
        *("const float *now = (float *)", EXCHANGE + "const float *now = (float *)"),
        *(".share = pl_share_nothing", ".share = pl_share_slabs"),
    )  # fmt: skip


def needs_both():
    needs("processes")
    if configured('echo "$have_mpi_cuda"').stdout.strip() != "yes":
        pytest.skip("built without CUDA")


def measure_over_the_mock(gpus):
    """The mock has no parlab-cuda, so the costs of copies are given: 10 µs, and 20 GB/s."""
    needs_both()
    Path("bin").mkdir()
    Path("bin/parlab-mpi").symlink_to(BUILD / "parlab-mpi")
    Path("bin/parlab-mpi-cuda").symlink_to(BUILD / "tests/bin/parlab-mpi-cuda-mock")
    old, new = (f"PARLAB_PROGRAMS='{folder}'" for folder in (BUILD, Path("bin").absolute()))
    (program := write("mocked", edited(read(BUILD / "parlab-course"), old, new))).chmod(0o755)
    ini = read(SOURCE / "reports/parlab_course/data/assignments/many-gpus.ini")
    write("small.ini", edited(ini, "size.quick = 1024\nsteps = 96", "size.quick = 256\nsteps = 96"))
    options = ["small.ini", "--quick", "--dir", "out", "--ranks", "4"]
    course("measure", *options, program=program.absolute(), MOCK_GPUS=gpus)
    found = records("out")
    fit = next(r for r in found if (r["problem"], r["variant"]) == ("pingpong", "finding"))
    fit |= {"latency_seconds": 2e-6, "bandwidth_gb_per_s": 10}
    tag = fit["course"] | {"sweep": "transfer", "point": "transfer", "part": 1, "parts": 1}
    copies = {"latency_seconds": 1e-5, "pinned_in_gb_per_s": 25, "pinned_out_gb_per_s": 20}
    return [*found, fit | copies | {"problem": "transfer", "course": tag}]


def report(found, lang="en"):
    needs_renderer()
    write_records("out", found)
    course("report", "small", "--dir", "out", "--lang", lang)
    return " ".join(without_tags(read("out/report.html").replace("<", " <")).split())


def scaling(found):
    return [record for record in found if record["course"]["sweep"] == "scaling"]


def test_the_prediction_stands_beside_the_measurements():
    found = measure_over_the_mock(gpus=2)
    assert {record["ranks"] for record in scaling(found)} == {1, 2}
    for record in scaling(found):
        seconds = {1: 8e-3, 2: 5e-3}[record["ranks"]]
        record |= {"seconds": seconds, "samples": [seconds], "oversubscribed": False}
    # 24 steps of 256 x 256. A row is 1,024 bytes, so with two sides an exchange takes
    # 4 (10 + 0.0512) + 2 + 0.2048 = 42.41 µs, and 24 of them 1.018 ms. `tuned` on 4 GPUs computes
    # 64 + 48 of the rows, and exchanges 24 of them once, in 4 (10 + 1.229) + 2 + 4.915 = 51.8 µs.
    text = report(found)
    has(text, "staged 2 4.53 ms 5.00 ms", "staged 4 3.02 ms –", "tuned 4 3.55 ms")
    has(text, "tuned 2 4.77 ms")  # 128 + 24 rows; through IPC, 2 + 20 + 1.229 µs
    has(text, "for each GPU")
    has(text, "overlap 4 2.00 ms", "overlap 64 1.02 ms")
    has(text, "On 2 GPUs it took 1.10 times the predicted time", "were not measured")
    has(report(found, "ja"), "GPUを増やした場合の予測")


def test_ranks_that_share_a_gpu_show_no_scaling():
    found = measure_over_the_mock(gpus=1)
    assert {record["ranks"] for record in scaling(found)} == {1}
    (checked, *_) = [record for record in found if record["course"].get("checking")]
    assert (checked["ranks"], checked["machine"]["gpus_shared"]) == (3, True)
    alone = next(record for record in scaling(found) if record["variant"] == "student")
    tag = alone["course"] | {"point": "shared"}
    text = report([*found, alone | {"ranks": 2, "machine": checked["machine"], "course": tag}])
    has(text, "Ranks shared a GPU in 1 of", "student is predicted to be")
    lacks(text, "times the predicted time")


def job(*options):
    needs_both()
    course("job", "many-gpus", "--dir", "out", "--quick", *options)
    return read("out/job.sh")


def test_a_job_asks_for_the_gpus():
    has(job("--site", "tsubame4"), "#$ -l node_f=1\n", "module load cuda ")
    has(job("--site", "tsubame4", "--nodes", "2", "--type", "node_h"), "#$ -l node_h=2\n")
    has(job("--site", "slurm", "--nodes", "2"), "--nodes=2\n", "--gres=gpu:4\n")
    has(job("--site", "pbs", "--gpus", "2"), ":ngpus=2\n")
    refuses("has no GPU", "job", "many-gpus", "--site", "tsubame4", "--type", "cpu_40")
    refuses("try --type", "job", "many-gpus", "--site", "tsubame4", "--gpus", "2")
    refuses("G1 does not use several GPUs", "job", "G1", "--site", "slurm", "--gpus", "2")


def test_the_sheet_names_the_file_and_the_launcher():
    sheet = course("tasks", "many-gpus").stdout
    has(sheet, STUDENT, "mpirun -n 3 ./parlab-mpi-cuda check diffusion")
    lacks(sheet, "explain")


def test_grading_on_a_gpu():
    needs("mpi-cuda")
    hand_in("right", {STUDENT: solution(), "cuda/diffusion/student.cu": "another assignment's"})
    hand_in(
        "stale", {STUDENT: edited(solution(), "copy_to_gpu(grid, halo, task_stream(task));", "")}
    )
    grade("many-gpus")
    passed("right")
    failed("stale", "correctness")

"""Lists and NumPy's rarer arrays, threads, fork and memory."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import plain
import pytest
from plain import random, same_bits

import parlab

forks = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


def test_lists():
    assert parlab.sort([3, 0.1, -2]).tolist() == [-2, 0.1, 3]
    assert parlab.sort([]).tolist() == []
    assert parlab.matmul([[1, 2]], ((3,), (4,))).tolist() == [[11]]
    assert parlab.diffusion([[0, 0, 0], [0, 2.5, 0], [0, 0, 0]], 1e0)[1, 1] == 0.5
    with pytest.raises(TypeError, match=r"pass numpy.array\(field, 'float32'\)"):
        parlab.diffusion([[0.1]], 1)
    with pytest.raises(TypeError, match="float64 would round"):
        parlab.sort([0.5, 2**60 + 1])
    with pytest.raises(TypeError, match="real numbers"):
        parlab.sort(["1"])


def test_rarer_arrays(tmp_path):
    host = random(9, 11)
    unaligned = np.zeros(host.nbytes + 1, "uint8")[1:].view("float32").reshape(host.shape)
    mapped = np.memmap(tmp_path / "field", "float32", "w+", shape=host.shape)
    for array in unaligned, mapped, host.astype(">f4"), np.empty_like(host)[::-1, ::-1]:
        array[...] = host
        assert same_bits(parlab.diffusion(array, 3), plain.diffusion(host, 3))
        assert parlab.diffusion(array, 3, out=array) is array
        assert (array == plain.diffusion(host, 3)).all()
    cube = random(5, 6, 7)
    assert same_bits(parlab.jacobi(np.asfortranarray(cube), 3), plain.jacobi(cube, 3))
    rows = np.broadcast_to(np.arange(4.0), (3, 4))
    assert same_bits(parlab.matmul(rows, rows.T[::-1]), rows @ rows.T[::-1])


@pytest.mark.parametrize("side, steps", [(30, 49), (30, 100), (260, 24)])
def test_jacobi_with_an_odd_number_of_passes(side, steps):
    """The library adds a pass, or saves one on a large grid, to end in the caller's array."""
    cube = random(side, side, side)
    assert same_bits(parlab.jacobi(cube, steps), plain.jacobi(cube, steps))


def test_read_only_arrays(tmp_path):
    """A write to these would crash."""

    def mapped(name, array):
        np.save(tmp_path / name, array)
        return np.load(tmp_path / f"{name}.npy", mmap_mode="r").view(np.ndarray)

    field, a = mapped("field", random(9, 11)), mapped("a", np.arange(12.0)[::-1].reshape(3, 4))
    assert same_bits(parlab.diffusion(field, 3), plain.diffusion(field, 3))
    assert same_bits(parlab.sort(a[0]), np.sort(a[0]))
    assert same_bits(parlab.matmul(a, a.T), a @ a.T)
    with pytest.raises(ValueError, match="read-only"):
        parlab.diffusion(field, 1, out=field)


def test_arrays_that_are_refused():
    class OnGpu:
        __cuda_array_interface__ = {}

    keys = np.arange(3.0)
    with pytest.raises(TypeError, match="mask of keys would be lost"):
        parlab.sort(np.ma.masked_less(keys, 1))
    with pytest.raises(TypeError, match=r"cupy.asarray\(keys\)"):
        parlab.sort(OnGpu())
    with pytest.raises(TypeError, match="out must be a NumPy array, not list"):
        parlab.sort(keys, out=[0.0] * 3)
    with pytest.raises(TypeError, match="keys must be a dense array or a list, not set"):
        parlab.sort({2, 1})


def test_rarer_tensors():
    torch = pytest.importorskip("torch")
    keys = torch.tensor([3.0, 1.0, 2.0], dtype=torch.float64)
    assert parlab.sort(keys.to(torch.bfloat16)).tolist() == [1, 2, 3]
    negatives = (keys * 1j).conj().imag[:1]
    assert parlab.matmul(negatives[None], keys[None]).tolist() == [[-9, -3, -6]]
    for message, tensor in ("to_dense", keys.to_sparse()), ("on meta", keys.to("meta")):
        with pytest.raises(TypeError, match=message):
            parlab.sort(tensor)
    with torch.inference_mode():
        inferred = keys.clone()
        assert parlab.sort(inferred, out=inferred).tolist() == [1, 2, 3]
    weights = torch.ones(3, requires_grad=True)
    with pytest.raises(TypeError, match="detach"):
        parlab.sort(weights)
    loss = (weights * keys).sum()
    parlab.sort(keys, out=keys)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_python_runs_during_a_call():
    """The centre is neither its first nor its last value only while C is at work."""
    first = random(512, 512)
    field, ends = first.copy(), {first[256, 256], parlab.diffusion(first, 500)[256, 256]}
    seen = threading.Event()

    def keep_calling():
        for _ in range(1000):
            if not seen.is_set():
                field[...] = first
                parlab.diffusion(field, 500, out=field, threads=1)

    worker = threading.Thread(target=keep_calling)
    worker.start()
    while worker.is_alive() and field[256, 256] in ends:
        pass
    in_time = worker.is_alive()
    seen.set()
    worker.join()
    assert in_time


def all_are_right(seed):
    field, keys = random(200, 300 + seed), random(300_000 + seed, dtype=float)
    cube, a = random(30, 40, 50 + seed), random(200, 200 + seed, dtype=float)
    return (
        same_bits(parlab.diffusion(field, 5, threads=2), plain.diffusion(field, 5))
        and same_bits(parlab.jacobi(cube, 5, threads=2), plain.jacobi(cube, 5))
        and same_bits(parlab.sort(keys, threads=2), np.sort(keys))
        and np.allclose(parlab.matmul(a, a.T, threads=2), np.einsum("ik,jk", a, a))
    )


def test_threads_call_at_once():
    with ThreadPoolExecutor(4) as pool:
        results = [pool.submit(all_are_right, seed) for seed in range(6)]
        pool.submit(parlab.release_memory).result()
    assert all(result.result() for result in results)


def in_generations(count):
    """Calls from the main thread and another, here and in that many generations of children."""
    signal.alarm(120)
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(all_are_right, 3)
        assert all_are_right(count) and other.result()
    if count:
        child = multiprocessing.get_context("fork").Process(target=in_generations, args=[count - 1])
        child.start()
        child.join()
        assert child.exitcode == 0
    signal.alarm(0)


@forks
def test_fork_after_threads():
    in_generations(2)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert all(pool.map_async(all_are_right, [1, 2]).get(timeout=120))


@forks
def test_fork_during_a_call():
    field, stop = np.ones((512, 512), "float32"), threading.Event()

    def keep_calling():
        while not stop.is_set():
            parlab.diffusion(field, 50, out=field, threads=2)

    worker = threading.Thread(target=keep_calling)
    worker.start()
    try:
        in_generations(1)
    finally:
        stop.set()
        worker.join()


def test_import_in_the_child_of_an_openmp_program():
    script = """if True:
        import ctypes, os, signal, numpy
        nothing = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: None)
        ctypes.CDLL("libgomp.so.1").GOMP_parallel(nothing, None, 2, 0)
        if os.fork():
            raise SystemExit(os.wait()[1] != 0)
        signal.alarm(120)
        import parlab
        os._exit(int(parlab.sort(numpy.arange(10**6)[::-1], threads=2)[0]))"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_release_memory():
    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    field = np.ones((4096, 4096), "float32")
    parlab.diffusion(field, 30, out=field)
    kept = resident()
    parlab.release_memory()
    assert kept - resident() > field.nbytes / 2
    assert all_are_right(0)


def test_a_status_becomes_an_exception(monkeypatch):
    parlab.release_memory()
    monkeypatch.setenv("PARLAB_ISA", "abacus")
    with pytest.raises(RuntimeError, match="not available; is PARLAB_ISA=abacus right"):
        parlab.sort([2, 1])

"""NumPy judges how lanewise fills, reads, writes and prints arrays.

usage: numpy_judge.py CHECK, in a folder that holds idle.s and add.s
"""

import subprocess
import sys
from pathlib import Path

import numpy as np

TYPES = {
    kind + str(8 * size): np.dtype(kind + str(size))
    for kind in "uif"
    for size in (1, 2, 4, 8)
    if (kind, size) != ("f", 1)
}


def run(*words):
    return subprocess.check_output(["lanewise", "run", *words], text=True)


def saved(specs):
    """Each SPEC's buffer, as NumPy loads it from what lanewise saves."""
    run(
        "idle.s",
        *(f"--arg={spec}" for spec in specs),
        *(f"--save=arg{i}=saved{i}.npy" for i in range(len(specs))),
    )
    return [np.load(f"saved{i}.npy") for i in range(len(specs))]


def assert_same(actual, expected):
    assert actual.dtype == expected.dtype, (actual.dtype, expected.dtype)
    assert actual.shape == expected.shape, (actual.shape, expected.shape)
    np.testing.assert_array_equal(actual, expected)


def contents():
    for name, dtype in TYPES.items():
        iota, pattern, noise, other, again = saved(
            [f"{name}x3x20000:iota", f"{name}[30000,3]:1,2,3"]
            + [f"{name}[50000]:random{seed}" for seed in ("", "", ":2")]
        )
        assert_same(iota, np.arange(60000).reshape(3, -1).astype(dtype))
        assert_same(pattern, np.tile([1, 2, 3], (30000, 1)).astype(dtype))
        assert_same(saved([f"{name}[50000]:random:2"])[0], again)
        assert np.mean(noise == other) < 0.01
        span = (0, 1) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        counts, _ = np.histogram(noise.astype(float), 4, np.array(span, float))
        assert counts.sum() == 50000 and counts.min() > 12000, counts


def files():
    generator = np.random.default_rng(1)
    for dtype in TYPES.values():
        arrays = []
        for shape in [(), (0,), (5,), (3, 70, 90)]:
            for byte_order, order, version in zip("<>><", "CCFF", (1, 2, 3, 1), strict=True):
                array = np.asarray(generator.uniform(0, 127, shape)).astype(dtype)
                stored = np.asarray(array, dtype.newbyteorder(byte_order), order)
                with open(f"in{len(arrays)}.npy", "wb") as file:
                    np.lib.format.write_array(file, stored, (version, 0))
                arrays.append(array)
        results = saved([f"@in{i}.npy" for i in range(len(arrays))])
        for result, array in zip(results, arrays, strict=True):
            assert_same(result, array)
    np.save("truths.npy", [True, False])
    assert_same(saved(["@truths.npy"])[0], np.array([1, 0], np.uint8))
    assert Path("saved0.npy").stat().st_size == Path("truths.npy").stat().st_size


def printing():
    for shape in [(1,), (1000,), (1001,), (7, 30), (40, 50), (2, 3, 4), (9, 2, 99)]:
        array = np.arange(np.prod(shape)).reshape(shape)
        array.flat[0] = 5
        spec = f"u32[{','.join(map(str, shape))}]"
        printed = run("add.s", f"--arg={spec}:iota", "--arg=%out", "--arg=5")
        assert printed == f"out = {spec}\n{array}\n", (printed, array)


{"contents": contents, "files": files, "printing": printing}[sys.argv[1]]()

import importlib
import os
import sys
import unittest
from pathlib import Path

import numpy as np
import reference
from numpy.testing import assert_allclose, assert_array_equal
from reference import integers, normal

# tinygrad reads these when it is imported, and finds a device by its module's name.
os.environ["DEV"] = "LANEWISE"
os.environ.setdefault("LLVM_PATH", str(next(Path("/usr/lib").glob("*/libLLVM-22.so"))))
device = sys.modules["tinygrad.runtime.ops_lanewise"] = importlib.import_module("ops_lanewise")
tinygrad = importlib.import_module("tinygrad")
Tensor, dtypes = tinygrad.Tensor, tinygrad.dtypes


class Tinygrad(unittest.TestCase):
    def setUp(self):
        device.listings.clear()

    def tearDown(self):
        self.assertTrue(device.listings, "no kernel ran")

    def assert_ran(self, mnemonic):
        self.assertIn(mnemonic, "".join(device.listings))

    def test_matmul(self):
        a, b = normal(1, 70, 45), normal(2, 45, 33)
        assert_allclose((Tensor(a) @ Tensor(b)).numpy(), reference.matmul(a, b), atol=1e-4)

    def test_wmma_matmul(self):
        a, b = normal(1, 128, 64, dtype=np.float16), normal(2, 64, 96, dtype=np.float16)
        product = Tensor(a).matmul(Tensor(b), dtype=dtypes.float).numpy()
        assert_allclose(product, reference.matmul(a, b), atol=1e-4)
        self.assert_ran("v_wmma_f32_16x16x16_f16")

    def test_wmma_bfloat16_matmul(self):
        a, b = (integers(seed, -9, 9, 64, 64, dtype=np.float32) for seed in (1, 2))
        x, y = (Tensor(m).cast(dtypes.bfloat16).contiguous() for m in (a, b))
        assert_allclose(x.matmul(y, dtype=dtypes.float).numpy(), a @ b, atol=1e-3)
        self.assert_ran("v_wmma_f32_16x16x16_bf16")

    def test_softmax(self):
        x = 4 * normal(1, 37, 512)
        assert_allclose(Tensor(x).softmax().numpy(), reference.softmax(x), rtol=1e-5)

    def test_attention(self):
        for dtype, tolerance in (np.float32, 1e-5), (np.float16, 5e-3):
            q, k, v = (normal(seed, 2, 3, 64, 32, dtype=dtype) for seed in (1, 2, 3))
            out = Tensor(q).scaled_dot_product_attention(Tensor(k), Tensor(v), is_causal=True)
            assert_allclose(out.numpy(), reference.causal_attention(q, k, v), atol=tolerance)

    def test_convolution(self):
        x, w = normal(1, 2, 3, 18, 18), normal(2, 8, 3, 3, 3)
        padded = np.pad(x, [(0, 0), (0, 0), (1, 1), (1, 1)])
        windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), (2, 3))
        wanted = np.einsum("nchwij,ocij->nohw", windows, w).clip(0)
        assert_allclose(Tensor(x).conv2d(Tensor(w), padding=1).relu().numpy(), wanted, atol=1e-4)

    def test_layer_norm(self):
        x = normal(1, 16, 256)
        assert_allclose(Tensor(x).layernorm().numpy(), reference.layer_norm(x), atol=1e-5)

    def test_functions(self):
        for dtype, tolerance in (np.float16, 5e-3), (np.float32, 1e-5), (np.float64, 1e-9):
            x = np.abs(normal(1, 300, dtype=dtype)) + dtype(0.25)
            for name in "exp", "log", "sqrt", "sin", "tanh", "reciprocal":
                with self.subTest(name=name, dtype=dtype):
                    wanted = getattr(np, name)(x.astype(np.float64))
                    found = getattr(Tensor(x), name)().numpy()
                    assert_allclose(found, wanted, rtol=tolerance, atol=tolerance)

    def test_integers(self):
        for dtype in np.int8, np.uint8, np.int16, np.uint16, np.int32, np.int64, np.uint64:
            with self.subTest(dtype=dtype):
                a = integers(1, 0, np.iinfo(dtype).max // 2, 256, dtype=dtype)
                b = integers(2, 1, 100, 256, dtype=dtype)
                x, y = Tensor(a), Tensor(b)
                found = (x // y + x % y) ^ (x * y).maximum(y)
                assert_array_equal(found.numpy(), (a // b + a % b) ^ np.maximum(a * b, b))

    def test_scan_sort_and_gather(self):
        x = integers(1, -1000, 1000, 4, 64)
        rows = integers(2, 0, 4, 9)
        assert_array_equal(Tensor(x).cumsum(1).numpy(), x.cumsum(1))
        assert_array_equal(Tensor(x).argmax(1).numpy(), x.argmax(1))
        assert_array_equal(Tensor(x).sort()[0].numpy(), np.sort(x))
        assert_array_equal(Tensor(x)[Tensor(rows)].numpy(), x[rows])

import unittest

import numpy as np
import reference
import triton
import triton.language as tl
from launch import launch
from numpy.testing import assert_allclose, assert_array_equal
from reference import integers, normal
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

TYPES = {"float16": "fp16", "float32": "fp32", "int8": "i8", "int32": "i32"}


def run(kernel, groups, arguments, buffer_loads, **constants):
    """With `buffer_loads`, Triton is told that arrays are small, as it is for most tensors."""
    signature = dict.fromkeys(kernel.arg_names, "constexpr")
    hints = {}
    for index, (name, value) in enumerate(zip(kernel.arg_names, arguments, strict=False)):
        is_array = isinstance(value, np.ndarray)
        signature[name] = "*" * is_array + TYPES[value.dtype.name]
        if is_array:
            hints[(index,)] = [["tt.divisibility", 16]] + [["tt.pointer_range", 32]] * buffer_loads
    source = ASTSource(kernel, signature, constants, hints)
    compiled = triton.compile(source, target=GPUTarget("hip", "gfx1100", 32))
    threads = [32 * compiled.metadata.num_warps]
    scratch_pointers = [None, None]
    code, shared = compiled.asm["hsaco"], compiled.metadata.shared
    return launch(code, groups, threads, [*arguments, *scratch_pointers], shared)


@triton.jit
def axpy(y, x, a, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + i, a * tl.load(x + i, i < n) + tl.load(y + i, i < n), i < n)


@triton.jit
def softmax(out, x, n, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    at = tl.program_id(0) * n + column
    row = tl.load(x + at, column < n, -float("inf"))
    powers = tl.exp(row - tl.max(row))
    tl.store(out + at, powers / tl.sum(powers), column < n)


@triton.jit
def layer_norm(out, x, N: tl.constexpr):
    at = tl.program_id(0) * N + tl.arange(0, N)
    row = tl.load(x + at).to(tl.float32)
    centred = row - tl.sum(row) / N
    tl.store(out + at, centred * tl.rsqrt(tl.sum(centred * centred) / N + 1e-5))


@triton.jit
def matmul(c, a, b, m, N: tl.constexpr, K: tl.constexpr, TILE: tl.constexpr):
    rows = (tl.program_id(0) * TILE + tl.arange(0, TILE))[:, None]
    columns = (tl.program_id(1) * TILE + tl.arange(0, TILE))[None, :]
    total = tl.zeros((TILE, TILE), c.dtype.element_ty)
    for start in range(0, K, 32):
        k = start + tl.arange(0, 32)
        left = tl.load(a + rows * K + k[None, :], rows < m, 0)
        total = tl.dot(left, tl.load(b + k[:, None] * N + columns), total, out_dtype=total.dtype)
    tl.store(c + rows * N + columns, total, rows < m)


@triton.jit
def attention(out, q, k, v, scale, N: tl.constexpr, D: tl.constexpr, TILE: tl.constexpr):
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)
    head = tl.program_id(1) * N * D + tl.arange(0, D)[None, :]
    queries = tl.load(q + head + rows[:, None] * D)
    highest = tl.full((TILE,), -float("inf"), tl.float32)
    weight = tl.zeros((TILE,), tl.float32)
    total = tl.zeros((TILE, D), tl.float32)
    for start in range(0, (tl.program_id(0) + 1) * TILE, TILE):
        seen = start + tl.arange(0, TILE)
        scores = tl.dot(queries, tl.load(k + head + seen[:, None] * D).T) * scale
        scores = tl.where(rows[:, None] >= seen[None, :], scores, -float("inf"))
        higher = tl.maximum(highest, tl.max(scores, 1))
        powers = tl.exp(scores - higher[:, None])
        fade = tl.exp(highest - higher)
        values = tl.load(v + head + seen[:, None] * D)
        total = total * fade[:, None] + tl.dot(powers.to(tl.float16), values)
        weight = weight * fade + tl.sum(powers, 1)
        highest = higher
    tl.store(out + head + rows[:, None] * D, total / weight[:, None])


@triton.jit
def rank(sums, ordered, counts, x, N: tl.constexpr):
    at = tl.program_id(0) * N + tl.arange(0, N)
    row = tl.load(x + at)
    tl.store(sums + at, tl.cumsum(row))
    tl.store(ordered + at, tl.sort(row))
    tl.atomic_add(counts + row, 1)


class WithPointers(unittest.TestCase):
    buffer_loads = False

    def launch(self, kernel, groups, *arguments, **constants):
        listing = run(kernel, groups, arguments, self.buffer_loads, **constants)
        self.assertIn("buffer_load" if self.buffer_loads else "global_load", listing)
        return listing

    def test_masked_tail(self):
        x, y = normal(1, 1000), normal(2, 1000)
        wanted = 2 * x + y
        self.launch(axpy, [4], y, x, np.float32(2), np.int32(1000), BLOCK=256)
        assert_array_equal(y, wanted)

    def test_softmax(self):
        x = 4 * normal(1, 9, 781)
        out = np.zeros_like(x)
        self.launch(softmax, [9], out, x, np.int32(781), BLOCK=1024)
        assert_allclose(out, reference.softmax(x), rtol=1e-5)

    def test_layer_norm(self):
        x = normal(1, 5, 2048, dtype=np.float16)
        out = np.zeros_like(x)
        self.launch(layer_norm, [5], out, x, N=2048)
        assert_allclose(out, reference.layer_norm(x), rtol=1e-3, atol=1e-5)

    def check_matmul(self, a, b, dtype, mnemonic):
        c = np.zeros((100, 128), dtype)
        listing = self.launch(matmul, [2, 2], c, a, b, np.int32(100), N=128, K=96, TILE=64)
        assert_allclose(c, reference.matmul(a, b), rtol=0, atol=1e-4)
        self.assertIn(mnemonic, listing)

    def test_matmul(self):
        self.check_matmul(normal(1, 100, 96), normal(2, 96, 128), np.float32, "fmac_f32")

    def test_wmma_matmul(self):
        a, b = normal(1, 100, 96, dtype=np.float16), normal(2, 96, 128, dtype=np.float16)
        self.check_matmul(a, b, np.float32, "v_wmma_f32_16x16x16_f16")

    def test_wmma_integer_matmul(self):
        a = integers(1, -128, 128, 100, 96, dtype=np.int8)
        b = integers(2, -128, 128, 96, 128, dtype=np.int8)
        self.check_matmul(a, b, np.int32, "v_wmma_i32_16x16x16_iu8")

    def test_attention(self):
        q, k, v = (normal(seed, 3, 128, 64, dtype=np.float16) for seed in (1, 2, 3))
        out = np.zeros_like(q)
        scale = np.float32(1 / 8)
        listing = self.launch(attention, [4, 3], out, q, k, v, scale, N=128, D=64, TILE=32)
        assert_allclose(out, reference.causal_attention(q, k, v), atol=3e-3)
        self.assertIn("v_wmma_f32_16x16x16_f16", listing)

    def test_scan_sort_and_atomics(self):
        x = integers(1, 0, 50, 3, 256)
        sums, ordered, counts = np.zeros_like(x), np.zeros_like(x), np.zeros(50, np.int32)
        self.launch(rank, [3], sums, ordered, counts, x, N=256)
        assert_array_equal(sums, x.cumsum(1))
        assert_array_equal(ordered, np.sort(x))
        assert_array_equal(counts, np.bincount(x.ravel(), minlength=50))


class WithBufferDescriptors(WithPointers):
    buffer_loads = True

"""Inputs, and NumPy's answers in double precision."""

import numpy as np


def normal(seed, *shape, dtype=np.float32):
    return np.random.default_rng(seed).standard_normal(shape).astype(dtype)


def integers(seed, low, high, *shape, dtype=np.int32):
    return np.random.default_rng(seed).integers(low, high, shape).astype(dtype)


def matmul(a, b):
    return a.astype(np.float64) @ b.astype(np.float64)


def softmax(x):
    powers = np.exp(x.astype(np.float64) - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def causal_attention(q, k, v):
    scores = matmul(q, k.swapaxes(-1, -2)) / np.sqrt(q.shape[-1])
    return matmul(softmax(np.where(np.tri(q.shape[-2], dtype=bool), scores, -np.inf)), v)


def layer_norm(x):
    x = x.astype(np.float64)
    return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)

"""A tinygrad device: its own LLVM back end compiles for gfx1100, and lanewise runs the result."""

import numpy as np
from launch import launch
from tinygrad.device import Allocator, Compiled, Program
from tinygrad.renderer.llvmir import AMDLLVMRenderer

listings = []


class HostAllocator(Allocator):
    def _alloc(self, size, options):
        return np.zeros(size, np.uint8)

    def _copyin(self, dest, src):
        dest[:] = np.frombuffer(src, np.uint8)

    def _copyout(self, dest, src):
        dest[:] = src.data

    def _offset(self, buf, size, offset):
        return buf[offset : offset + size]


class EmulatedProgram(Program):
    def __init__(self, dev, obj):
        self.code = obj.lib

    def __call__(self, *bufs, global_size=(1, 1, 1), local_size=(1, 1, 1), vals=(), **_):
        listings.append(launch(self.code, global_size, local_size, [*bufs, *map(np.int32, vals)]))


class LanewiseDevice(Compiled):
    def __init__(self, device):
        allocator = HostAllocator(self)
        super().__init__(device, allocator, [AMDLLVMRenderer], EmulatedProgram, arch="gfx1100")

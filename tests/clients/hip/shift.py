"""Adds 4 to some threes with Triton's own launcher, and prints the set of results.

Triton asks PyTorch for its device, its stream and its memory. Here HIP is asked instead.
"""

import ctypes
import os

import triton
import triton.language as tl
from triton.backends.amd.driver import HIPDriver, HIPLauncher, HIPUtils

COUNT = 128
hip = ctypes.CDLL(os.environ["TRITON_LIBHIP_PATH"])


class Driver(HIPDriver):
    def __init__(self):
        self.utils, self.launcher_cls = HIPUtils(), HIPLauncher
        self.get_current_device = lambda: 0
        self.get_current_stream = lambda device: 0


class Tensor:
    dtype = tl.float32

    def __init__(self, values):
        self.host = (ctypes.c_float * len(values))(*values)
        self.size = ctypes.c_size_t(ctypes.sizeof(self.host))
        self.address = ctypes.c_void_p()
        assert hip.hipMalloc(ctypes.byref(self.address), self.size) == 0
        assert hip.hipMemcpyHtoD(self.address, self.host, self.size) == 0

    def data_ptr(self):
        return self.address.value

    def read(self):
        assert hip.hipMemcpyDtoH(self.host, self.address, self.size) == 0
        return list(self.host)


@triton.jit
def shift(y, N: tl.constexpr):
    at = y + tl.arange(0, N)
    tl.store(at, tl.load(at) + 4.0)


triton.runtime.driver.set_active(Driver())
numbers = Tensor([3] * COUNT)
shift[(1,)](numbers, COUNT)
print(set(numbers.read()))

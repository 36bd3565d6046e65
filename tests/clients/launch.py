"""Runs a code object with `lanewise run`, with every check on."""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np


def lanewise(*words):
    """Returns the command's output. Any finding is a failure, but for one true warning: Triton lets
    several waves store the same value to shared memory."""
    done = subprocess.run([os.environ["LANEWISE"], *words], capture_output=True, text=True)
    findings = [line for line in done.stderr.splitlines() if ": warning: " in line]
    if done.returncode or any("also stores this value" not in line for line in findings):
        raise AssertionError(f"lanewise {words[0]} exited {done.returncode}:\n{done.stderr}")
    return done.stdout


def launch(code, groups, threads, arguments, shared=0):
    """Changes arrays in place. A NumPy scalar is a value, and None is a null pointer.

    Returns the disassembly, for tests that are about particular instructions.
    """
    with tempfile.TemporaryDirectory() as folder:
        kernel = Path(folder, "kernel.hsaco")
        kernel.write_bytes(code)
        words = ["--groups", ",".join(map(str, groups)), "--threads", ",".join(map(str, threads))]
        words += ["--shared", str(shared)]
        buffers = []
        for index, argument in enumerate(arguments):
            if isinstance(argument, np.ndarray):
                path = Path(folder, f"{index}.bin")
                before = argument.tobytes()
                path.write_bytes(before)
                buffers.append((argument, path, before))
                words += ["--arg", f"@{path}", "--save", f"arg{index}={path}"]
            else:
                spec = "null" if argument is None else f"bytes:{argument.tobytes().hex()}"
                words += ["--arg", spec]
        lanewise("run", kernel, *words)
        for array, path, before in buffers:
            # An input may share its memory with an output, and must not undo the kernel's work.
            if (after := path.read_bytes()) != before:
                array[...] = np.frombuffer(after, array.dtype).reshape(array.shape)
        return lanewise("dis", "--plain", kernel)

"""Unmodified RADV and HIP on the virtual GPU."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).parent
LANEWISE = os.environ["LANEWISE"]

ADD = """.target gfx1100
.kernel add, data: u32*, value: u32
    s_load_b64 s[4:5], args, data
    s_load_b32 s6, args, value
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_b32 v2, v1, s[4:5]
    s_waitcnt vmcnt(0)
    v_add_nc_u32 v2, s6, v2
    global_store_b32 v1, v2, s[4:5]
    s_endpgm
"""

# Copies four words of its own dispatch packet.
PACKET = """.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
.globl copy
.type copy, @function
.p2align 8
copy:
    s_load_b64 s[4:5], s[2:3], 0
    v_lshlrev_b32 v0, 2, v0
    global_load_b32 v1, v0, s[0:1] offset:OFFSET
    s_waitcnt 0
    global_store_b32 v0, v1, s[4:5]
    s_endpgm
.rodata
.p2align 6
.amdhsa_kernel copy
    .amdhsa_user_sgpr_dispatch_ptr 1
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_enable_private_segment 1
    .amdhsa_group_segment_fixed_size 128
    .amdhsa_private_segment_fixed_size 16
    .amdhsa_kernarg_size 12
    .amdhsa_next_free_vgpr 2
    .amdhsa_next_free_sgpr 6
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx1100
amdhsa.kernels:
  - {.name: copy, .symbol: copy.kd, .kernarg_segment_size: 12, .kernarg_segment_align: 8,
     .group_segment_fixed_size: 128, .private_segment_fixed_size: 16, .wavefront_size: 32,
     .sgpr_count: 6, .vgpr_count: 2, .max_flat_workgroup_size: 256,
     .args: [{.offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global},
             {.offset: 8, .size: 4, .value_kind: by_value}]}
.end_amdgpu_metadata
"""


class Case(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    @classmethod
    def command(cls, *words, status=0, typed=""):
        done = subprocess.run(
            words, cwd=cls.folder, input=typed, capture_output=True, text=True, timeout=300
        )
        if done.returncode != status:
            raise AssertionError(f"{words} exits {done.returncode}:\n{done.stderr}")
        return done

    def vgpu(self, *words, status=0):
        return self.command(LANEWISE, "vgpu", *words, status=status)


class Radv(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.command("cc", HERE / "vulkan/compute.c", "-lvulkan", "-o", "compute")

    def test_vulkaninfo(self):
        done = self.vgpu("--", "vulkaninfo")
        self.assertIn("RADV GFX1100", done.stdout)
        self.assertNotIn("vgpu:", done.stderr)

    def test_shaders_agree_with_lavapipe(self):
        # ACO writes some lanes of a register while a load fills the others.
        checked = ["--check", "--allow", "missing-wait"]
        for shader in sorted(HERE.glob("vulkan/*.comp")):
            self.command("glslangValidator", "-V", "--target-env", "vulkan1.1", shader)
            wanted = self.command("./compute", "llvmpipe", "comp.spv", "8").stdout
            self.assertGreater(len(set(wanted.split())), 50)
            for options in ([], checked):
                for waves in ("", "cswave32"):
                    with self.subTest(shader=shader.name, options=options, waves=waves):
                        program = ["env", f"RADV_PERFTEST={waves}", "./compute", "RADV"]
                        done = self.vgpu(*options, "--", *program, "comp.spv", "8")
                        self.assertTrue(done.stdout == wanted)
                        self.assertEqual(done.stderr, "")

    def test_checker_finds_a_missing_barrier(self):
        source = (HERE / "vulkan/shared.comp").read_text().replace("barrier();", "", 1)
        (self.folder / "racy.comp").write_text(source)
        self.command("glslangValidator", "-V", "racy.comp")
        done = self.vgpu("--check", "--", "./compute", "RADV", "comp.spv", "8", status=1)
        self.assertIn("[race]", done.stderr)


def pipeline_output(key):
    total = sum((i ^ key) + 5 for i in range(4096))
    return f"copied 1048576\ncorner 5 6 1005 1006\nsum {total}\ngroups 32\npicked 288\ntimed 1\n"


class Hip(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        libraries = Path(os.environ["HIP_PREFIX"]) / "lib"
        hip = "-x hip --offload-arch=gfx1100 -nogpuinc -nogpulib -mcode-object-version=5 -O2"
        link = [f"-L{libraries}", "-lamdhip64", f"-Wl,-rpath,{libraries},--allow-shlib-undefined"]
        for name in ("pipeline", "module"):
            source = HERE / f"hip/{name}.hip"
            cls.command("clang++-22", *hip.split(), "--no-offload-new-driver", "-c", source)
            cls.command("g++", f"{name}.o", *link, "-o", name)

    def assemble(self, source):
        (self.folder / "add.s").write_text(source)
        self.command(LANEWISE, "as", "add.s", "-o", "add.hsaco")

    def test_copies_and_launches(self):
        for words in (["--"], ["--check", "--"], ["--", "env", "HSA_ENABLE_SDMA=0"]):
            with self.subTest(words=words):
                done = self.vgpu(*words, "./pipeline")
                self.assertEqual(done.stdout, pipeline_output(0x1234))
                self.assertEqual(done.stderr, "")

    def test_code_object_from_our_assembler(self):
        self.assemble(ADD)
        self.assertEqual(self.vgpu("--", "./module", "add.hsaco", "add", "3").stdout, "5 6 7 3\n")

    def test_findings_name_the_source_line(self):
        self.assemble(ADD.replace("s_waitcnt vmcnt(0)", "s_nop 0"))
        done = self.vgpu("--check", "--", "./module", "add.hsaco", "add", "3", status=1)
        self.assertRegex(done.stderr, r"add\.s:9:.*\[missing-wait\]")

    def test_overrun_stops_the_program(self):
        self.assemble(ADD.replace("v1, 2, v0", "v1, 3, v0"))
        done = self.vgpu("--", "./module", "add.hsaco", "add", "513", status=1)
        self.assertRegex(done.stderr, r"add\.s:7:.*past its end \[out-of-bounds\]")

    def test_captured_launches_run_again(self):
        self.vgpu("--capture", "saved", "--", "./pipeline")
        sources = sorted(self.folder.glob("saved/*/kernel.s"))
        names = [source.parent.name for source in sources]
        self.assertEqual(names, ["0001-scale", "0002-sum", "0003-pick", "0004-call"])
        for source in sources:
            self.assertIn("; expect:", source.read_text())
            self.command(LANEWISE, "run", source)
        sources[0].write_text(sources[0].read_text().replace("0x1234", "0x4321"))
        self.assertIn("[expect]", self.command(LANEWISE, "run", sources[0], status=1).stderr)

    def test_edited_kernel_goes_back_into_hip(self):
        self.vgpu("--capture", "edited", "--", "./pipeline")
        source = (self.folder / "edited/0003-pick/kernel.s").read_text()
        self.assemble(source)
        self.assertEqual(self.vgpu("--", "./module", "add.hsaco", "pick", "4").stdout, "0 1 4 9\n")
        self.assemble(
            re.sub(r"(global_store_b32 \w+, (v\d+))", r"v_add_nc_u32 \2, 1, \2\n\1", source)
        )
        self.assertEqual(self.vgpu("--", "./module", "add.hsaco", "pick", "4").stdout, "1 2 5 10\n")

    def test_edited_kernel_goes_back_into_the_program(self):
        program, key = "./pipeline", 0x1234
        for new_key in (0x4321, 0x777):
            source = self.command(LANEWISE, "dis", program).stdout.replace(hex(key), hex(new_key))
            (self.folder / "all.s").write_text(source + "\n.text\n.fill 5000, 4, 0xbf800000\n")
            self.command(LANEWISE, "as", "all.s", "--into", program, "-o", f"with{new_key}")
            program, key = f"./with{new_key}", new_key
            self.assertEqual(self.vgpu("--", program).stdout, pipeline_output(key))

    def test_our_packet_agrees_with_hips(self):
        run = [LANEWISE, "run", "add.s", "--device", "kfd", "--threads", "4", "--json"]
        run += ["--arg", "u32x4:7", "--arg", "u32:5"]
        hips, ours = [], []
        for offset in (0, 16):
            self.assemble(PACKET.replace("OFFSET", str(offset)))
            printed = self.vgpu("--", "./module", "add.hsaco", "copy", "4").stdout
            hips += map(int, printed.split())
            ours += json.loads(self.vgpu("--", *run).stdout)["buffers"][0]["values"]
        self.assertEqual(hips[0] & 0xFF, ours[0] & 0xFF)
        self.assertEqual((hips[0] >> 16, ours[0] >> 16), (3, 1))
        self.assertEqual(hips[1:], ours[1:])
        self.assertEqual(ours[-2:], [16, 128])

    def test_debugger_stops_in_a_kernel(self):
        self.assemble(ADD)
        program = ["./module", "add.hsaco", "add", "3"]
        typed = "stepi 7\nprint v2\nquit\n"
        done = self.command(LANEWISE, "vgpu", "--debug", "add", "--", *program, typed=typed)
        self.assertRegex(done.stdout, r"(?s)v2 =.*5\* 6\* 7\*.*\n5 6 7 3\n$")


class TritonOverride(Case):
    """The steps of docs/triton.md."""

    def shift(self, *settings, options=()):
        libraries = Path(os.environ["HIP_PREFIX"]) / "lib"
        # HIP needs its own libstdc++, and Triton would load the system's first.
        hip = [f"LD_LIBRARY_PATH={libraries}", f"TRITON_LIBHIP_PATH={libraries}/libamdhip64.so"]
        program = ["TRITON_CACHE_DIR=cache", sys.executable, HERE / "hip/shift.py"]
        return self.vgpu(*options, "--", "env", *hip, *settings, *program).stdout.split()[-1]

    def test_edited_kernel_goes_back_into_triton(self):
        always = "TRITON_ALWAYS_COMPILE=1"
        dump = ["TRITON_KERNEL_DUMP=1", "TRITON_DUMP_DIR=dump"]
        override = ["TRITON_KERNEL_OVERRIDE=1", "TRITON_OVERRIDE_DIR=edited"]
        self.assertEqual(self.shift(always, *dump, options=["--capture", "saved"]), "{7.0}")
        self.command(LANEWISE, "run", "saved/0001-shift/kernel.s")

        (dumped,) = self.folder.glob("dump/*/shift.hsaco")
        source = self.command(LANEWISE, "dis", dumped).stdout
        (self.folder / "shift.s").write_text(source.replace("v_add_f32", "v_mul_f32"))
        edited = self.folder / "edited" / dumped.parent.name
        edited.mkdir(parents=True)
        self.command(LANEWISE, "as", "shift.s", "-o", edited / "shift.hsaco")

        self.assertEqual(self.shift(*override), "{7.0}", "the cache comes before the override")
        self.assertEqual(self.shift(always, *override, options=["--check"]), "{12.0}")
        self.assertEqual(self.shift(), "{12.0}", "the edit stays in the cache")
        self.assertEqual(self.shift(always), "{7.0}")

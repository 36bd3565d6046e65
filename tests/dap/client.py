"""Drives `lanewise debug --dap` with debugpy's client for the protocol."""

import base64
import json
import os
import queue
import re
import struct
import subprocess
import unittest
from pathlib import Path

from debugpy.common.messaging import JsonIOStream, JsonMessageChannel, MessageHandlingError

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 60

SCALE = """\
; run: --groups 2 --threads 64 --arg y=f32[128]:iota --arg a=f32:3
.target gfx1100
.kernel scale, y: f32*, a: f32
.reg place, v1
.reg value, v2
    s_load_b64 s[4:5], args, y
    s_load_b32 s6, args, a
    v_lshl_or_b32 place, group_x, 6, v0
    v_lshlrev_b32 place, 2, place
    s_waitcnt lgkmcnt(0)
    global_load_b32 value, place, s[4:5]
    s_waitcnt vmcnt(0)
multiply:
    v_mul_f32 value, s6, value
    v_cmpx_gt_u32 60, v0
    global_store_b32 place, value, s[4:5]
    s_endpgm
"""
WAIT, MULTIPLY, STORE = 12, 14, 16

SPIN = """\
; run: --groups 1 --threads 32 --max-steps 1000000000000
.target gfx1100
.kernel spin
    s_mov_b32 s4, 0
again:
    s_add_u32 s4, s4, 1
    s_branch again
"""


def start(*words, command=("lanewise", "debug", "--dap")):
    return subprocess.Popen([*command, *words], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


class Session(unittest.TestCase):
    def connect(self, process=None, **settings):
        self.process = process or start()
        self.events = queue.Queue()
        self.output = ""
        self.channel = JsonMessageChannel(JsonIOStream.from_process(self.process), self)
        self.channel.start()
        self.addCleanup(self.hang_up)
        return self.ask("initialize", adapterID="lanewise", **settings)

    def hang_up(self):
        try:
            self.ask("disconnect")
            self.assertEqual(self.process.wait(PATIENCE), 0)
        finally:
            self.process.kill()
            self.channel.close()

    def event(self, event):
        self.events.put(event)

    def expect(self, name):
        while (event := self.events.get(timeout=PATIENCE)).event == "output":
            self.output += event.body["output"]
        self.assertEqual(event.event, name, event.body)
        return event.body

    def ask(self, command, **arguments):
        return self.channel.request(command, arguments)

    def refused(self, words, command, **arguments):
        with self.assertRaisesRegex(MessageHandlingError, re.escape(words)):
            self.ask(command, **arguments)

    def launch(self, source=SCALE, name="kernel.s", **arguments):
        self.path = os.path.abspath(name)
        Path(self.path).write_text(source)
        self.connect()
        self.ask("launch", program=self.path, **arguments)
        self.expect("initialized")

    def break_at(self, *points):
        answer = self.ask("setBreakpoints", source={"path": self.path}, breakpoints=points)
        return answer["breakpoints"]

    def go(self, command, reason, **arguments):
        self.ask(command, threadId=getattr(self, "thread", 1), **arguments)
        stop = self.expect("stopped")
        self.assertEqual(stop["reason"], reason)
        self.thread = stop["threadId"]
        return stop

    def stop_at(self, line):
        self.launch()
        self.break_at({"line": line})
        self.go("configurationDone", "breakpoint")

    def frame(self):
        return self.ask("stackTrace", threadId=self.thread)["stackFrames"][0]

    def value(self, expression, context="watch"):
        answer = self.ask(
            "evaluate", expression=expression, context=context, frameId=self.frame()["id"]
        )
        return answer["result"]

    def children(self, parent, **arguments):
        answer = self.ask("variables", variablesReference=parent["variablesReference"], **arguments)
        return {variable["name"]: variable for variable in answer["variables"]}

    def scope(self, name):
        scopes = self.ask("scopes", frameId=self.frame()["id"])["scopes"]
        return next(scope for scope in scopes if scope["name"] == name)


class Running(Session):
    def test_runs_to_the_end_and_saves(self):
        self.launch(args=["--save", "y=y.bin", "--arg", "a=f32:2"])
        self.ask("configurationDone")
        self.assertEqual(self.expect("exited")["exitCode"], 0)
        self.expect("terminated")
        self.assertEqual(struct.unpack_from("3f", Path("y.bin").read_bytes()), (0, 2, 4))

    def test_takes_the_launch_from_the_command_line(self):
        Path("given.s").write_text(SCALE)
        self.connect(start("given.s", "--arg", "a=f32:5", "-ex", f"break {STORE}"))
        self.ask("launch")
        self.expect("initialized")
        self.go("configurationDone", "breakpoint")
        self.assertEqual(self.frame()["source"]["path"], os.path.abspath("given.s"))
        self.assertEqual(float(self.value("value[3]")), 15)

    def test_steps_both_ways(self):
        self.launch(stopOnEntry=True)
        self.go("configurationDone", "entry")
        lines = [self.frame()["line"]]
        for command in ("next", "stepIn", "next", "stepBack", "stepBack"):
            self.go(command, "step")
            lines.append(self.frame()["line"])
        self.assertEqual(lines, [6, 7, 8, 9, 8, 7])
        self.go("reverseContinue", "entry")
        self.go("next", "step", granularity="instruction")
        self.go("restart", "entry")
        self.assertEqual(self.frame()["line"], 6)

    def test_shows_waves_as_threads(self):
        self.stop_at(MULTIPLY)
        threads = self.ask("threads")["threads"]
        self.assertEqual([t["name"] for t in threads], ["group 0, wave 0", "group 0, wave 1"])
        self.thread = threads[1]["id"]
        self.assertEqual(self.value("v0[1]"), "33")
        self.refused("no running wave", "stackTrace", threadId=99)

    def test_comes_back_from_the_end(self):
        self.launch(stopAtEnd=True)
        self.go("configurationDone", "end")
        self.assertEqual(len(self.ask("threads")["threads"]), 1)
        self.assertIn(f"kernel.s:{STORE}", self.value("history y[70]", "repl"))
        self.break_at({"line": STORE})
        self.go("reverseContinue", "breakpoint")
        self.assertEqual(self.thread, 4)

    def test_answers_and_pauses_while_running(self):
        self.launch(SPIN)
        self.ask("configurationDone")
        self.assertEqual(len(self.ask("threads")["threads"]), 1)
        self.go("pause", "pause")
        self.assertIn(self.frame()["line"], (4, 6, 7))
        self.ask("continue", threadId=1)
        self.break_at({"line": 7})
        self.assertEqual(self.expect("stopped")["reason"], "breakpoint")
        self.break_at()
        self.ask("continue", threadId=1)

    def test_stops_at_a_finding_as_an_exception(self):
        self.launch(SCALE.replace("s_waitcnt vmcnt(0)", "s_nop 0"))
        self.go("configurationDone", "exception")
        self.assertEqual(self.frame()["line"], MULTIPLY)
        self.assertIn("[missing-wait]", self.output)
        info = self.ask("exceptionInfo", threadId=self.thread)
        self.assertEqual(info["exceptionId"], "missing-wait")

    def test_steps_through_opencl(self):
        source = (
            "// run: --groups 1 --threads 32 --arg y=u32[32]\n"
            "kernel void square(global uint *y) {\n"
            "    uint i = get_global_id(0);\n"
            "    y[i] = i * i;\n"
            "}\n"
        )
        self.launch(source, "square.cl")
        self.assertTrue(self.break_at({"line": 4})[0]["verified"])
        self.go("configurationDone", "breakpoint")
        self.assertEqual((self.frame()["source"]["path"], self.frame()["line"]), (self.path, 4))


class Breakpoints(Session):
    def test_by_line_with_conditions(self):
        self.launch()
        moved, beyond, mistyped = self.break_at(
            {"line": MULTIPLY - 1, "condition": "group_x == 1 && wave == 1"},
            {"line": 500},
            {"line": STORE, "condition": "nonsense +"},
        )
        self.assertEqual((moved["verified"], moved["line"]), (True, MULTIPLY))
        self.assertFalse(beyond["verified"] or mistyped["verified"])
        self.assertIn("nonsense", mistyped["message"])
        stop = self.go("configurationDone", "breakpoint")
        self.assertEqual((stop["threadId"], stop["hitBreakpointIds"]), (4, [moved["id"]]))

    def test_by_hit_count_and_replaced(self):
        self.launch()
        self.break_at({"line": WAIT})
        self.break_at({"line": STORE, "hitCondition": "3"})
        self.go("configurationDone", "breakpoint")
        self.assertEqual((self.thread, self.frame()["line"]), (3, STORE))

    def test_by_label_and_by_instruction(self):
        self.launch()
        self.ask("setFunctionBreakpoints", breakpoints=[{"name": "multiply"}])
        self.go("configurationDone", "breakpoint")
        here = self.frame()["instructionPointerReference"]
        self.ask(
            "setInstructionBreakpoints", breakpoints=[{"instructionReference": here, "offset": 4}]
        )
        self.go("continue", "breakpoint")
        self.assertEqual(self.frame()["line"], MULTIPLY + 1)

    def test_on_data(self):
        self.stop_at(MULTIPLY)
        self.break_at()
        y = self.children(self.scope("Memory"))["y"]
        self.assertIsNone(self.ask("dataBreakpointInfo", name="y")["dataId"])
        info = self.ask(
            "dataBreakpointInfo", variablesReference=y["variablesReference"], name="[100]"
        )
        self.ask("setDataBreakpoints", breakpoints=[{"dataId": info["dataId"]}])
        self.go("continue", "data breakpoint")
        self.assertEqual((self.thread, float(self.value("y[100]"))), (4, 300))


class Data(Session):
    def test_lanes_are_children(self):
        self.stop_at(STORE)
        self.go("continue", "breakpoint")
        vectors = self.children(self.scope("Vector registers"))
        self.assertEqual(list(vectors), ["v0", "place", "value"])
        lanes = self.children(vectors["place"])
        self.assertEqual([lanes[n]["value"] for n in ("[27]", "[28]")], ["236", "240 (inactive)"])
        self.assertEqual(self.value(lanes["[27]"]["evaluateName"]), "236")
        hexadecimal = self.children(vectors["place"], format={"hex": True})
        self.assertEqual(int(hexadecimal["[1]"]["value"], 16), 132)
        self.assertEqual(float(self.children(self.scope("Scalar registers"))["s6"]["value"]), 3)
        total = self.children(self.ask("evaluate", expression="place + v0"))["[1]"]
        self.assertEqual(total["value"], "165")

    def test_flags_a_pending_load(self):
        self.stop_at(WAIT)
        self.assertIn("not waited for", self.value("value"))
        self.go("next", "step")
        self.assertNotIn("not waited for", self.value("value"))

    def test_changes_reach_the_result(self):
        self.stop_at(MULTIPLY)
        value = self.children(self.scope("Vector registers"))["value"]
        answer = self.ask(
            "setVariable", variablesReference=value["variablesReference"], name="[2]", value="10.0"
        )
        self.assertEqual(float(answer["value"]), 10)
        self.ask("setExpression", expression="s6", value="0.5")
        self.break_at({"line": STORE + 1})
        self.go("continue", "breakpoint")
        page = self.children(self.children(self.scope("Memory"))["y"], start=1, count=2)
        self.assertEqual({n: float(v["value"]) for n, v in page.items()}, {"[1]": 0.5, "[2]": 5})

    def test_reads_and_writes_memory(self):
        self.stop_at(MULTIPLY)
        y = self.children(self.scope("Memory"))["y"]["memoryReference"]
        for size in (1, 2, 3, 8):
            data = base64.b64encode(bytes(range(250 - size, 250))).decode()
            self.ask("writeMemory", memoryReference=y, offset=4, data=data)
            answer = self.ask("readMemory", memoryReference=y, offset=4, count=size)
            self.assertEqual(answer["data"], data)
        last = self.ask("readMemory", memoryReference=y, offset=500, count=100)
        self.assertEqual(struct.unpack("3f", base64.b64decode(last["data"])), (125, 126, 127))
        self.assertEqual(last["unreadableBytes"], 88)
        self.refused("base64", "writeMemory", memoryReference=y, data="*")
        self.refused("count", "readMemory", memoryReference=y, count=-1)

    def test_shows_shared_memory(self):
        self.launch((ROOT / "examples/reduce.s").read_text())
        self.ask("setFunctionBreakpoints", breakpoints=[{"name": ".Lround"}])
        self.go("configurationDone", "breakpoint")
        sums = self.children(self.scope("Memory"))["sums"]
        self.assertEqual(self.children(sums)["[9]"]["value"], "9")
        answer = self.ask("readMemory", memoryReference=sums["memoryReference"], count=8)
        self.assertEqual(struct.unpack("2I", base64.b64decode(answer["data"])), (0, 1))

    def test_disassembles_around_an_address(self):
        self.stop_at(MULTIPLY)
        here = self.frame()["instructionPointerReference"]
        listing = self.ask(
            "disassemble", memoryReference=here, instructionOffset=-50, instructionCount=100
        )["instructions"]
        self.assertEqual(len({line["address"] for line in listing}), 100)
        self.assertEqual((listing[50]["address"], listing[50]["line"]), (here, MULTIPLY))
        self.assertRegex(listing[50]["instruction"], "^v_mul_f32")
        self.assertRegex(listing[43]["instruction"], "^s_load_b64")

    def test_the_console_runs_commands(self):
        self.stop_at(MULTIPLY)
        self.assertRegex(self.value("print/u place[5]", "repl"), "= 20$")
        self.value("stepi", "repl")
        self.expect("stopped")
        self.assertEqual(self.frame()["line"], MULTIPLY + 1)
        self.assertIn(f"kernel.s:{MULTIPLY}", self.value("why value[5]", "repl"))
        self.refused("stpei", "evaluate", expression="stpei", context="repl")
        targets = self.ask("completions", text="hist", column=5)["targets"]
        self.assertEqual([target["label"] for target in targets], ["history"])


class Mistakes(Session):
    def test_a_failed_launch_can_be_tried_again(self):
        Path("good.s").write_text(SCALE)
        Path("bad.s").write_text(SCALE.replace("v_mul_f32", "v_mull_f32"))
        self.connect()
        self.refused("needs a `launch`", "stackTrace", threadId=1)
        self.refused("needs a `program`", "launch")
        self.refused("absent.s", "launch", program="absent.s")
        self.refused(f"bad.s:{MULTIPLY}", "launch", program="bad.s")
        self.refused("standard input", "launch", program="-")
        self.refused("standard output", "launch", program="good.s", args=["--save", "y=-"])
        self.refused("--help", "launch", program="good.s", args=["--help"])
        self.refused("strings", "launch", program="good.s", args=[1])
        self.refused("nowhere", "launch", program="good.s", cwd="nowhere")
        self.ask("launch", program="good.s")
        self.refused("already", "launch", program="good.s")
        self.refused("not supported", "attach")

    def test_arguments_of_the_wrong_type(self):
        self.stop_at(MULTIPLY)
        keys = (
            "threadId frameId variablesReference name value expression source breakpoints text "
            "column memoryReference count data instructionCount"
        )
        commands = (
            "stackTrace scopes variables evaluate setVariable setExpression setBreakpoints next "
            "readMemory writeMemory disassemble completions"
        )
        for command in commands.split():
            for junk in (None, -7, 2**62, "?", [[]], {}):
                with self.subTest(command=command, junk=junk):
                    self.refused("", command, **dict.fromkeys(keys.split(), junk))
        self.assertEqual(self.frame()["line"], MULTIPLY)

    def test_malformed_messages_get_errors(self):
        def framed(body):
            return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

        bad = [
            framed(b"{nonsense"),
            framed(b"[]"),
            framed(b"\xff"),
            framed(b'{"type":"request","command":"threads"}'),
            framed(b'{"type":"request","seq":1,"command":"threads","arguments":3}'),
            b"Content-Length: -1\r\n\r\n",
            b"Content-Length: 99999999999\r\n\r\n",
            b"Length: 2\r\n\r\n{}",
        ]
        with start() as process:
            process.stdin.write(b"".join(bad))
            stream = JsonIOStream.from_process(process)
            stream.write_json({"type": "request", "seq": 9, "command": "threads"})
            answers = [stream.read_json() for _ in range(len(bad) + 1)]
            process.stdin.write(b"Content-Length: 50\r\n\r\n{")
        self.assertEqual([answer["success"] for answer in answers], [False] * len(bad) + [True])
        self.assertEqual(process.returncode, 0)


class Editors(Session):
    folder = ROOT / "editors/vscode"

    def test_the_extension_starts_the_adapter(self):
        package = json.loads((self.folder / "package.json").read_text())
        debugger = package["contributes"]["debuggers"][0]
        self.connect(start(command=[self.folder / debugger["program"]]))
        settings = json.dumps(debugger["initialConfigurations"][0])
        settings = settings.replace("${file}", "saxpy.s")
        settings = settings.replace("${fileDirname}", str(ROOT / "examples"))
        self.ask("launch", **json.loads(settings))
        self.expect("initialized")
        self.go("configurationDone", "entry")
        self.assertEqual(self.frame()["source"]["path"], str(ROOT / "examples/saxpy.s"))

    def test_the_grammar_tells_the_parts_of_a_line(self):
        rules = json.loads((self.folder / "grammar.json").read_text())["patterns"]
        kinds = [
            next(rule["name"] for rule in rules if re.fullmatch(rule.get("match", ""), text))
            for text in ("; s1", ".Lloop:", ".kernel", "v_add_f32", "s[4:5]", "f32", "0x1f")
        ]
        self.assertEqual(
            [kind.split(".")[0] for kind in kinds],
            ["comment", "entity", "keyword", "support", "variable", "storage", "constant"],
        )


if __name__ == "__main__":
    unittest.main()

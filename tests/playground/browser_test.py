"""usage: browser_test.py BUILD_FOLDER [CASE...]

Uses the playground as a reader does. The native program is the judge of its results."""

import gzip
import html
import json
import pathlib
import re
import subprocess
import sys
import tempfile
import unittest

from browser import DESKTOP, PHONE, Browser
from selenium.webdriver import ActionChains, Keys

BUILD = pathlib.Path(sys.argv.pop(1)).resolve()
SITE = BUILD / "playground" / "site"
CONTENT = json.loads((SITE / "content.json").read_text())
EXAMPLES = {pathlib.Path(each["path"]).name: each["source"] for each in CONTENT["examples"]}

TWICE = """\
; run: --groups 2 --threads 64 --arg out=u32[4,32]
.target gfx1100
.kernel twice, out: u32*
    s_load_b64 s[4:5], args, out
    v_lshl_or_b32 v1, group_x, 6, v0
    v_lshlrev_b32 v2, 2, v1
    s_waitcnt lgkmcnt(0)
    global_store_b32 v2, v1, s[4:5]
    v_mul_lo_u32 v3, v1, v1
    global_store_b32 v2, v3, s[4:5]
    s_endpgm
"""

ENDLESS = """\
; run: --max-steps 1000000000000000
.target gfx1100
.kernel endless
again: s_branch again
"""


def native(source, *words):
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, "kernel.s").write_text(source)
        return subprocess.run(
            [BUILD / "lanewise", *words],
            cwd=folder,
            env={"HOME": folder},
            capture_output=True,
            text=True,
        )


def debugged(source, *commands):
    options = [word for command in commands for word in ("-ex", command)]
    return native(source, "debug", "kernel.s", "--batch", *options).stdout


def printed(reply):
    """What `lanewise run --stats` would print."""
    changed = "".join(
        f"{each['name']} = {each['type']}[{','.join(map(str, each['shape']))}]\n{each['text']}"
        for each in reply["buffers"]
        if each["changed"]
    )
    stats = [launch["stats"] for launch in reply["launches"] if launch["stats"]]
    return "\n".join([changed or "no buffer changed\n", *stats])


class Playground(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.page = Browser(SITE)
        cls.addClassCleanup(cls.page.close)
        cls.page.load()

    def setUp(self):
        """Loading the page again would take longer than most cases do."""
        self.page.go("#example=examples/saxpy.s")
        self.page.source = EXAMPLES["saxpy.s"]
        self.page.settle()
        self.page.script("localStorage.clear()")

    def tearDown(self):
        self.assertEqual(self.page.errors(), [])

    def lanes(self, register):
        rows = self.page.texts(".by-lane tbody th")
        return self.page.texts(f".by-lane tbody tr:nth-child({rows.index(register) + 1}) td")

    def test_typing_and_running_give_the_native_values(self):
        self.page.select("; expect: y=f32[256]:1,3,5,7")
        self.page.press(Keys.DELETE)
        self.page.select("v_fmac_f32 v2, s8, v3")
        self.page.press("v_sqrt_f32 v2, v3")
        self.page.press(Keys.CONTROL, Keys.ENTER)
        wanted = native(self.page.source, "run", "kernel.s").stdout
        self.assertIn("1.4142135", wanted)
        self.assertEqual("y = f32[256]\n" + self.page.text("[data-name=y] pre"), wanted)

    def test_findings_stand_under_their_lines_without_a_run(self):
        self.page.source = TWICE.replace("    s_waitcnt lgkmcnt(0)\n", "")
        self.assertIn("[missing-wait]", self.page.find(".inline.error").text)
        self.page.click("#run")
        wanted = native(self.page.source, "run", "kernel.s").stderr
        self.assertEqual(self.page.text(".finding pre:first-child"), wanted)

    def test_stepping_goes_both_ways(self):
        self.page.source = TWICE
        self.page.click("#debug")
        self.page.press(Keys.F10)
        self.assertIn("s4", self.page.text(".scalars .pending"))
        self.page.press(Keys.F10)
        self.page.press(Keys.F10)
        self.assertEqual(self.lanes("v2"), [str(4 * lane) for lane in range(32)])
        self.page.click("#back")
        self.assertEqual(self.lanes("v2"), ["0"] * 32)
        self.assertEqual(self.lanes("v1"), [str(lane) for lane in range(32)])
        self.assertIn("v_lshlrev_b32", self.page.text(".current"))
        wanted = debugged(
            TWICE, "break 7", "run", "reverse-stepi", "print/u v1[5]", "print/u v2[5]"
        )
        self.assertIn(f"v1[5] = {self.lanes('v1')[5]}\nv2[5] = {self.lanes('v2')[5]}\n", wanted)

    def test_a_breakpoint_stops_each_wave_and_again_on_the_way_back(self):
        self.page.source = TWICE
        self.page.select("v_mul_lo_u32")
        self.page.press(Keys.F9)
        for first_thread in (0, 32, 64):
            self.page.press(Keys.F8)
            self.assertEqual(self.lanes("v1")[0], str(first_thread))
        self.page.click("#rewind")
        self.assertIn("Line 9 is next in group (0,0,0), wave 1", self.page.text("#status"))

    def test_a_pixel_tells_its_history_and_leads_to_the_write(self):
        self.page.source = TWICE
        self.page.click("#run")
        picture = self.page.find("[data-name=out] canvas")
        cell = picture.size["width"] / 32
        pointer = ActionChains(self.page.driver, duration=0)
        pointer.move_to_element_with_offset(picture, int(-10.5 * cell), int(1.5 * cell))
        pointer.click().perform()
        self.assertEqual(self.page.find(".history h4").text, "2 writes to out[3,5]")
        self.assertEqual(self.page.texts(".history b"), ["0 → 101", "101 → 10201"])
        self.assertEqual(
            self.page.texts(".history span"),
            [f"line {line}, group (1,0,0), wave 1, lane 5" for line in (8, 10)],
        )
        wanted = debugged(TWICE, "run", "history out[3,5]")
        self.assertIn("kernel.s:8  group 1, wave 1, lane 5  0 -> 101\n", wanted)
        self.assertIn("kernel.s:10  group 1, wave 1, lane 5  101 -> 10201\n", wanted)
        self.page.click(".history li:last-child button")
        self.assertIn("Line 10 is next in group (1,0,0), wave 1", self.page.text("#status"))
        self.assertEqual(self.lanes("v3")[5], "10201")

    def test_a_solved_puzzle_is_remembered(self):
        puzzle = CONTENT["puzzles"][0]
        self.page.go(f"#puzzle={puzzle['name']}")
        self.assertEqual(self.page.source, puzzle["starter"])
        self.page.click("#grade")
        self.assertEqual(self.page.text("#status"), "Not solved yet.")
        self.page.source = puzzle["solution"]
        self.page.click("#grade")
        self.assertEqual(self.page.text("#status"), "Solved.")
        wanted = native(puzzle["solution"], "learn", "check", "kernel.s").stdout
        self.assertIn(self.page.text(".verdict"), wanted)
        self.page.load(f"#puzzle={puzzle['name']}")
        self.assertEqual(self.page.source, puzzle["solution"])
        self.assertIn("solved", self.page.text("#reader .score"))

    def test_a_failed_launch_can_be_run_again(self):
        self.page.go("#puzzle=bug_ring")
        self.page.click("#run")
        self.assertEqual(self.page.texts(".finding"), [])
        self.page.click("#grade")
        found = self.page.texts(".finding pre:first-child")
        self.assertIn("[race]", found[0])
        self.page.click(".repeat")
        self.assertEqual(self.page.texts(".finding pre:first-child"), found)

    def test_every_solution_passes_and_every_starter_fails(self):
        for puzzle in CONTENT["puzzles"]:
            for which, status in (("solution", 0), ("starter", 1)):
                reply = self.page.call("grade", puzzle["name"], puzzle["target"], puzzle[which], 1)
                self.assertEqual(reply.get("status"), status, f"{puzzle['name']} {which}: {reply}")
            if "runLine" in reply:
                again = re.sub("(?m)^; run:.*", reply["runLine"], puzzle["solution"])
                self.assertEqual(self.page.call("run", again, False)["findings"], [])

    def test_every_listing_gives_the_native_results(self):
        pages = "".join(page["html"] for page in CONTENT["book"] + CONTENT["manual"])
        listings = re.findall(r'<code class="language-asm">(.*?)</code>', pages, re.DOTALL)
        sources = [*map(html.unescape, listings), *EXAMPLES.values()]
        sources = [each for each in sources if "; run:" in each and "--save" not in each]
        self.assertGreater(len(sources), len(EXAMPLES))
        for source in sources:
            reply = self.page.call("run", source, True)
            wanted = native(source, "run", "--stats", "kernel.s")
            self.assertEqual(reply.get("status"), wanted.returncode, f"{source}{reply}")
            self.assertEqual("".join(each["text"] for each in reply["findings"]), wanted.stderr)
            if wanted.returncode == 0:
                self.assertEqual(printed(reply), wanted.stdout)

    def test_a_listing_runs_from_the_book(self):
        chapter = next(page for page in CONTENT["book"] if "; run:" in page["html"])
        self.page.go(f"#page={chapter['path']}")
        self.page.click(".listing .primary")
        self.assertIn(self.page.source, self.page.texts(".listing code"))
        self.assertRegex(self.page.text("#status"), r"Ran [\d,]+ wave instructions")

    def test_a_saved_picture_has_the_native_colours(self):
        source = EXAMPLES["mandelbrot.s"].replace("12,576", "1,48").replace("576,768", "48,64")
        source = source.replace("u32:768", "u32:64").replace("0.0041667", "0.05")
        self.page.source = source
        self.page.click("#run")
        drawn = self.page.script(
            """const context = document.querySelector("canvas").getContext("2d");
            return [...new Uint32Array(context.getImageData(0, 0, 64, 48).data.buffer)];"""
        )
        unsaved = source.replace(" --save image=mandelbrot.png", "")
        wanted = json.loads(native(unsaved, "run", "--json", "kernel.s").stdout)["buffers"][0]
        self.assertGreater(len(set(drawn)), 50)
        self.assertEqual(drawn, wanted["values"])

    def test_an_endless_loop_leaves_the_page_alive(self):
        self.page.source = ENDLESS
        self.page.find("#run").click()
        self.page.go("#list=puzzles")
        self.page.wait(lambda: self.page.text("h1") == "Puzzles", "the list")
        self.assertEqual(self.page.text("#status"), "Running…")
        self.page.press(Keys.ESCAPE)
        self.assertEqual(self.page.text("#status"), "Stopped.")
        self.page.source = TWICE
        self.page.click("#run")
        self.assertEqual(self.page.text("#status"), "Ran 32 wave instructions.")

    def test_a_link_carries_the_source_and_never_as_markup(self):
        source = TWICE + '    <b id="bold">é → "\\</b>\n'
        self.page.source = source
        self.page.click("#share")
        self.page.wait(lambda: "#source=" in self.page.driver.current_url, "the link")
        route = self.page.driver.current_url.removeprefix(self.page.address)
        self.page.script("localStorage.clear()")
        self.page.load(route)
        self.page.wait(lambda: self.page.source == source, "the source")
        self.page.click("#run")
        self.assertIn('<b id="bold">é → "\\</b>', self.page.text(".finding"))
        self.assertEqual(self.page.texts("#bold"), [])
        self.page.go(route[:-9])
        self.page.wait(lambda: "cut short" in self.page.text("#status"), "the complaint")

    def test_what_needs_a_file_says_so(self):
        for source, wanted in (
            (TWICE.replace("u32[4,32]", "@out.npy"), "cannot read files"),
            (TWICE.replace("u32[4,32]", "u32[100000000]"), "not enough memory"),
            (TWICE + '.include "other.s"\n', "other.s"),
        ):
            self.page.source = source
            self.page.click("#run")
            self.assertIn(wanted, self.page.text(".finding"))

    def test_progress_that_cannot_be_read_is_left_alone(self):
        self.addCleanup(self.page.load)
        self.addCleanup(self.page.script, "localStorage.clear()")
        for stored, wanted in (('{"format":2}', "newer"), ("{", "cannot be read")):
            self.page.script("localStorage.lanewise = arguments[0]", stored)
            self.page.load()
            self.page.source = TWICE
            self.assertIn(wanted, self.page.text("#notice"))
            self.assertEqual(self.page.script("return localStorage.lanewise"), stored)

    def test_the_keyboard_alone_reaches_a_pixel(self):
        self.page.load()
        self.page.source = TWICE
        self.page.press(Keys.TAB)
        self.page.press(Keys.ENTER)
        self.page.press(Keys.CONTROL, Keys.ENTER)
        self.page.press(Keys.TAB)
        self.page.press(Keys.TAB)
        self.page.press(Keys.ARROW_DOWN, Keys.ARROW_RIGHT, Keys.ENTER)
        self.assertEqual(self.page.text(".reading"), "out[1,1] = 1089")
        self.assertEqual(self.page.text(".history h4"), "2 writes to out[1,1]")
        self.assertEqual(self.page.source, TWICE)

    def test_an_instruction_is_explained(self):
        self.page.select("v_fmac_f32")
        self.page.press(Keys.F1)
        self.page.find(".explanation")
        self.assertEqual(self.page.text(".explanation"), native("", "explain", "v_fmac_f32").stdout)

    def test_a_phone_never_scrolls_sideways(self):
        self.page.resize(PHONE)
        self.addCleanup(self.page.resize, DESKTOP)
        overflow = """return [...document.querySelectorAll("html, #reader, #bench, #results")]
            .filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.id)"""
        for page in CONTENT["book"]:
            self.page.go(f"#page={page['path']}")
            self.assertEqual(self.page.script(overflow), [], page["path"])
        self.page.click("#view")
        self.page.click("#debug")
        self.assertTrue(self.page.find(".by-lane").is_displayed())
        self.assertEqual(self.page.script(overflow), [])

    def test_the_download_is_under_two_megabytes(self):
        files = [path for path in SITE.rglob("*") if path.is_file()]
        self.assertLess(sum(len(gzip.compress(path.read_bytes(), 6)) for path in files), 2_000_000)


class CountedResult(unittest.TextTestResult):
    """Marks each case as cmocka does, for scripts/run-tests to count."""

    def startTest(self, test):
        print(f"[ RUN      ] {test.id()}", flush=True)
        super().startTest(test)

    def addSuccess(self, test):
        print(f"[       OK ] {test.id()}", flush=True)


if __name__ == "__main__":
    unittest.main(testRunner=unittest.TextTestRunner(resultclass=CountedResult, verbosity=0))

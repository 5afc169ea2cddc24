"""The page of a run, against the run's traces and statistics."""

import re
import signal
import subprocess
import unittest
from collections import Counter

from browser import CALLSIM, PageTest, number

CONVENTIONS = {
    "pdp11": ["jsr", "mark-jmp", "mark-rts"], "samson": ["regstack", "save-all", "bal"],
    "s360": ["display", "os"], "i8086": ["cdecl", "pascal"],
    "x86-32": ["cdecl", "stdcall", "fastcall", "enter"], "x86-64": ["sysv", "frame"]}

# The deepest recursion comes last, long after the first 300 steps.
LATE_BURST = """program late(input, output);
var i, sum, depth: integer;
function shallow(n: integer): integer;
begin shallow := n + 1 end;
function plunge(n: integer): integer;
begin if n = 0 then plunge := 0 else plunge := n + plunge(n - 1) end;
begin
  read(depth); sum := plunge(20);
  for i := 1 to 2000 do sum := shallow(sum);
  writeln(plunge(depth))
end.
"""


class RunPage(PageTest):
    def run_with_traces(self, arguments, status=0):
        self.shell(f"callsim run {arguments} --report r.html", status)
        self.shell(f"callsim run {arguments} --stats s.json --lines --trace t.txt --bus-trace b.csv",
                   status)
        self.open("r.html")
        return self.json_in("s.json")

    def check_bus(self, machine):
        """Gives the instructions that the diagram has."""
        rows = self.chart("bus")[-1]["data"]
        first, last = rows[0]["x"][0], rows[-1]["x"][1]
        traced = [match.groups() for line in (self.folder / "t.txt").read_text().splitlines()
                  if (match := re.fullmatch(r" *(\d+) +(\d+)  (\w+)  (.*?)( +\w+=\w+)*", line))]
        self.assertEqual([(*row["x"], row["text"]) for row in rows],
                         [(int(start), int(start) + int(length), f"{pc}: {text}")
                          for start, length, pc, text, _ in traced if first <= int(start) < last])
        radix = 8 if machine == "pdp11" else 16
        drawn = [(*bar["x"], *re.fullmatch(r"(.+): (\w+) of (\w+) at (\w+)", bar["text"]).groups())
                 for dataset in self.chart("bus")[:-1] for bar in dataset["data"]]
        self.assertTrue(drawn)
        self.assertCountEqual(
            [(*bar[:4], int(bar[4], radix), int(bar[5], radix)) for bar in drawn],
            [(int(row["cycle"]), int(row["cycle"]) + int(row["length"]), row["initiator"],
              row["kind"], int(row["data"]), int(row["address"]))
             for row in self.rows_in("b.csv") if first <= int(row["cycle"]) < last])
        return [row["text"] for row in rows]

    def check_flame(self, statistics):
        self.assertEqual(self.chart("flame")[0]["data"][0]["x"], [0, statistics["cycles"]])
        drawn, own = Counter(), Counter()
        for name, cycles in self.js("flame.slice(1).map((node) => [node.name.replace('… ', ''),"
                                    "node.total - sum(node.children.map((each) => each.total))])"):
            drawn[name] += cycles
        for procedure in statistics["procedures"]:
            own[procedure["name"]] += procedure["own_cycles"]
        self.assertEqual(+drawn, +own)

    def step(self):
        """Its number, its cycle and what it does."""
        found = re.fullmatch(r"Step ([\d,]+) of [\d,]+, at cycle ([\d,]+): (.*)",
                             self.text("step-title"))
        return int(number(found[1])), int(number(found[2])), found[3]

    def ring(self):
        return self.js("[...document.querySelectorAll('#step-rings [data-ring=int] text')]"
                       ".map((text) => text.textContent)")

    def test_every_convention_shows_its_statistics_and_traces(self):
        for machine, convention in [(m, c) for m, own in CONVENTIONS.items() for c in own]:
            with self.subTest(machine=machine, convention=convention):
                program = f"$P/pascal/man-or-boy.pas --machine {machine} " \
                          f"--set compiler.convention={convention} --max-cycles 100000"
                statistics = self.run_with_traces(program, status=3)
                self.assertEqual(self.text("title"), f"man-or-boy.pas on {machine}")
                self.assertEqual(number(self.figures()["cycles"]), statistics["cycles"])
                self.assertEqual(Counter(self.bars("causes")), +Counter(statistics["causes"]))
                costs = statistics["call_costs"]
                self.assertEqual(self.bars("phases"), {phase: cycles / costs["calls"]
                                                       for phase, cycles in costs["phases"].items()})
                self.assertEqual([int(line["cycles"]) for line in self.saved_rows("lines")],
                                 [line["cycles"] for line in statistics["lines"]])
                self.check_flame(statistics)
                texts = self.check_bus(machine)
                self.assertEqual(any(": MARK" in text for text in texts), "mark" in convention)
                self.click("#next")
                self.click("#next")
                self.click("#back")
                self.assertEqual(self.step()[0], 2)
                again = self.shell(self.command(), status=3)
                self.assertIn(f"{statistics['cycles']} cycles, {statistics['instructions']} ",
                              again.stderr)

    def test_the_bus_diagram_is_the_traces_however_late_or_odd_the_call(self):
        for program, machine in [("pascal/quicksort.pas", "pdp11"), ("samson/monitor.sam", "samson"),
                                 ("i8086/far-call.asm", "i8086"), ("i8086/interrupts.asm", "i8086")]:
            with self.subTest(program=program):
                self.run_with_traces(f"$P/{program} --machine {machine}")
                self.check_bus(machine)

    def test_what_is_cut_is_said(self):
        self.shell("callsim run $P/pascal/man-or-boy.pas --machine samson --report r.html "
                   "--stats s.json")
        self.open("r.html")
        self.assertNotIn("lines", self.json_in("s.json"))
        self.check_flame(self.json_in("s.json"))
        self.assertIn("--chrome-trace", self.text("flame-note"))
        self.assertIn("Here are steps 1 to ", self.text("steps-note"))
        self.click("#burst-1")
        self.find("#step").send_keys("\ue010")
        options = re.search(r"leaves out (\d+) outer frames.* with (.*)\.", self.text("step-note"))
        printed = self.shell(f"{self.command()} {options[2]}").stderr
        frames = self.js("[...document.querySelectorAll('#step-frames b')].map((b) => b.textContent)")
        self.assertEqual(re.findall(r"^  (#\d+ \w+),", printed, re.M)[:len(frames)], frames)
        self.assertEqual(printed.count("\n  #"), len(frames) + int(options[1]))

        self.write("long.pas", "program long(output); var i, n: integer; procedure p;\n"
                               "begin for i := 1 to 500 do n := i end; begin p end.")
        self.run_with_traces("long.pas --machine pdp11")
        self.assertIn("200 instructions from the start", self.text("bus-note"))
        self.assertEqual(len(self.check_bus("pdp11")), 200)

    def test_the_flame_graph_zooms(self):
        self.shell("callsim run $P/samson/abc.sam --report r.html")
        self.open("r.html")
        for _ in range(2):
            self.find("#flame-in option:nth-child(2)").click()
        self.assertEqual(self.chart("flame")[0]["data"][0]["node"]["name"], "a")
        self.click("#flame-out")
        self.assertEqual(self.chart("flame")[0]["data"][0]["node"]["name"], "main")

    def test_the_rings_are_the_same_with_the_rtl(self):
        seen = []
        for implementation in "model", "rtl":
            self.shell(f"callsim run $P/samson/abc.sam --set regstack.impl={implementation} "
                       "--report r.html")
            self.open("r.html")
            while self.step()[2] != "a call of c":
                self.click("#next")
            seen.append(self.ring())
        # A's 7 words and B's 8 fill all but one register, so calling C spills two.
        self.assertEqual(seen[0][-2:], ["13 of 16 in use", "2 spilled"])
        self.assertEqual(seen[0], seen[1])

    def test_a_late_burst_can_be_found_and_stepped_through(self):
        self.write("late.pas", LATE_BURST)
        self.shell("echo 70 | callsim run late.pas --machine samson --report r.html --stats s.json "
                   "--report-at 50000 --bus-trace b.csv")
        self.open("r.html")
        spills = [int(row["cycle"]) for row in self.rows_in("b.csv")
                  if row["initiator"] not in ("cpu", "prefetch") and row["kind"] == "write"]
        drawn = self.chart("spills")[0]["data"][:-1]
        self.assertEqual(sum(point["y"] for point in drawn), len(spills))
        worst = self.table("bursts")[0]
        self.assertTrue(worst["most on entering"].startswith("plunge"))
        self.assertEqual(number(worst["words"]), sum(cycle > 50000 for cycle in spills))
        self.click("#burst-1")
        self.assertGreater(self.step()[0], 4000)
        self.assertEqual(self.ring()[-1], "0 spilled")
        self.click("#next")
        self.assertEqual(self.step()[2], "a call of plunge")
        self.assertNotEqual(self.ring()[-1], "0 spilled")
        self.pick("passage", "cycle 50,000")
        self.assertIn(self.step()[1], range(50000, 50100))

    def test_a_fault_has_its_line_and_stack(self):
        self.write("bad.pas", "program bad(output);\nvar a: array [1..3] of integer;\n"
                              "procedure poke(n: integer);\nbegin\n  a[n] := 1;\n  poke(n + 1)\nend;\n"
                              "begin poke(1) end.\n")
        for machine in CONVENTIONS:
            with self.subTest(machine=machine):
                printed = self.shell(f"callsim run bad.pas --machine {machine} --report r.html "
                                     "--stack-frames 99", status=1).stderr
                self.open("r.html")
                self.assertEqual(self.text("fault-source"), "bad.pas:5  a[n] := 1;")
                self.assertEqual(
                    self.js("[...document.querySelectorAll('#fault-frames b')].map((b) => b.textContent)"),
                    re.findall(r"^  (#\d+ .+?), at", printed, re.M))

    def test_the_command_has_the_input(self):
        self.write("echo.pas", "program echo(input, output); var c: char; n: integer;\n"
                               "begin n := 0; while not eof do begin read(c); n := n + ord(c) end;\n"
                               "writeln(n) end.")
        (self.folder / "in").write_bytes("-n 'a' %s \\c\\0 $(x)\tжук\r\n\x017\n".encode())
        for source in "in", "/dev/null":
            first = self.shell(f"callsim run echo.pas --machine samson --report r.html < {source}")
            self.open("r.html")
            again = self.shell(f"echo other | {{ {self.command()}; }}")
            self.assertEqual(again.stdout, first.stdout)
            self.assertIn(again.stderr, first.stderr)

    def test_the_command_ends_where_an_interrupted_run_did(self):
        self.write("ever.pas", "program ever(output); procedure p; begin end;\n"
                               "begin writeln('on'); while true do p end.")
        with subprocess.Popen([CALLSIM, "run", "ever.pas", "--machine", "pdp11", "--report", "r.html"],
                              cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL) as run:
            run.stdout.readline()
            run.send_signal(signal.SIGINT)
        self.open("r.html")
        shown = {name: int(number(value)) for name, value in self.figures().items()}
        self.assertIn(f"{shown['cycles']} cycles, {shown['instructions']} instructions",
                      self.shell(self.command(), status=3).stderr)

    def test_a_report_changes_no_cycle_and_goes_with_a_trigger(self):
        self.write("late.pas", LATE_BURST.replace("2000", "20000"))
        for machine in CONVENTIONS:
            run = f"echo 70 | callsim run late.pas --machine {machine}"
            plain = self.shell(run).stderr
            self.assertIn(plain, self.shell(f"{run} --report r.html --wave w.fst "
                                            "--wave-when call:plunge:30").stderr)

    def test_the_page_stays_under_5_mb(self):
        names = [f"p{index}{'x' * 70}" for index in range(1500)]
        self.write("big.pas", "\n".join([
            "program big(output); var n: integer;",
            "procedure deep(k: integer); var a: array [1..30] of integer;",
            "begin a[1] := k; if k > 0 then deep(k - 1); n := a[1] + k end;",
            *(f"procedure {name};\nbegin deep({index % 400}) {{{'<' * 300}}}\nend;"
              for index, name in enumerate(names)), "begin", ";\n".join(names), "end."]))
        self.shell("callsim run big.pas --machine samson --set regstack.int.registers=256 "
                   "--report r.html --report-at 9000000 --stats s.json")
        self.assertLess((self.folder / "r.html").stat().st_size, 5_000_000)
        self.open("r.html")
        self.assertIn("busiest 1,000 of 1,50", self.text("procedures-note"))
        self.assertIn("--annotate", self.text("lines-note"))
        self.assertEqual(self.chart("flame")[0]["data"][0]["x"][1], self.json_in("s.json")["cycles"])


if __name__ == "__main__":
    unittest.main()

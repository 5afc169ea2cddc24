"""The page of a comparison, against its statistics."""

import unittest

from browser import PageTest


class ComparePage(PageTest):
    def compare(self, arguments, status=0, before=""):
        self.shell(f"{before}callsim compare {arguments} --report r.html --stats s.json", status)
        self.open("r.html")
        return self.json_in("s.json")["rows"]

    def test_it_draws_every_row_and_can_hide_a_machine(self):
        rows = self.compare("$P/pascal/fib.pas")
        self.assertEqual(self.text("title"), "fib.pas on 6 machines")
        for figure in ["cycles", "cycles_a_call", "microseconds", "instructions", "memory_traffic",
                       "code_size", "peak_stack"]:
            self.assertEqual(self.bars(figure),
                             {f"{row['machine']} · {row['convention']}": row[figure] for row in rows})
        self.assertEqual([sum(parts) for parts in zip(*(each["data"] for each in self.chart("phases")))],
                         [row["cycles"] for row in rows])
        self.pick("phases-scale", "cycles for each call")
        self.assertEqual(self.chart("phases")[0]["data"],
                         [row["phases"]["arguments"] * (1 / row["calls"]) for row in rows])
        self.assertIn("saving and restoring registers", self.text("phase-terms"))

        colours = self.chart("cycles")[0]["backgroundColor"]
        self.labelled("machines", rows[0]["machine"]).click()
        rest = [row for row in rows if row["machine"] != rows[0]["machine"]]
        self.assertEqual(self.chart("cycles")[0]["backgroundColor"], colours[-len(rest):])
        self.assertEqual([int(row["cycles"]) for row in self.saved_rows("table")],
                         [row["cycles"] for row in rest])

    def test_layouts_give_intervals(self):
        rows = self.compare("$P/pascal/fib.pas --machine i8086 --layouts 3")
        self.assertEqual(self.chart("cycles")[0]["intervals"], [row["cycles_interval"] for row in rows])
        self.assertEqual(self.table("table")[0]["difference"], "baseline")

    def test_a_varied_setting_is_shown_as_written(self):
        self.compare("$P/pdp11/jsr.mac --vary clock.frequency=3000000,4000000")
        self.assertEqual(list(self.bars("cycles")),
                         ["pdp11 · clock.frequency=3000000", "pdp11 · clock.frequency=4000000"])
        self.assertEqual(self.table("table")[1]["clock.frequency"], "4000000")

    def test_other_output_is_flagged(self):
        self.write("m.pas", "program m(output); begin writeln(maxint) end.")
        self.compare("m.pas --machine pdp11 --machine s360", status=1)
        self.assertIn("2 runs printed something else", self.text("disagreement"))
        self.assertEqual(["⚠" in label for label in self.bars("cycles")], [False] * 3 + [True] * 2)
        self.assertIn("2147483647", self.table("other-outputs")[0]["what it printed instead"])

    def test_its_command_gives_its_figures(self):
        self.write("n.pas", "program n(input, output); var i, k: integer;\n"
                            "begin read(k); for i := 1 to k do write('.') end.")
        rows = self.compare("n.pas --machine x86-64 --machine pdp11 --max-cycles 20000", status=3,
                            before="echo 90 | ")
        self.assertEqual(len(self.table("failures")), 3)
        self.shell(f"{self.command()} --stats again.json", status=3)
        self.assertEqual(self.json_in("again.json")["rows"], rows)


if __name__ == "__main__":
    unittest.main()

"""The page of `callsim diff`, against its statistics."""

import unittest

from browser import PageTest


class DiffPage(PageTest):
    def test_each_chart_and_table_sums_to_the_difference(self):
        run = "callsim run $P/pascal/lisp.pas --machine x86-32 --lines"
        printed = self.shell(
            f"{run} --stats a.json >/dev/null; {run} --stats b.json --set compiler.convention=fastcall "
            ">/dev/null; callsim diff a.json b.json --stats d.json --report r.html").stdout
        difference = self.json_in("d.json")
        self.open("r.html")
        for kind, heading in ("causes", "cause"), ("procedures", "procedure"), ("lines", "line"):
            self.assertEqual(sum(self.bars(f"{kind}-chart").values()), difference["cycles"])
            self.assertEqual(
                {row[heading]: int(row["B less A"]) for row in self.saved_rows(kind)
                 if row["B less A"] != "0"},
                {name: change for name, change in difference[kind].items() if change})
        self.assertEqual(self.table("settings"),
                         [{"setting": "compiler.convention", "A": "cdecl", "B": "fastcall"}])
        self.assertIn("different images", self.text("doubts"))
        self.assertEqual(self.shell(self.command()).stdout, printed)

    def test_it_says_what_it_lacks(self):
        self.shell("callsim run $P/pdp11/jsr.mac --stats a.json --max-cycles 50;"
                   "callsim diff a.json a.json --report r.html")
        self.open("r.html")
        self.assertIn("--lines", self.text("lines-note"))
        self.assertIn("Run A did not finish", self.text("doubts"))
        self.assertEqual(self.text("causes-note"), "No cause differs.")

    def test_the_page_does_not_replace_an_input(self):
        self.shell("callsim run $P/pdp11/jsr.mac --stats a.json; cp a.json b.json;"
                   "callsim diff a.json b.json --report b.json", status=2)
        self.assertEqual(self.json_in("b.json"), self.json_in("a.json"))


if __name__ == "__main__":
    unittest.main()

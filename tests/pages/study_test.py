"""The page of a study, against its results.csv."""

import unittest
from pathlib import Path

from browser import PROGRAMS, PageTest
from selenium.webdriver.support.ui import Select

WAITS = "memory.wait_states"
TWO_BY_TWO = f"""
programs = ["{PROGRAMS}/pascal/fib.pas", "{PROGRAMS}/pascal/hanoi.pas"]
machines = ["pdp11", "samson"]
settings.{WAITS} = [0, 1, 4]
"""


def value(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


def with_numbers(rows):
    return [{column: value(cell) for column, cell in row.items()} for row in rows]


def front_of(rows, x, y):
    places = {(row[x], row[y]) for row in rows}
    best = {place for place in places if not any(
        other != place and other[0] <= place[0] and other[1] <= place[1] for other in places)}
    return [row for row in rows if (row[x], row[y]) in best]


class StudyPage(PageTest):
    def sweep(self, study, status=0):
        self.write("s.toml", study)
        self.shell("callsim sweep s.toml -o out --jobs 2", status)
        self.open("out/report.html")
        return with_numbers(self.rows_in("out/results.csv"))

    def curves(self):
        return {curve["label"]: [(point["x"], point["y"]) for point in curve["data"]]
                for curve in self.chart("curves")}

    def colours(self):
        return {curve["label"]: curve["borderColor"] for curve in self.chart("curves")}

    def lowest_tick(self):
        return self.js("Chart.getChart('curves').scales.y.min")

    def test_curves_table_and_command_give_the_results(self):
        rows = self.sweep(TWO_BY_TWO)
        for figure in "cycles", "microseconds", "phases.linkage":
            self.pick("y", figure)
            expected = {}
            for row in rows:
                expected.setdefault(f"{Path(row['program']).name}, {row['machine']}", []).append(
                    (row[WAITS], row[figure]))
            self.assertEqual(self.curves(), expected)
        self.assertIn("the call and the return themselves", self.text("curves-meaning"))
        self.assertEqual(self.js("Chart.getChart('curves').options.scales.y.title.text"),
                         "phases.linkage (cycles)")
        self.assertEqual(with_numbers(self.saved_rows("table")), rows)
        self.pick("x", "machine")
        self.assertEqual(self.js("Chart.getChart('curves').data.labels"), ["pdp11", "samson"])
        self.assertEqual(self.lowest_tick(), 0)
        self.shell(f"rm -r out; {self.command()}")
        self.assertEqual(with_numbers(self.rows_in("out/results.csv")), rows)

    def test_hiding_and_filtering_keep_the_colours_and_the_sort(self):
        rows = self.sweep(TWO_BY_TWO)
        colours = self.colours()
        self.sort_by("table", "cycles")
        self.sort_by("table", "cycles")
        self.labelled("machines", "pdp11").click()
        self.assertEqual(self.colours(), {label: colour for label, colour in colours.items()
                                          if label.endswith("samson")})
        self.click("#legend-0")
        self.assertEqual(list(self.colours().items()), list(colours.items())[-1:])
        Select(self.labelled("filters", WAITS)).select_by_visible_text("4")
        self.assertEqual([float(row["cycles"]) for row in self.saved_rows("table")],
                         sorted((row["cycles"] for row in rows
                                 if row["machine"] == "samson" and row[WAITS] == 4), reverse=True))

    def test_back_keeps_the_controls_and_the_chart_in_step(self):
        self.sweep(TWO_BY_TWO)
        seen = lambda: (self.find("#y").get_attribute("value"), self.text("curves-title"),
                        self.labelled("machines", "pdp11").is_selected(), self.curves())
        first = seen()
        self.pick("y", "instructions")
        second = seen()
        self.labelled("machines", "pdp11").click()
        third = seen()
        self.browser.get("about:blank")
        for expected in third, second, first:
            self.browser.back()
            self.wait_until(lambda: seen() == expected)
        self.browser.forward()
        self.browser.refresh()
        self.assertEqual(seen(), second)

    def test_the_axis_starts_at_zero_only_when_asked_and_a_label_stays_as_written(self):
        self.sweep(f'programs = "{PROGRAMS}/pdp11/jsr.mac"\nsettings.{WAITS} = [8, 9]\n'
                   'labels.year = [1986, 1990]\nlabels.seed = 9007199254740993\nchart.x = "year"')
        self.assertGreater(self.lowest_tick(), 0)
        self.click("#from-zero")
        self.assertEqual(self.lowest_tick(), 0)
        self.assertEqual(self.js("Chart.getChart('curves').scales.x.ticks.map((tick) => tick.label)"),
                         ["1986", "1990"])
        row = self.table("table")[0]
        self.assertEqual((row["year"], row["seed"]), ("1986", "9007199254740993"))

    def test_a_failed_point_leaves_a_gap_and_sorts_last(self):
        self.write("p.mac", "START: MOV #${n},R0\n CMP R0,#3\n BEQ .\n HALT\n .END START\n")
        self.sweep('programs = "p.mac"\nparameters.n = "1..5"\nmax_cycles = 1000', status=1)
        self.assertEqual([y is None for _, y in self.curves()["cycles"]],
                         [False, False, True, False, False])
        self.assertIn("1 point that failed", self.text("curves-note"))
        for _ in range(2):
            self.sort_by("table", "cycles")
            self.assertEqual(self.table("table")[-1]["status"], "failed")

    def test_cases_that_differ_only_in_their_board_stay_apart(self):
        self.write("slow.toml", 'machine = "pdp11"\n[cache]\nsize = 64\n')
        rows = self.sweep(f'programs = "{PROGRAMS}/pdp11/jsr.mac"\n'
                          f'[[case]]\nsettings.{WAITS} = [0, 1]\n'
                          f'[[case]]\nsettings.{WAITS} = [2, 3]\nboard = "slow.toml"')
        self.assertEqual([row["board"] for row in rows], ["", "", "slow.toml", "slow.toml"])
        self.assertEqual([row["board"] for row in self.table("table")], [row["board"] for row in rows])
        self.assertEqual([[x for x, _ in curve] for curve in self.curves().values()], [[0, 1], [2, 3]])

    def test_each_program_has_its_own_front_beside_the_optimum(self):
        registers = "regstack.int.registers"
        rows = self.sweep(f"""
            traces = ["{PROGRAMS}/pascal/hanoi.pas", "{PROGRAMS}/pascal/tak.pas"]
            machines = "samson"
            settings.regstack.policy = ["flush", "lazy", "block"]
            settings.{registers} = "16..20"
            chart = {{y = "cost", beside = "optimum"}}""")
        programs = {Path(row["program"]).name:
                    [each for each in rows if each["program"] == row["program"]]
                    for row in rows}
        drawn = {front["label"]: front["data"] for front in self.chart("pareto")}
        for program, own in programs.items():
            self.assertCountEqual([(point["x"], point["y"]) for point in drawn[program]],
                                  [(row[registers], row["cost"])
                                   for row in front_of(own, registers, "cost")])
            self.assertEqual(dict(self.curves()[f"optimum: {program}"]),
                             {row[registers]: row["optimum"] for row in own})

    def test_other_output_is_flagged(self):
        self.write("m.pas", "program m(output); begin writeln(maxint) end.")
        self.sweep('programs = "m.pas"\nmachines = ["s360", "pdp11", "i8086"]\nsame_output = false')
        self.assertIn("1 point printed something else", self.text("disagreement"))
        self.assertEqual([row["machine"] for row in self.table("others")], ["s360"])

    def test_intervals_ratios_and_means(self):
        rows = self.sweep(TWO_BY_TWO.replace('"pdp11", "samson"', '"i8086"') +
                          f"layouts = 2\nbaseline.{WAITS} = 0")
        intervals = lambda: [pair for curve in self.chart("curves") for pair in curve["intervals"]]
        self.assertEqual(intervals(),
                         [[row["cycles_interval.low"], row["cycles_interval.high"]] for row in rows])
        self.pick("rows", "geometric means over the programs")
        means = with_numbers(self.rows_in("out/means.csv"))
        self.assertEqual(self.curves(), {"ratio": [(row[WAITS], row["ratio"]) for row in means]})
        self.assertEqual(intervals(),
                         [[row["ratio_interval.low"], row["ratio_interval.high"]] for row in means])
        self.assertEqual(with_numbers(self.saved_rows("table")), means)

    def test_a_large_study_loses_no_point(self):
        rows = self.sweep(f'programs = "{PROGRAMS}/pdp11/timed/mark-jmp.mac"\nmax_cycles = 300\n'
                          f'labels.a = "1..7501"\nsettings.{WAITS} = [0, 1, 8, 9]\n'
                          f'chart = {{x = "a", pareto = ["{WAITS}", "cycles"]}}', status=1)
        self.assertEqual(self.figures()["points"], "30,004")
        self.assertEqual(len(self.saved_rows("failures")), sum(row["status"] != "ok" for row in rows))
        self.assertEqual(len(self.saved_rows("front")), 7501)
        self.assertEqual([len(curve["dots"]) for curve in self.chart("curves")], [7501, 7501, 0, 0])
        self.labelled("filters", "a").send_keys("7000\n")
        self.assertEqual([row["a"] for row in self.table("table")], ["7000"] * 4)


if __name__ == "__main__":
    unittest.main()

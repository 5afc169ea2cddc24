"""Do the conventions differ in their calls alone?"""

from statistics import fmean, geometric_mean

import pictures
from figures import (CONVENTION, PHASES, change, code, in_calls, is_faster, is_slower, mean_share,
                     name_of, only, ratio_of, values, where)
from page import Page
from results import Row, means, points


def body_shift(row: Row) -> float:
    return abs(float(row["ratios.body"]) - 1)


def draw_parts(page: Page, runs: dict[str, list[Row]]) -> None:
    columns = {phase: f"phases.{phase}" for phase in PHASES}
    columns |= {part: part for part in ("checks", "body", "library")}
    page.picture("conventions", pictures.stacks(
        "cycles, in % of the default's", list(runs),
        {part: [100 * fmean(row[column] / row["cycles"] * row["ratio"] for row in rows)
                for rows in runs.values()] for part, column in columns.items()}))


def fill(page: Page) -> None:
    larger, small = points("conventions"), points("conventions-small")
    wholes = means("conventions")
    runs, table, bodies = {}, [], []
    odd_programs: dict[str, set[str]] = {}
    for whole in wholes:
        machine, convention = whole["machine"], whole[CONVENTION]
        wanted = {"machine": machine, CONVENTION: convention}
        own = runs[f"{machine} {convention}"] = where(larger, wanted)
        suite = own + where(small, wanted)
        bodies.append(geometric_mean(row["ratios.body"] for row in suite))
        far = max(suite, key=body_shift)
        odd_programs[convention] = {name_of(row["program"]) for row in suite
                                    if body_shift(row) >= 0.1}
        is_default = whole is where(wholes, {"machine": machine})[0]
        table.append([code(machine) if is_default else "", code(convention),
                      f"{mean_share(own, in_calls):.0%}",
                      *([""] * 3 if is_default else [
                          change(whole), f"{bodies[-1] - 1:+.1%}",
                          f"{far['ratios.body'] - 1:+.0%} in {code(name_of(far['program']))}"])])
    page.table("conventions", ["Machine", "Convention", "Share in calls", "Cycles",
                               "Body, all programs", "Body, at the furthest"], table, labels=2)
    draw_parts(page, runs)

    page.claim("no convention moves the body by as much as 10%",
               all(abs(body - 1) < 0.1 for body in bodies))
    page.claim("In none of the larger programs does it move so far",
               all(body_shift(row) < 0.1 for row in larger))
    page.claim("`save-all` and `enter` lose the most",
               {row[CONVENTION] for row in sorted(wholes, key=ratio_of)[-2:]} ==
               {"save-all", "enter"})
    page.claim("`bal` and `os` are quicker than their machines' defaults",
               all(is_faster(only(wholes, {CONVENTION: name})) for name in ("bal", "os")))
    page.claim("both of MARK's sequences are slower",
               all(is_slower(only(wholes, {CONVENTION: name})) for name in ("mark-jmp", "mark-rts")))
    explained = {"fastcall", "frame", "enter", "bal", "os"}
    page.claim("These are all the cases",
               all(odd_programs[name] <= {"formatter"}
                   for name in values(wholes, CONVENTION) if name not in explained))

"""Which x86 convention is quickest?"""

import pictures
from figures import (CONVENTION, change, code, interval, is_faster, is_slower, name_of, only,
                     ratio_of, values, where)
from page import Page
from results import means, points

CONTROLS = ("cdecl", "frame")


def fill(page: Page) -> None:
    rows, wholes = points("x86-conventions"), means("x86-conventions")
    conventions = [name for name in values(rows, CONVENTION) if name not in CONTROLS]
    names = [name_of(program) for program in values(rows, "program")]
    at = {(name_of(row["program"]), row[CONVENTION]): row for row in rows}
    page.picture("x86-conventions", pictures.bars("cycles over those of the control", names, {
        convention: [interval(at[name, convention]) for name in names]
        for convention in conventions}))
    page.table("programs", ["Program", *map(code, conventions)], [
        *([code(name), *(change(at[name, convention]) for convention in conventions)]
          for name in names),
        ["**Geometric mean**",
         *(change(only(wholes, {CONVENTION: convention})) for convention in conventions)]])

    page.claim("Arguments in registers win on both cores, in every program",
               all(is_faster(at[name, convention])
                   for name in names for convention in ("fastcall", "sysv")))
    page.claim("They gain the most in `tak`",
               all(min(names, key=lambda name: ratio_of(at[name, convention])) == "tak"
                   for convention in ("fastcall", "sysv")))
    page.claim("`fastcall` beats `stdcall` too",
               all(at[name, "fastcall"]["ratio"] < at[name, "stdcall"]["ratio"] for name in names))
    page.claim("`enter` loses everywhere, and least in `nesting`",
               all(map(is_slower, where(rows, {CONVENTION: "enter"}))) and
               min(names, key=lambda name: ratio_of(at[name, "enter"])) == "nesting")
    page.claim("every layout takes the same cycles",
               all(row["cycles_interval.high"] == row["cycles"] for row in rows))

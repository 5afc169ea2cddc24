"""Does MARK ever pay?"""

import pictures
from figures import CONVENTION, WAITS, change, code, is_slower, only, ratio_of, values, where
from page import Page
from results import means, points


def fill(page: Page) -> None:
    calls, wholes = points("mark"), means("mark-programs")
    sequences, waits = values(calls, "sequence"), values(calls, WAITS)
    marks, counts = sequences[1:], values(calls, "arguments")

    def extra(sequence: str, wait: int, arguments: int) -> int:
        one, control = (only(calls, {"sequence": name, WAITS: wait, "arguments": arguments})
                        for name in (sequence, "jsr"))
        return int(one["cycles"] - control["cycles"])

    page.picture("mark", pictures.curves("arguments", "cycles", {
        f"{sequence}, {wait} wait states":
            [(row["arguments"], row["cycles"])
             for row in where(calls, {"sequence": sequence, WAITS: wait})]
        for wait in waits[:2] for sequence in sequences}))
    page.table("call", ["Cycles more than `jsr`", *(f"{wait} wait states" for wait in waits)],
               [[f"{code(sequence)}, {arguments} arguments",
                 *(extra(sequence, wait, arguments) for wait in waits)]
                for sequence in marks for arguments in (0, 2, 16)])
    page.table("programs", ["Whole programs, against `jsr`", *map(code, marks)],
               [[memory, *(change(only(wholes, {"memory": memory, CONVENTION: sequence}))
                           for sequence in marks)] for memory in values(wholes, "memory")])

    page.claim("MARK is slower with any number of arguments, and in every program",
               all(is_slower(row) for row in calls + points("mark-programs")
                   if row.get("sequence", row.get(CONVENTION)) in marks))
    page.claim("the gap does not close as they grow",
               all(extra(sequence, wait, counts[-1]) >= extra(sequence, wait, 2)
                   for sequence in marks for wait in waits))
    page.claim("slower memory widens it",
               all(extra(sequence, waits[-1], count) > extra(sequence, 0, count)
                   for sequence in marks for count in counts))
    page.claim("A split cache makes it worse",
               all("cache.split" in max(where(wholes, {CONVENTION: sequence}), key=ratio_of)
                   for sequence in marks))

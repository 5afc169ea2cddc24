"""What does tracking the base register save?"""

import pictures
from figures import LEVEL, change, code, is_slower, only, ratio_of, values, where
from page import Page
from results import means, points

TRACKED, UNTRACKED = "display, tracked", "display, untracked"


def fill(page: Page) -> None:
    rows, wholes, loops = points("base-tracking"), means("base-tracking"), points("bases")
    levels = values(rows, LEVEL)

    def ratio(scheme: str, level: int) -> float:
        return ratio_of(only(wholes, {"scheme": scheme, LEVEL: level}))

    def saved(level: int) -> float:
        return 1 - ratio(TRACKED, level) / ratio(UNTRACKED, level)

    def outcomes(level: int) -> list[float]:
        return [sum(row.get(f"counters.compiler.checkr3.{name}", 0)
                    for row in where(rows, {"scheme": TRACKED, LEVEL: level}))
                for name in ("nothing", "load", "checkbp")]

    page.table("programs", [code(LEVEL), "Untracked, against `os`", "Tracked, against `os`",
                            "Tracking saves"],
               [[level, *(change(only(wholes, {"scheme": scheme, LEVEL: level}))
                          for scheme in (UNTRACKED, TRACKED)), f"{saved(level):.0%}"]
                for level in levels])
    page.table("outcomes", [code(LEVEL), "Accesses", "Need nothing", "Need a load", "Need CHECKBP"],
               [[level, f"{sum(counts):,.0f}", *(f"{count / sum(counts):.0%}" for count in counts)]
                for level, counts in zip(levels, map(outcomes, levels))])
    page.picture("base-tracking", pictures.curves("levels of nesting", "thousands of cycles", {
        f"{scheme}, {4 * words:,} bytes":
            [(row["levels"], row["cycles"] / 1000)
             for row in where(loops, {"scheme": scheme, "frame_words": words})]
        for scheme, words in values(loops, "scheme", "frame_words")}))

    page.claim("It saves much of the run", all(saved(level) > 0.25 for level in levels))
    page.claim("the display still loses to `os`",
               all(map(is_slower, where(wholes, {"scheme": TRACKED}))))
    page.claim("Tracking saves more at level 0", saved(0) > saved(1))
    page.claim("Most accesses need no code", all(outcomes(level)[0] > sum(outcomes(level)) / 2
                                                 for level in levels))
    page.claim("only keeps up with `os` while one base reaches every variable",
               all(row["ratio"] < 1.05 if (row["levels"], row["frame_words"]) == (1, 100)
                   else is_slower(row) for row in where(loops, {"scheme": TRACKED})))

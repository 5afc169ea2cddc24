"""A page of the manual, some of whose parts are made from results."""

import re
import subprocess
import textwrap
from collections.abc import Sequence
from pathlib import Path

from results import ROOT, digest

SECTIONS = ["Method", "Answer", "What could make it wrong"]


class Page:
    """A generated block stands between <!-- generated: NAME --> and <!-- end -->."""

    def __init__(self, name: str) -> None:
        self.path = ROOT / f"docs/studies/{name}.md"
        self.text = self.path.read_text()
        self.unfilled = set(re.findall(r"<!-- generated: (\S+) -->", self.text))
        self.pictures: dict[Path, str] = {}
        self.mistakes: list[str] = []

    def block(self, name: str, text: str) -> None:
        if name not in self.unfilled:
            self.mistakes.append(f'it has no place for the block "{name}"')
        self.unfilled.discard(name)
        self.text = re.sub(rf"(<!-- generated: {name} -->\n).*?(<!-- end -->)",
                           lambda found: f"{found[1]}\n{text}\n\n{found[2]}", self.text,
                           count=1, flags=re.DOTALL)

    def paragraph(self, name: str, text: str) -> None:
        self.block(name, textwrap.fill(text, 104, break_on_hyphens=False))

    def table(self, name: str, header: Sequence[str], rows: Sequence[Sequence[object]],
              labels: int = 1) -> None:
        """The first columns are labels, and the others figures."""
        rule = ["---"] * labels + ["---:"] * (len(header) - labels)
        self.block(name, "\n".join("| " + " | ".join(map(str, row)) + " |"
                                   for row in [header, rule, *rows]))

    def picture(self, name: str, script: str) -> None:
        self.pictures[ROOT / f"docs/pictures/{name}.svg"] = script

    def claim(self, words: str, holds: bool) -> None:
        """The page says these words, and they must be true of the results."""
        if words not in " ".join(self.text.split()):
            self.mistakes.append(f'it no longer says "{words}"')
        elif not holds:
            self.mistakes.append(f'the results no longer bear out "{words}"')

    def write(self) -> None:
        self.path.write_text(self.text)
        for path, script in self.pictures.items():
            drawn = subprocess.run(["gnuplot"], input=script, stdout=subprocess.PIPE, text=True,
                                   check=True)
            path.write_text(drawn.stdout + stamp_of(script))

    def faults(self) -> list[str]:
        faults = self.mistakes + [f'nothing makes the block "{name}"' for name in self.unfilled]
        faults += [f'it has no section "{name}"' for name in SECTIONS
                   if f"\n## {name}\n" not in self.text]
        if self.text != self.path.read_text():
            faults.append("a table is not that of the stored results")
        faults += [f"{path.name} is not that of the stored results"
                   for path, script in self.pictures.items()
                   if not path.exists() or not path.read_text().endswith(stamp_of(script))]
        return [f"{self.path.relative_to(ROOT)}: {fault}" for fault in faults]


def stamp_of(script: str) -> str:
    """Versions of gnuplot draw differently, so a picture is known by what it was drawn from."""
    return f"<!-- drawn from {digest(script)} -->\n"

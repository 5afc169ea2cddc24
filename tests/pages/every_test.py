"""What every kind of page must do."""

import unittest

from browser import PageTest, set_screen
from selenium.webdriver import ActionChains, Keys

PAGES = ["run.html", "compare.html", "diff.html", "sweep.html"]


def brightness(colour):
    return sum(map(int, colour.removeprefix("rgb(").removesuffix(")").split(","))) / 765


class EveryPage(PageTest):
    def make_pages(self, program="fib.pas", machine="samson", more=""):
        self.write("s.toml", f"programs = ['{program}']\nmachines = '{machine}'\n"
                             f"settings.memory.wait_states = [0, 1]\n{more}")
        self.shell(f"""cp $P/pascal/fib.pas .; p='{program}'; m='--machine {machine}'
            callsim run "$p" $m --report run.html --stats a.json --lines &&
            callsim run "$p" $m --set memory.wait_states=1 --stats b.json --lines &&
            callsim diff a.json b.json --report diff.html &&
            callsim compare "$p" $m --report compare.html &&
            callsim sweep s.toml -o out --report sweep.html""")

    def press(self, key):
        ActionChains(self.browser).send_keys(key).perform()

    def test_markup_stays_text(self):
        name = "</script><img src=x>"
        (self.folder / "<").mkdir()
        self.write(f"{name}.c", f'void f(void) __asm__("\\"{name}\\""); void f(void) {{}}\n'
                                "int main(void) { f(); }")
        self.make_pages(f"{name}.c", "x86-64", f"title = '{name}'\nlabels.'=a' = ['{name}', '=1+1']")
        for page in PAGES:
            with self.subTest(page=page):
                self.open(page)
                self.assertEqual(self.js("document.images.length"), 0)
                self.assertIn(name, self.js("document.querySelector('main').textContent"))
        self.assertEqual([row["'=a"] for row in self.saved_rows("table")],
                         [row["'=a"] for row in self.rows_in("out/results.csv")])

    def test_a_page_opens_however_little_there_is_to_show(self):
        self.write("t.trace", "call f 2\nret\n")
        self.write("one.toml", "programs = 'p.mac'")
        self.write("failed.toml", "programs = 'p.mac'\nmax_cycles = 1\nlabels.a = ['x', 'y']")
        self.write("trace.toml", "traces = 't.trace'\nchart = {x = 'none', y = 'such'}")
        self.write("p.mac", "START: NOP\n HALT\n .END START\n")
        for command, status in [
                ("run p.mac --max-cycles 0", 3), ("run p.mac", 0), ("run $P/samson/deep.sam", 0),
                ("compare p.mac --max-cycles 1", 3), ("sweep one.toml -o out", 0),
                ("sweep failed.toml -o out", 1), ("sweep trace.toml -o out", 0)]:
            with self.subTest(command=command):
                self.shell(f"callsim {command} --report r.html", status)
                self.open("r.html")
                self.assertIn(command.split()[0], self.command())
                self.assertEqual(self.browser.get_log("browser"), [])

    def test_nothing_is_clipped_on_a_phone(self):
        self.make_pages()
        set_screen(self.browser, width=390)
        for page in PAGES:
            with self.subTest(page=page):
                self.open(page)
                self.js("document.querySelectorAll('details').forEach((each) => each.open = true)")
                self.assertEqual(self.js(
                    "[...document.querySelectorAll('main *:not(.scroll *)')].filter((each) =>"
                    "each.getBoundingClientRect().right > document.documentElement.clientWidth)"
                    ".map((each) => each.outerHTML.slice(0, 80))"), [])

    def test_the_theme_follows_the_readers_and_charts_can_be_saved(self):
        self.make_pages()
        for page in PAGES:
            self.open(page)
            chart = self.js("document.querySelector('canvas').id")
            for theme in "dark", "light":
                set_screen(self.browser, theme=theme)
                ink = "#a9b4c2" if theme == "dark" else "#525e6d"
                self.wait_until(
                    lambda: self.js(f"Chart.getChart('{chart}').options.scales.x.ticks.color") == ink)
                paper = self.js("getComputedStyle(document.body).backgroundColor")
                self.assertEqual(brightness(paper) < 0.5, theme == "dark")
            picture = self.save(f"{chart}-picture", f"{chart}.png").read_bytes()
            self.assertTrue(picture.startswith(b"\x89PNG"))
            self.assertGreater(len(picture), 4000)

    def test_the_keyboard_reaches_each_control_and_keeps_a_visible_focus(self):
        self.make_pages()
        for page in PAGES:
            self.open(page)
            pressed = 0
            self.press(Keys.TAB)
            while self.js("document.activeElement !== document.body"):
                name, tag, outline = self.js("[document.activeElement.id, document.activeElement.tagName,"
                                             "getComputedStyle(document.activeElement).outlineWidth]")
                self.assertEqual(outline, "3px", name)
                is_tried = not name.endswith(("-csv", "-picture")) and not name.startswith("burst-") \
                    and ("-sort-" not in name or name.endswith("-sort-0"))
                if tag in ("BUTTON", "INPUT", "SELECT") and is_tried:
                    self.press(Keys.DOWN if tag == "SELECT" else Keys.SPACE)
                    self.assertEqual(self.js("document.activeElement.id"), name)
                    pressed += 1
                self.press(Keys.TAB)
            self.assertGreater(pressed, 2, page)


if __name__ == "__main__":
    unittest.main()

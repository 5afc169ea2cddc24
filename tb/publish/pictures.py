"""Scripts for gnuplot that draw an SVG picture."""

from collections.abc import Iterable, Mapping, Sequence

Bar = tuple[float, float, float]  # a value, and the ends of its interval

COLOURS = ["#3b76b8", "#ee8a2e", "#4c9f58", "#d4504c", "#8d6bb8", "#3aa9b3", "#dfb92c", "#7d8894"]


def script(up: str, settings: str, rows: Iterable[Sequence[str | float]], plots: list[str]) -> str:
    data = "\n".join(" ".join(f'"{cell}"' if isinstance(cell, str) else f"{cell:.6g}"
                              for cell in row) for row in rows)
    return f"""set terminal svg size 860,400 font "sans-serif,13" background "white" noenhanced
set border 3 linecolor "#7d8894"
set tics nomirror textcolor "#39434f"
set grid ytics linetype 1 linecolor "#e3e6ea"
set key outside below horizontal Left reverse samplen 2 width 1 height 1
set style fill solid noborder
set yrange [0:*]
set ylabel "{up}"
{settings}
$data << END
{data}
END
plot {", ".join(plots)}
"""


def curves(across: str, up: str, series: Mapping[str, Sequence[tuple[float, float]]],
           more_settings: str = "") -> str:
    """From each curve's name to its (x, y) pairs."""
    rows: list[Sequence[float]] = []
    for pairs in series.values():
        rows += [*pairs, (), ()]
    ticks = ", ".join(map(str, sorted({x for pairs in series.values() for x, _ in pairs})))
    settings = f'set xlabel "{across}"\nset xtics ({ticks})\n'
    return script(up, settings + more_settings, rows, [
        f'$data index {index} with linespoints linewidth 2 pointtype {5 + 2 * (index % 5)} '
        f'pointsize 0.6 linecolor "{COLOURS[index]}" title "{name}"'
        for index, name in enumerate(series)])


def bars(up: str, groups: Sequence[str], series: Mapping[str, Sequence[Bar]]) -> str:
    """From each series' name to its bar in each group."""
    rows = [[group, *(end for bar in group_bars for end in bar)]
            for group, *group_bars in zip(groups, *series.values())]
    settings = ("set style histogram errorbars gap 1 linewidth 1\n"
                f"set xrange [-0.6:{len(groups) - 0.4}]\n"
                'set style fill solid border linecolor "#39434f"')
    return script(up, settings, rows, [
        f'$data using {3 * index + 2}:{3 * index + 3}:{3 * index + 4}:xtic(1) with histograms '
        f'linecolor "{COLOURS[index]}" title "{name}"' for index, name in enumerate(series)])


def stacks(up: str, groups: Sequence[str], series: Mapping[str, Sequence[float]]) -> str:
    """From each layer's name to its value in each group."""
    settings = ("set style histogram rowstacked\nset boxwidth 0.75\nset xtics rotate by 45 right\n"
                f"set xrange [-0.6:{len(groups) - 0.4}]\nset key outside right vertical invert")
    return script(up, settings, zip(groups, *series.values()), [
        f'$data using {index + 2}:xtic(1) with histograms linecolor "{COLOURS[index]}" '
        f'title "{name}"' for index, name in enumerate(series)])

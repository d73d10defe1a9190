"""A simulation as one self-contained SVG picture."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from math import ceil, floor, log10

from paigow_tools.strategy.simulation import Simulation

WIDTH, HEIGHT = 900, 400
PANEL_WIDTH, PANEL_TOP, PANEL_BOTTOM = 360, 100, 340
MAX_BARS = 60
# Jackpots would squeeze every ordinary result into one bar, so the far tails join the outer bars.
TAIL_SHARE = 0.001

_WIN, _LOSS, _DRAW, _INK = "#1b6ca8", "#c8552b", "#8a8f98", "#22262b"


@dataclass(frozen=True)
class _Panel:
    left: int
    x_range: tuple[float, float]
    y_range: tuple[float, float]

    def x(self, value: float) -> float:
        low, high = self.x_range
        return round(self.left + PANEL_WIDTH * (value - low) / (high - low), 1)

    def y(self, value: float) -> float:
        low, high = self.y_range
        return round(PANEL_BOTTOM - (PANEL_BOTTOM - PANEL_TOP) * (value - low) / (high - low), 1)

    def axes(self, title: str, x_label: str, y_unit: str) -> Iterator[str]:
        yield _text(self.left, PANEL_TOP - 16, title, "start", 'font-weight="600"')
        yield _text(self.left + PANEL_WIDTH / 2, PANEL_BOTTOM + 40, x_label)
        for tick in _ticks(*self.y_range):
            colour = "#e1e4e8" if tick else _DRAW
            yield f'<path d="M{self.left} {self.y(tick)}h{PANEL_WIDTH}" stroke="{colour}"/>'
            yield _text(self.left - 8, self.y(tick) + 4, f"{tick:g}{y_unit}", "end")
        for tick in _ticks(*self.x_range):
            yield _text(self.x(tick), PANEL_BOTTOM + 18, f"{tick:g}")


def plot(simulation: Simulation, title: str) -> str:
    """Draws how single rounds end, beside how the total spreads over a sitting."""
    summary = (
        f"Expected {simulation.expected:+.4f} ± {simulation.margin:.4f} bets a round. "
        f"A stack of {simulation.stacks[95]:g} bets lasts 95% of sittings."
    )
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
        f'font-family="sans-serif" font-size="13" fill="{_INK}">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>',
        _text(20, 28, title, "start", 'font-size="16" font-weight="600"'),
        _text(20, 50, summary, "start"),
        *_histogram(simulation.results),
        *_fan(simulation),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _histogram(results: dict[float, float]) -> Iterator[str]:
    low, high = _without_tails(results)
    width = max(1, ceil((high - low) / MAX_BARS))
    bars: defaultdict[int, float] = defaultdict(float)
    for amount, share in results.items():
        bars[round(min(max(amount, low), high) / width) * width] += 100 * share
    panel = _Panel(65, (min(bars) - width, max(bars) + width), (0, max(bars.values()) * 1.1))
    yield from panel.axes("How often a round ends with each result", "bets won", "%")
    for amount, percent in bars.items():
        left, right = panel.x(amount - 0.42 * width), panel.x(amount + 0.42 * width)
        colour = _WIN if amount > 0 else _LOSS if amount < 0 else _DRAW
        outline = f"M{left} {PANEL_BOTTOM}V{panel.y(percent)}H{right}V{PANEL_BOTTOM}z"
        yield f'<path d="{outline}" fill="{colour}"/>'


def _fan(simulation: Simulation) -> Iterator[str]:
    paths, rounds = simulation.paths, simulation.sitting_rounds
    low, high = min(*paths[5], -1), max(*paths[95], 1)
    panel = _Panel(495, (0, rounds), (low * 1.1, high * 1.1))
    yield from panel.axes("Bets won so far, by percentile of sittings", "rounds played", "")
    points = {
        percentile: [f"{panel.x(played)},{panel.y(total)}" for played, total in enumerate(path)]
        for percentile, path in paths.items()
    }
    for lower, upper in ((5, 95), (25, 75)):
        outline = " ".join(points[lower] + points[upper][::-1])
        yield f'<polygon points="{outline}" fill="{_WIN}" fill-opacity="0.2"/>'
    median = " ".join(points[50])
    yield f'<polyline points="{median}" fill="none" stroke="{_WIN}" stroke-width="2"/>'
    for percentile, path in paths.items():
        yield _text(panel.x(rounds) + 5, panel.y(path[-1]) + 4, f"{percentile}%", "start")


def _without_tails(results: dict[float, float]) -> tuple[float, float]:
    def first_past_the_tail(amounts: list[float]) -> float:
        passed = 0.0
        return next(a for a in amounts if (passed := passed + results[a]) > TAIL_SHARE)

    return first_past_the_tail(sorted(results)), first_past_the_tail(sorted(results, reverse=True))


def _ticks(low: float, high: float) -> list[float]:
    """Picks about six round numbers for an axis."""
    rough = max((high - low) / 7, 1)
    step = next(s for m in (1, 2, 5, 10) if (s := m * 10 ** floor(log10(rough))) >= rough)
    return [step * i for i in range(ceil(low / step), floor(high / step) + 1)]


def _text(x: float, y: float, words: str, anchor: str = "middle", style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" {style}>{escape(words)}</text>'

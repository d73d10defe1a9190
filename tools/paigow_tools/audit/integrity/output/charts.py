"""Draws who fed whom, and a suspect's odds over time, as SVG."""

from collections import defaultdict
from collections.abc import Sequence
from html import escape
from math import ceil, log

from paigow_tools.audit.integrity.suspects import Suspect
from paigow_tools.audit.integrity.timelines import Timeline
from paigow_tools.output.text import local_time, printable

WIDTH, HEIGHT = 520, 200
LEFT, RIGHT, TOP, BOTTOM = 64, 10, 12, 24
FLOWS_WIDTH, BOX_WIDTH, BOX_HEIGHT, FIGURE_WIDTH, ROW = 580, 146, 26, 80, 34
FEEDERS_DRAWN = 10
WIDEST_BAND = 18


def feeding_charts(suspects: Sequence[Suspect]) -> list[str]:
    """Draws a chart for each receiver, and for each group among whom the log cannot choose."""
    charts, unresolved = [], defaultdict(list)
    named = {suspect.player_id for suspect in suspects}
    explained = {feeder for suspect in suspects for feeder in suspect.fed_by}
    for suspect in suspects:
        if suspect.fed_by:
            fed = {feeder: {suspect.player_id: chips} for feeder, chips in suspect.fed_by.items()}
            charts.append(_flows(fed, named, "receiver", "Chips lost to the receiver."))
        elif suspect.fed and suspect.player_id not in explained:
            unresolved[tuple(suspect.fed)].append(suspect)
    for feeders in unresolved.values():
        fed = {feeder.player_id: feeder.fed for feeder in feeders}
        charts.append(_flows(fed, named, "unnamed", "Any of these could be the receiver."))
    return charts


def _flows(fed: dict[str, dict[str, int]], named: set[str], kind: str, caption: str) -> str:
    """Draws feeders on the left and gainers on the right, joined by bands as wide as the chips."""
    ranked = sorted(fed.items(), key=lambda each: -sum(each[1].values()))
    gainers = list(ranked[0][1])
    if rest := ranked[FEEDERS_DRAWN:]:
        summed = {gainer: sum(chips[gainer] for _, chips in rest) for gainer in gainers}
        ranked[FEEDERS_DRAWN:] = [(f"{len(rest):,} more", summed)]
    height = ROW * max(len(ranked), len(gainers))
    most = max(1, *(chips for _, each in ranked for chips in each.values()))
    start, end = BOX_WIDTH + FIGURE_WIDTH, FLOWS_WIDTH - BOX_WIDTH - FIGURE_WIDTH
    middle = (start + end) / 2

    def level(index: int, count: int) -> float:
        return height / 2 + (index - (count - 1) / 2) * ROW

    parts = []
    for index, (feeder, flows) in enumerate(ranked):
        y = level(index, len(ranked))
        for gainer, chips in flows.items():
            to = level(gainers.index(gainer), len(gainers))
            thickness = max(1, WIDEST_BAND * chips / most)
            curve = f"M{start} {y}C{middle} {y} {middle} {to} {end} {to}"
            parts.append(f'<path class="band {kind}" stroke-width="{thickness:.1f}" d="{curve}"/>')
        parts += (
            _box(1, y, feeder, "feeder" if feeder in named else "unnamed"),
            _text(start - 5, y, f"{-sum(flows.values()):+,}", "end"),
        )
    for index, gainer in enumerate(gainers):
        y, chips = level(index, len(gainers)), sum(flows[gainer] for _, flows in ranked)
        parts += (
            _box(FLOWS_WIDTH - BOX_WIDTH - 1, y, gainer, kind),
            _text(end + 5, y, f"{chips:+,}"),
        )
    drawing = _svg("Chips from each feeder", FLOWS_WIDTH, height, parts)
    return f'<figure>{drawing}<figcaption class="quiet">{caption}</figcaption></figure>'


def odds_chart(timeline: Timeline, log_odds_needed: float) -> str:
    """Draws the odds on a scale of powers of ten, with a line where they raise an alarm."""
    first, last = timeline[0][0], timeline[-1][0]
    needed = log_odds_needed / log(10)
    powers = [(at_ms, max(odds / log(10), 0)) for at_ms, odds in timeline]
    top = 2 * ceil(max(needed * 1.25, *(power for _, power in powers)) / 2)

    def y_of(power: float) -> float:
        return round(HEIGHT - BOTTOM - power / top * (HEIGHT - BOTTOM - TOP), 1)

    def x_of(at_ms: int) -> float:
        return round(LEFT + (at_ms - first) / max(last - first, 1) * (WIDTH - LEFT - RIGHT), 1)

    parts = []
    for power in (0, top // 2, top):
        label = f'10<tspan dy="-5" class="power">{power}</tspan>' if power else "1"
        parts.append(f'<path class="rule" d="M{LEFT} {y_of(power)}H{WIDTH - RIGHT}"/>')
        parts.append(f'<text x="{LEFT - 8}" y="{y_of(power) + 4}" text-anchor="end">{label}</text>')
    points = " ".join(f"{x_of(at_ms)},{y_of(power)}" for at_ms, power in powers)
    parts += (
        f'<polygon class="under" points="{LEFT},{y_of(0)} {points} {x_of(last)},{y_of(0)}"/>',
        f'<polyline class="odds" points="{points}"/>',
        f'<circle class="odds" cx="{x_of(last)}" cy="{y_of(powers[-1][1])}" r="3"/>',
        f'<path class="alarm" d="M{LEFT} {y_of(needed)}H{WIDTH - RIGHT}"/>',
        _text(WIDTH - RIGHT - 4, y_of(needed) - 9, "alarm", "end"),
        _text(LEFT, HEIGHT - 10, local_time(first)[:19]),
        _text(WIDTH - RIGHT, HEIGHT - 10, local_time(last), "end"),
    )
    return _svg("The odds against chance, over time", WIDTH, HEIGHT, parts)


def _box(x: float, y: float, name: str, kind: str) -> str:
    place = f'x="{x}" y="{y - BOX_HEIGHT / 2}" width="{BOX_WIDTH}" height="{BOX_HEIGHT}" rx="5"'
    label = _text(x + BOX_WIDTH / 2, y, printable(name, 18), "middle")
    return f'<g class="player {kind}"><rect {place}/>{label}</g>'


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y + 4:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _svg(title: str, width: int, height: int, parts: list[str]) -> str:
    box = f'viewBox="0 0 {width} {height}"'
    return f'<svg {box} role="img" aria-label="{title}">{"".join(parts)}</svg>'

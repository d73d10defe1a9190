"""Draws the report's charts, as SVG."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from itertools import combinations

from paigow_rules import Category, card, evaluate
from paigow_tools.audit.checks.frequencies import SEVEN_CARD_HANDS
from paigow_tools.audit.report.story import Story

WIDTH, HEIGHT, LEFT, MARGIN = 520, 270, 62, 22
MAX_LINES = 7


def winnings_chart(stories: Sequence[Story]) -> str:
    """Draws the chips won by those who played most, each from their first round to their last."""
    played = Counter(hand.player for story in stories for hand in story.hands)
    lines: dict[str, list[tuple[int, int]]] = {who: [] for who, _ in played.most_common(MAX_LINES)}
    for story in stories:
        for hand in story.hands:
            if (points := lines.get(hand.player)) is not None:
                points += [] if points else [(story.number - 1, 0)]
                points.append((story.number, points[-1][1] + hand.chips))
    if not lines:
        return ""
    first, last = stories[0].number - 1, stories[-1].number
    reach = max(abs(chips) for points in lines.values() for _, chips in points) or 1

    def place(number: int, chips: int) -> tuple[float, float]:
        x = LEFT + (number - first) / (last - first) * (WIDTH - LEFT - 8)
        return round(x, 1), round((HEIGHT - MARGIN) / 2 - chips / reach * (HEIGHT / 2 - MARGIN), 1)

    parts = []
    for chips in (reach, 0, -reach):
        _, y = place(first, chips)
        parts.append(f'<path class="rule" d="M{LEFT} {y}H{WIDTH - 8}"/>')
        parts.append(_label(LEFT - 6, y + 4, f"{chips:+,}" if chips else "0", "end"))
    parts.append(_label(LEFT, HEIGHT - 6, f"round {first + 1:,}"))
    parts.append(_label(WIDTH - 8, HEIGHT - 6, f"round {last:,}", "end"))
    legend = []
    for index, (player, points) in enumerate(lines.items()):
        path = " ".join("{},{}".format(*place(*point)) for point in points)
        parts.append(f'<polyline class="line-{index}" points="{path}"/>')
        legend.append(f'<li class="line-{index}">{escape(player)} {points[-1][1]:+,}</li>')
    return _svg("Chips won so far", parts) + f'<ul class="legend">{"".join(legend)}</ul>'


def categories_chart(stories: Sequence[Story]) -> str:
    seen = Counter(
        max(map(evaluate, combinations(map(card, hand.high + hand.low), 5))).category
        for story in stories
        for hand in story.hands
        if hand.low
    )
    if not seen:
        return ""
    expected = [count / sum(SEVEN_CARD_HANDS) * seen.total() for count in SEVEN_CARD_HANDS]
    left, row = 112, HEIGHT // len(Category)
    scale = (WIDTH - left - 110) / max(*seen.values(), *expected)
    parts: list[str] = []
    for index, kind in enumerate(reversed(Category)):
        y, bar, due = index * row, seen[kind] * scale, expected[kind] * scale
        parts += (
            _label(left - 8, y + 17, kind.label, "end"),
            f'<rect x="{left}" y="{y + 5}" width="{bar:.1f}" height="16"/>',
            f'<path class="due" d="M{left + due:.1f} {y + 2}v22"/>',
            _label(left + max(bar, due) + 8, y + 17, f"{seen[kind]:,} for {expected[kind]:,.1f}"),
        )
    return _svg("Hands dealt, and those expected", parts)


def _label(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _svg(title: str, parts: list[str]) -> str:
    box = f'viewBox="0 0 {WIDTH} {HEIGHT}"'
    return f'<svg {box} role="img" aria-label="{title}">{"".join(parts)}</svg>'

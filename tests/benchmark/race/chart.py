"""Draws the README's chart: a panel of bars for each workload."""

from collections.abc import Iterator
from xml.sax.saxutils import escape

from .rounds import Figures
from .servers import SERVERS
from .targets import Entry

TITLES = {
    "small": "Small call, 32 connections",
    "single": "Small call, 1 connection",
    "result": "57 KB result, 8 connections",
    "arguments": "57 KB of arguments, 8 connections",
}
PANEL_WIDTH, LABEL_WIDTH, BAR_WIDTH, ROW_HEIGHT, MARGIN = 460, 215, 180, 21, 20
OURS, PEER = "#d9480f", "#9aa4af"


def panel(title: str, rates: dict[str, float]) -> Iterator[str]:
    yield f'<text font-weight="bold" font-size="14">{title}</text>'
    fastest = max(1, *rates.values())
    for row, (name, rate) in enumerate(sorted(rates.items(), key=lambda item: -item[1]), 1):
        server, y, width = SERVERS[name], row * ROW_HEIGHT + 4, BAR_WIDTH * rate / fastest
        label = server.label + (f" (JDK {server.jdk})" if server.jdk else "")
        weight, colour = ("bold", OURS) if server.ours else ("normal", PEER)
        yield f'<text x="{LABEL_WIDTH - 6}" y="{y}" text-anchor="end" font-weight="{weight}">{escape(label)}</text>'
        yield f'<rect x="{LABEL_WIDTH}" y="{y - 12}" width="{width:.1f}" height="15" fill="{colour}"/>'
        yield f'<text x="{LABEL_WIDTH + width + 5:.1f}" y="{y}" font-weight="{weight}">{rate:,.0f}</text>'


def chart(results: dict[Entry, Figures]) -> str:
    panels = {
        title: rates
        for name, title in TITLES.items()
        if (
            rates := {
                server: its.calls_a_second for (server, workload), its in results.items() if workload == name
            }
        )
    }
    panel_height = (max(map(len, panels.values()), default=0) + 2) * ROW_HEIGHT
    width, height = 2 * (PANEL_WIDTH + MARGIN), (len(panels) + 1) // 2 * panel_height + 3 * MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img"'
        ' font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1f2328">',
        "<title>Tool calls a second, by server and workload</title>",
        f'<rect width="{width}" height="{height}" rx="6" fill="#fff"/>',
        f'<text x="{MARGIN}" y="28" font-size="16">Tool calls a second (more is better)</text>',
    ]
    for index, (title, rates) in enumerate(panels.items()):
        x, y = MARGIN + index % 2 * PANEL_WIDTH, 3 * MARGIN + index // 2 * panel_height
        lines += [f'<g transform="translate({x} {y})">', *panel(title, rates), "</g>"]
    return "\n".join([*lines, "</svg>", ""])

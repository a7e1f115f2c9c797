#!/usr/bin/env python3
"""Makes docs/screenshot.svg from the real program, run in a private tmux server.

usage: scripts/screenshot.py [BINARY]      the default is target/release/krige
"""
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ARGUMENTS = ["@wave"]
# The keys of each step, and the text that shows it is done.
STEPS = [([], "Data"), (["Enter"] * 3, "log evidence"), (["f"] + ["Right"] * 4, "95%  ")]
COLUMNS, ROWS = 104, 28
WIDTH, HEIGHT, MARGIN = 9, 18, 14
BACKGROUND, FOREGROUND = "#14161a", "#e4e4e4"
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
# The arms of each box-drawing character: left, right, up, down.
ARMS = {"─": "lr", "│": "ud", "┤": "lud", "┬": "lrd", "┴": "lru", "└": "ru"}


@dataclass(frozen=True)
class Pen:
    fore: str = FOREGROUND
    back: str = BACKGROUND
    bold: bool = False
    reverse: bool = False


def capture(binary: str) -> str:
    with tempfile.TemporaryDirectory() as folder:

        def tmux(*words: str) -> str:
            call = ["tmux", "-u", "-f", "/dev/null", "-S", f"{folder}/socket", *words]
            return subprocess.run(call, capture_output=True, encoding="utf-8", check=True).stdout

        command = ["env", "-u", "NO_COLOR", "LC_ALL=C.UTF-8", f"XDG_STATE_HOME={folder}", binary, *ARGUMENTS]
        tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), shlex.join(command))
        try:
            for keys, awaited in STEPS:
                for key in keys:
                    tmux("send-keys", key)
                deadline = time.time() + 30
                while awaited not in tmux("capture-pane", "-p"):
                    if time.time() > deadline:
                        sys.exit(f"the screen never showed {awaited!r}")
                    time.sleep(0.1)
            time.sleep(1)
            return tmux("capture-pane", "-p", "-e", "-N")
        finally:
            tmux("send-keys", "q")


def colour(index: int) -> str:
    """One of xterm's 256 colours, from the cube or the greys."""
    cube = [(index - 16) // step % 6 for step in (36, 6, 1)]
    levels = [8 + 10 * (index - 232)] * 3 if index >= 232 else [level and 55 + 40 * level for level in cube]
    return "#" + bytes(levels).hex()


def restyled(pen: Pen, codes: str) -> Pen:
    for layer, index, code in re.findall(r"([34])8;5;(\d+)|(\d+)", codes or "0"):
        if layer:
            pen = replace(pen, fore=colour(int(index))) if layer == "3" else replace(pen, back=colour(int(index)))
        else:
            pen = {
                "0": Pen(),
                "1": replace(pen, bold=True),
                "7": replace(pen, reverse=True),
                "39": replace(pen, fore=FOREGROUND),
                "49": replace(pen, back=BACKGROUND),
            }.get(code, pen)
    return pen


def cells(screen: str) -> Iterator[tuple[int, int, str, Pen]]:
    """Each character with its left and top edge."""
    pen = Pen()
    for row, line in enumerate(screen.splitlines()):
        column = 0
        for codes, symbol in re.findall(r"\x1b\[([\d;]*)m|(.)", line):
            if symbol:
                yield column * WIDTH, row * HEIGHT, symbol, pen
                column += 1
            else:
                pen = restyled(pen, codes)


def picture(screen: str) -> str:
    """Dots, blocks and rules are drawn as shapes, since fonts differ on them."""
    fills: dict[str, str] = {}
    dots: dict[str, str] = {}
    rules: dict[str, str] = {}
    letters = []

    def add(paths: dict[str, str], paint: str, path: str) -> None:
        paths[paint] = paths.get(paint, "") + path

    for x, y, symbol, pen in cells(screen):
        fore, back = (pen.back, pen.fore) if pen.reverse else (pen.fore, pen.back)
        block = (ord(symbol) - 0x2580) * HEIGHT / 8 if "▁" <= symbol <= "█" else 0
        for paint, top, height in ((back, y, HEIGHT - block), (fore, y + HEIGHT - block, block)):
            if paint != BACKGROUND and height:
                add(fills, paint, f"M{x} {top:g}h{WIDTH}v{height:g}h-{WIDTH}z")
        if "\u2800" <= symbol <= "\u28ff":
            for bit, (across, down) in enumerate(BRAILLE_DOTS):
                if ord(symbol) >> bit & 1:
                    add(dots, fore, f"M{x + (across + 0.5) * WIDTH / 2:g} {y + (down + 0.5) * HEIGHT / 4:g}h.01")
        elif symbol in ARMS:
            reach = {"l": f"H{x}", "r": f"H{x + WIDTH}", "u": f"V{y}", "d": f"V{y + HEIGHT}"}
            add(rules, fore, "".join(f"M{x + WIDTH / 2} {y + HEIGHT / 2 + 0.5}{reach[arm]}" for arm in ARMS[symbol]))
        elif symbol != " " and not block:
            weight = ' font-weight="bold"' if pen.bold else ""
            letters.append(f'<text x="{x}" y="{y + 14}" fill="{fore}"{weight}>{escape(symbol)}</text>')

    width, height = COLUMNS * WIDTH + 2 * MARGIN, ROWS * HEIGHT + 2 * MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">',
        f'<rect width="{width}" height="{height}" rx="8" fill="{BACKGROUND}"/>',
        f'<g transform="translate({MARGIN} {MARGIN})" font-family="DejaVu Sans Mono, Menlo, monospace" font-size="15">',
        *(f'<path fill="{paint}" d="{path}"/>' for paint, path in fills.items()),
        *(f'<path stroke="{paint}" d="{path}"/>' for paint, path in rules.items()),
        *(f'<path stroke="{paint}" stroke-width="3" stroke-linecap="round" d="{path}"/>' for paint, path in dots.items()),
        "".join(letters),
        "</g></svg>\n",
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    program = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "target/release/krige").resolve()
    (ROOT / "docs/screenshot.svg").write_text(picture(capture(str(program))), encoding="utf-8")

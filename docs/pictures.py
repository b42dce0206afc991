"""Draws the README's pictures from real runs: `python docs/pictures.py`, in a checkout, with Chromium."""

import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

ROOT = Path(__file__).resolve().parents[1]
COLUMNS, CHAR_PX, LINE_PX, MARGIN_PX = 112, 8.43, 16, 16
PAGE = f"""<meta charset="utf-8">
<body style="margin:{MARGIN_PX}px;background:{{background}};color:{{foreground}}">
<pre style="margin:0;font:14px/{LINE_PX}px 'DejaVu Sans Mono'">{{code}}</pre>"""
BROWSER = (
    "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --hide-scrollbars"
)
PICTURES = {
    "stress": "stress uva1589 solutions/uva1589/wrong_answer/leg_beside_the_target.py --seed 1",
    "compare": "compare uva1589 --no-groups --fresh",
}


def draw(name: str, words: str, columns: int) -> None:
    env = {**os.environ, "FORCE_COLOR": "1", "COLUMNS": str(columns), "TERM": "xterm-256color"}
    done = subprocess.run(
        [sys.executable, "judge.py", *words.split()], cwd=ROOT, env=env, capture_output=True, text=True
    )
    console = Console(file=io.StringIO(), record=True, width=columns)
    console.print(Text(f"$ python judge.py {words}", "bold"))
    console.print(Text.from_ansi(done.stdout.rstrip()))
    height = console.export_text(clear=False).count("\n") * LINE_PX + 2 * MARGIN_PX
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        page.write_text(console.export_html(theme=MONOKAI, code_format=PAGE, inline_styles=True))
        flags = [f"--user-data-dir={folder}/profile", f"--screenshot={ROOT}/docs/{name}.png"]
        flags += [f"--window-size={int(columns * CHAR_PX) + 2 * MARGIN_PX},{height}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        subprocess.run([*BROWSER.split(), *flags, page.as_uri()], check=True, capture_output=True)


if __name__ == "__main__":
    draw("stress", PICTURES["stress"], COLUMNS)
    draw("compare", PICTURES["compare"], COLUMNS + 8)

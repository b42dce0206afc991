"""Pictures in a kind that a browser or LaTeX shows, made by a common tool if the machine has it, confined."""

import os
import shutil
from functools import lru_cache

from ojharness.errors import JudgeError, UsageError
from ojharness.execution.isolation.one_run import run_once
from ojharness.execution.supervisors.protocol import Caps
from ojharness.execution.toolchains import roots_of
from ojharness.model import MIB
from ojharness.problems.formats.statements.files import MAX_IMAGE_BYTES, Image

_CAPS = Caps(20, 40, 2048 * MIB, MAX_IMAGE_BYTES, 512 * MIB, 64 * MIB)
# What the tools read beside their installation.
_SETTINGS = ("/etc/fonts", "/var/cache/fontconfig", "/usr/local/share/fonts", "/etc/ImageMagick-7")
# For a kind: what it becomes, and commands that do it. Each gets the bytes alone, so that a path or an
# address within the picture leads nowhere.
_TOOLS = {
    "pdf": ("svg", ["pdftocairo -svg -f 1 -l 1 - -"]),
    "svg": ("png", ["rsvg-convert --zoom 3 --background-color white"]),
    **{
        kind: ("png", [f"magick {kind}:-[0] png:-", f"gm convert {kind}:-[0] png:-"])
        for kind in ("gif", "webp", "bmp")
    },
}


@lru_cache(maxsize=8)
def convert_image(image: Image) -> Image:
    """A PDF as SVG, and any other picture as PNG."""
    kind, commands = _TOOLS.get(image.kind, ("png", []))
    remedy = f"put {image.path.stem}.png beside it"
    command = next((words for words in map(str.split, commands) if shutil.which(words[0])), None)
    if command is None:
        tools = "".join(f", or install {line.split()[0]}" for line in commands[:1])
        raise UsageError(f"it is {image.kind.upper()}; {remedy}{tools}")
    tool = os.path.realpath(shutil.which(command[0]) or command[0])
    try:
        stats, output = run_once([tool, *command[1:]], _CAPS, image.data, [*roots_of(tool), *_SETTINGS])
    except JudgeError as error:
        raise UsageError(f"{command[0]} cannot run: {error}; {remedy}") from None
    if not (stats.succeeded and output.size):
        raise UsageError(f"{command[0]} could not convert it; {remedy}")
    return image._replace(kind=kind, data=output.read())

"""What every report is made with."""

import base64
import io
from pathlib import Path

import jinja2
import PIL.Image
import soundfile
from matplotlib.figure import Figure

from ....sensors.files.video import shrunk
from ....sensors.senses import SOUND_HZ, Image, Sound

START = '<!doctype html>\n<html lang="en" data-made-by="toddle">'  # of base.html
SHOWN_SIDE, SMALL_SIDE = 240, 64


def render(template: Path, **values: object) -> str:
    """A template may extend `base.html`."""
    loader = jinja2.FileSystemLoader([template.parent, Path(__file__).parent])
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    return templates.get_template(template.name).render(values)


def drawn(figure: Figure, *, lossless: bool = False) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="webp", dpi=150, pil_kwargs={"lossless": lossless, "quality": 85})
    return embedded(file.getvalue())


def shown(picture: Image) -> str:
    """A small one, such as a memory, keeps every pixel."""
    file, small = io.BytesIO(), max(picture.shape) <= SMALL_SIDE
    PIL.Image.fromarray(shrunk(picture, SHOWN_SIDE)).save(file, "WEBP", lossless=small)
    return embedded(file.getvalue())


def playable(sound: Sound) -> str:
    soundfile.write(file := io.BytesIO(), sound, SOUND_HZ, format="WAV")
    return embedded(file.getvalue(), "wav", "audio")


def embedded(contents: bytes, kind: str = "webp", medium: str = "image") -> str:
    return f"data:{medium}/{kind};base64,{base64.b64encode(contents).decode()}"

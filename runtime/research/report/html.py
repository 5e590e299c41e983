"""What every report is made with."""

import base64
import io
from pathlib import Path

import jinja2
from matplotlib.figure import Figure


def render(template: Path, **values: object) -> str:
    """A template may extend `base.html`."""
    loader = jinja2.FileSystemLoader([template.parent, Path(__file__).parent])
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    return templates.get_template(template.name).render(values)


def drawn(figure: Figure, *, lossless: bool = False) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="webp", dpi=150, pil_kwargs={"lossless": lossless, "quality": 85})
    return embedded(file.getvalue())


def embedded(picture: bytes, kind: str = "webp") -> str:
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"

"""Filling a template, with the run folder's figures and tables inside the page."""

import base64
import io
from pathlib import Path
from typing import Any

import jinja2
from PIL import Image

from syntaxlab.files import atomic_text
from syntaxlab.study import Study

_LOADER = jinja2.PackageLoader("syntaxlab.report", "")
_TEMPLATES = jinja2.Environment(loader=_LOADER, autoescape=True, undefined=jinja2.StrictUndefined)
_TEMPLATES.filters["cells"] = lambda rows, *keys: [[row[key] for key in keys] for row in rows]


def render(template: str, path: Path, values: dict[str, Any]) -> Path:
    with atomic_text(path) as file:
        file.write(_TEMPLATES.get_template(template).render(values))
    return path


def figures(study: Study, names: list[str], captions: dict[str, str]) -> list[dict[str, Any]]:
    found = []
    for name in names:
        if (path := study.folder / "figures" / f"{name}.png").exists():
            small = io.BytesIO()
            with Image.open(path) as image:  # a palette makes it a third of the size
                image.convert("RGB").quantize(256, dither=Image.Dither.NONE).save(small, "png")
            source, width = _inline("image/png", small.getvalue()), image.width * 2 // 3
            found.append({"name": name, "source": source, "caption": captions.get(name, ""), "width": width})
    return found


def downloads(study: Study, names: list[str]) -> list[tuple[str, ...]]:
    def inline(file: str) -> str:
        return _inline("text/plain", (study.folder / "tables" / file).read_bytes())

    return [(name, inline(f"{name}.csv"), inline(f"{name}.tex")) for name in names]


def _inline(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"

"""A study as one HTML page that needs nothing beside it."""

import io
from pathlib import Path

import matplotlib
import numpy as np
import PIL.Image
from matplotlib.figure import Figure
from scipy import sparse

from ..experiments.findings import panels
from ..report.html import drawn, embedded, render
from .lesions import Outcome
from .probes import HIDDEN
from .samples import Array, Samples, classes
from .study import OURS, Study

SIDE, ACROSS = 16, 64  # a place field's bins, and the fields in a row of their sheet
GALLERY, MAX_FIELDS = 24, 2**17


def write(
    path: Path,
    title: str,
    samples: Samples,
    study: Study,
    starts: dict[str, int],
    outcome: Outcome | None,
) -> None:
    count = min(samples.activations.shape[1], MAX_FIELDS)
    page = render(
        Path(__file__).with_name("report.html"),
        title=title,
        study=study,
        ours=OURS,
        kinds=list(HIDDEN),
        episodes=len(np.unique(study.episode)),
        confusion=drawn(_confusion(study), lossless=True),
        sheet=_sheet(samples, count),
        on_a_map=samples.position is not None,
        count=count,
        across=ACROSS,
        starts=list(starts.items()),
        gallery=np.argsort(-study.reliance[:count])[:GALLERY].tolist(),
        outcome=outcome,
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, encoding="utf-8")


def _confusion(study: Study) -> Figure:
    figure, axes = panels(len(HIDDEN), len(study.names), height=4.2)
    for n, one in enumerate(axes):
        column, kind = n // len(HIDDEN), list(HIDDEN)[n % len(HIDDEN)]
        names = study.names[column]
        counts = np.zeros((len(names), len(names)))
        np.add.at(counts, (study.truth[:, column], study.guesses[OURS, kind][:, column]), 1)
        shares = one.imshow(
            counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), "Blues", vmin=0, vmax=1
        )
        ticks = range(0, len(names), -(-len(names) // 16))
        one.set_xticks(ticks, [names[it][:14] for it in ticks], rotation=90, parse_math=False)
        one.set_yticks(ticks, [names[it][:14] for it in ticks], parse_math=False)
        one.set(
            xlabel="guessed",
            ylabel="true",
            title=f"{kind}, column {column + 1}" if len(study.names) > 1 else kind,
        )
    figure.colorbar(shares, ax=axes, shrink=0.6, label="share of the true class")
    return figure


def _sheet(samples: Samples, count: int) -> str:
    """Every neuron's mean activity by place, or else by the target's class, as tiles of one PNG."""
    rows = samples.rows
    if samples.position is None:
        labels, names = classes(samples.target[rows, 0])
        bins, shown = labels, np.tile(np.arange(SIDE) * len(names) // SIDE, SIDE)
    else:
        east, north = (_binned(axis) for axis in samples.position[rows].T)
        bins, shown = (SIDE - 1 - north) * SIDE + east, np.arange(SIDE**2)
    visits = np.bincount(bins, minlength=shown.max() + 1)
    shape = len(visits), len(samples.episode)
    means = (
        sparse.csr_array(((1 / visits[bins]).astype(np.float32), (bins, rows)), shape)
        @ samples.activations
    )
    fields = (means.toarray() if sparse.issparse(means) else means)[:, :count].T
    seen = fields[:, visits > 0]
    fields = (fields - seen.min(axis=1, keepdims=True)) / (
        np.ptp(seen, axis=1, keepdims=True) + 1e-12
    )
    tiles = np.where(visits > 0, 254 * fields.clip(0, 1), 255).astype(np.uint8)[:, shown]
    tiles = np.pad(tiles, ((0, -count % ACROSS), (0, 0))).reshape(-1, ACROSS, SIDE, SIDE)
    sheet = PIL.Image.fromarray(tiles.swapaxes(1, 2).reshape(-1, ACROSS * SIDE))
    colours = matplotlib.colormaps["viridis"](np.linspace(0, 1, 255), bytes=True)[:, :3]
    sheet.putpalette([*colours.ravel().tolist(), 238, 241, 244])
    sheet.save(file := io.BytesIO(), "png")
    return embedded(file.getvalue(), "png")


def _binned(values: Array) -> Array:
    return np.asarray(
        np.rint((values - values.min()) / (np.ptp(values) or 1) * (SIDE - 1)), np.int64
    )

"""A campus from above, with the paths that were driven on it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon

from ....sim.campus import textures
from ....sim.campus.campus import Campus
from ....sim.campus.course import Course, Tracks
from ....sim.campus.light import LIGHTS

MARKS = {
    "obstacles": ("s", 4, "#ff8f1f", "black"),
    "starts": ("o", 6, "white", "black"),
    "goals": ("*", 12, "gold", "black"),
    "interventions": ("X", 9, "#d81b1b", "white"),
}


def course_map(course: Course, light: str, colour: str) -> Figure:
    figure = Figure(figsize=(5.6, 5.6))
    draw(figure.add_axes((0, 0, 1, 1)), course.campus, course.tracks(), light, colour)
    return figure


def draw(axes: Axes, campus: Campus, tracks: Tracks, light: str, colour: str) -> None:
    shown_m = abs(campus.segments).max() + 8
    axes.set(xlim=(-shown_m, shown_m), ylim=(-shown_m, shown_m))
    axes.set_axis_off()
    axes.imshow(
        textures.ground(campus, LIGHTS[light]),
        extent=(-campus.half_m, campus.half_m) * 2,
        alpha=0.75,
    )
    for building in campus.buildings:
        axes.add_patch(Polygon(building.outline, facecolor="#e6e0d4", edgecolor="#6b6257"))
    for tree in campus.trees:
        axes.add_patch(Circle(tuple(tree.position_m), tree.crown_m, color="#2c5f2d"))
    for trail in tracks["trails"]:
        axes.plot(*np.transpose(trail), colour, linewidth=1.4)
    for kind, (marker, size, face, edge) in MARKS.items():
        for east, north in tracks[kind]:
            axes.plot(east, north, marker, markersize=size, color=face, markeredgecolor=edge)
    corner_m = 5 - shown_m
    axes.plot([corner_m, corner_m + 20], [corner_m] * 2, "black", linewidth=2.5)
    axes.text(corner_m + 10, corner_m + 2, "20 m", ha="center")

"""A campus from above, with the paths that were driven on it."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon

from ...sim import textures
from ...sim.campus import HALF_SIZE_M
from ...sim.course import Course
from ...sim.light import LIGHTS

SHOWN_M = 84


def course_map(course: Course, light: str, colour: str) -> Figure:
    campus = course.campus
    figure = Figure(figsize=(5.6, 5.6))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-SHOWN_M, SHOWN_M), ylim=(-SHOWN_M, SHOWN_M))
    axes.set_axis_off()
    axes.imshow(
        textures.ground(campus, LIGHTS[light]), extent=(-HALF_SIZE_M, HALF_SIZE_M) * 2, alpha=0.75
    )
    for building in campus.buildings:
        axes.add_patch(Polygon(building.outline, facecolor="#e6e0d4", edgecolor="#6b6257"))
    for tree in campus.trees:
        axes.add_patch(Circle(tuple(tree.position_m), tree.crown_m, color="#2c5f2d"))
    for attempt in course.attempts:
        for trail in attempt.trails:
            axes.plot(*np.transpose(trail), colour, linewidth=1.4)
        axes.plot(*attempt.route.points[0], "o", color="white", markeredgecolor="black", zorder=3)
        axes.plot(
            *attempt.route.points[-1],
            "*",
            color="gold",
            markeredgecolor="black",
            markersize=12,
            zorder=3,
        )
        for intervention in attempt.interventions:
            axes.plot(
                *intervention.position_m,
                "X",
                color="#d81b1b",
                markeredgecolor="white",
                markersize=9,
                zorder=4,
            )
    axes.plot([-78, -58], [-80, -80], "black", linewidth=2.5)
    axes.text(-68, -78, "20 m", ha="center")
    return figure

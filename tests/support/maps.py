"""A made-up town, in OpenStreetMap's XML."""

from itertools import product

import numpy as np

from toddle.sensors.maps.geo import Frame, Place

FRAME = Frame(Place(48.0, 11.0))
BLOCK_M = 45


def place(east, north):
    return Place(*FRAME.places([east, north]).tolist())


def write_town(path):
    """Footways on a grid from −90 to 90 m, a building, a café, an island and a private short cut.

    As in real exports, ways come first, and one of them runs off the edge.
    """
    steps = range(-2, 3)
    number = {cell: n for n, cell in enumerate(product(steps, steps), 1)}
    nodes = {n: np.multiply(cell, BLOCK_M) for cell, n in number.items()}
    nodes |= {31: (400, 0), 32: (450, 0), 41: (5, 1), 42: (30, 1), 43: (30, 30), 44: (5, 30)}
    footway = {"highway": "footway"}
    ways = [([number[x, y] for x in steps] + [999], footway) for y in steps]
    ways += [([number[x, y] for y in steps], footway) for x in steps]
    ways[1] = ways[1][0], footway | {"name": "High Street"}  # 45 m to the south
    ways[7] = ways[7][0], footway | {"name": "Mill Lane"}  # north through the middle
    ways += [([31, 32], footway), ([41, 42, 43, 44, 41], {"building": "yes"})]
    ways += [([number[-1, -1], number[0, 0]], footway | {"access": "private"})]
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<osm version="0.6">']
    for n, (refs, tags) in enumerate(ways, 1):
        inner = [f'<nd ref="{ref}"/>' for ref in refs] + [
            f'<tag k="{k}" v="{v}"/>' for k, v in tags.items()
        ]
        lines.append(f'<way id="{n}">{"".join(inner)}</way>')
    lines += [
        '<node id="{}" lat="{:.7f}" lon="{:.7f}"/>'.format(n, *place(*at))
        for n, at in nodes.items()
    ]
    cafe = '<node id="50" lat="{:.7f}" lon="{:.7f}"><tag k="name" v="Café &lt;Aalto>"/></node>'
    path.write_text("\n".join([*lines, cafe.format(*place(1, -10)), "</osm>"]), encoding="utf-8")
    return path


def write_gpx(path, timed_metres):
    points = (
        '<trkpt lat="{}" lon="{}"><time>2026-01-01T10:{:02}:{:02}Z</time></trkpt>'.format(
            *place(*at), *divmod(second, 60)
        )
        for second, at in timed_metres
    )
    path.write_text(f'<gpx version="1.1"><trk><trkseg>{"".join(points)}</trkseg></trk></gpx>')
    return path

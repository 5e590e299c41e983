"""A frozen step over 10,000 real frames, beside a NumPy scan, on one thread."""

import time

import cv2
import numpy as np
import PIL.Image
from support import SHARED

from toddle import config
from toddle.dn_core import Area, Genome, Network, Zone
from toddle.sensors.retina import Retina

NEURONS, QUERIES, WINNERS = 10_000, 300, 8
SENSES = {
    "plain RGB": lambda rgb: cv2.resize(rgb, (24, 18), interpolation=cv2.INTER_AREA).ravel() / 255,
    "log colour-opponent": Retina(luminance=0.15).see,
    "the tub preset's edges": config.load("tub").tub.retina.see,
}


def compare(taught, queries):
    area = Area({"eye": 1.0}, ("act",), winners=WINNERS, recruit_below=2)
    net = Network(Genome({"eye": taught.shape[1]}, {"act": Zone(2)}, {"see": area}))
    for view in taught:
        net.step({"eye": view}, {"act": [1, 0]})
    units = taught / np.linalg.norm(taught, axis=1, keepdims=True)

    def scan(view):
        matches = units @ view
        best = np.argpartition(-matches, WINNERS)[:WINNERS]
        return best[np.argsort(-matches[best])]

    def step(view):
        return net.step({"eye": view}).winners["see"]

    def seconds(find):
        start = time.perf_counter()
        for view in queries:
            find(view)
        return time.perf_counter() - start

    same = sum(set(step(view)) == set(scan(view)) for view in queries)
    return np.median([seconds(scan) / seconds(step) for _ in range(5)]), same


paths = sorted(
    (SHARED / "driving/carpet/images").glob("*.jpg"), key=lambda p: int(p.name.split("_")[0])
)
frames = [np.asarray(PIL.Image.open(path)) for path in paths[: NEURONS + QUERIES]]
for name, see in SENSES.items():
    ratio, same = compare(*np.split(np.array([see(f) for f in frames], np.float32), [NEURONS]))
    print(f"{name:<24}{ratio:5.1f}× the scan, with the same winners in {same} of {QUERIES}")

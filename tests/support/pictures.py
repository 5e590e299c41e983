"""Made-up things: shapes on a plain ground."""

import cv2
import numpy as np
import PIL.Image

EMPTY, KINDS = "empty", ("bar", "cross", "disc")


def shape(kind, seed=0, *, still=False):
    """Unless it is held `still`, it moves about. All have one colour, so only shape tells them."""
    random = np.random.default_rng(seed)
    picture, ink = np.full((120, 160, 3), (150, 140, 120), np.uint8), (40, 60, 160)
    x, y = (80, 60) if still else random.integers((72, 52), (89, 69)).tolist()
    if kind == "disc":
        cv2.circle(picture, (x, y), 30, ink, -1)
    if kind in ("bar", "cross"):
        cv2.line(picture, (x - 30, y - 30), (x + 30, y + 30), ink, 14)
    if kind == "cross":
        cv2.line(picture, (x - 30, y + 30), (x + 30, y - 30), ink, 14)
    return np.clip(picture + random.normal(0, 2, picture.shape), 0, 255).astype(np.uint8)


def write_things(folder, takes=range(4)):
    for kind in KINDS:
        (folder / kind).mkdir(parents=True)
        for take in takes:
            PIL.Image.fromarray(shape(kind, take)).save(folder / kind / f"{take}.jpg")
    return folder

"""A Donkeycar v2 tub of a made-up track, whose white line shows how to steer."""

import json

import cv2
import numpy as np
import PIL.Image


def frame(steering, seed=0, size=(160, 120)):
    picture = np.full((120, 160, 3), (70, 60, 55), np.uint8)
    picture[:40] = 110, 150, 220
    cv2.line(picture, (80, 119), (round(80 + 70 * steering), 45), (250, 240, 120), 12)
    noise = np.random.default_rng(seed).normal(0, 4, picture.shape)
    return cv2.resize(np.clip(picture + noise, 0, 255).astype(np.uint8), size)


def write_tub(folder, count=120, first=0, size=(160, 120), sign=1):
    (folder / "images").mkdir(parents=True)
    lines = []
    for index in range(first, first + count):
        steering, name = round(0.9 * np.sin(index / 7), 3), f"{index}_cam_image_array_.jpg"
        PIL.Image.fromarray(frame(steering, index, size)).save(folder / "images" / name)
        fields = {"cam/image_array": name, "user/angle": sign * steering, "user/throttle": 0.5}
        lines.append(json.dumps({"_index": index, "user/mode": "user", **fields}))
    (folder / "catalog_0.catalog").write_text("\n".join(lines) + "\n")
    write_manifest(folder)
    return folder


def write_manifest(folder, paths=("catalog_0.catalog",), deleted=()):
    inputs = ["cam/image_array", "user/angle", "user/throttle", "user/mode"]
    last = {"paths": paths, "current_index": 0, "max_len": 1000, "deleted_indexes": deleted}
    lines = [inputs, ["image_array", "float", "float", "str"], {}, {"created_at": 0.0}, last]
    (folder / "manifest.json").write_text("".join(json.dumps(line) + "\n" for line in lines))

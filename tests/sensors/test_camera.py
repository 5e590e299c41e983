from contextlib import closing

import cv2
import numpy as np
from support.cli import eventually
from support.live import write_video

from toddle.runtime.live.doctor import try_camera
from toddle.sensors.devices import camera
from toddle.sensors.devices.camera import Camera

RED = np.full((480, 640, 3), (200, 0, 0), np.uint8)


def test_an_unplugged_camera_says_so_gives_no_stale_frame_and_comes_back(tmp_path, monkeypatch):
    plug = tmp_path / "camera.avi"
    monkeypatch.setattr(camera, "capture", lambda _: cv2.VideoCapture(str(plug)))
    with closing(Camera(0).start()) as webcam:
        eventually(lambda: "unplugged" in webcam.fault)
        write_video(tmp_path / "new.avi", [RED] * 20).rename(plug)
        (picture,) = eventually(lambda: [p for p in [webcam.look()] if p is not None])
        plug.unlink()
        eventually(lambda: webcam.look() is None)
    assert picture.shape == (240, 320, 3)
    assert picture[0, 0].argmax() == 0


def test_the_doctor_tells_a_black_picture_from_a_good_one(tmp_path):
    assert try_camera(Camera(write_video(tmp_path / "red.avi", [RED] * 5))).ok
    finding = try_camera(Camera(write_video(tmp_path / "black.avi", [RED * 0] * 5)))
    assert (finding.ok, finding.detail) == (False, "the picture is black")

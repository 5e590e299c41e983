"""Tries each thing that a live run may need, and says how to mend what fails."""

import socket
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple, TypeVar

import numpy as np

from ...sensors.devices.camera import Camera
from ...sensors.devices.device import Device
from ...sensors.devices.microphone import Microphone, portaudio
from ...sensors.senses import SOUND_HZ, SourceError
from ...sim.bullet import Bullet, SimulatorError

Sample = TypeVar("Sample")

CAMERAS = range(4)
WAKE_S, SAMPLE_S = 5.0, 0.8  # a camera's first frames are dark, while it finds its exposure
BLACK = 12  # of 255
PERMISSION = "On macOS or Windows, allow your terminal to use it in the privacy settings."


class Finding(NamedTuple):
    what: str
    ok: bool
    detail: str
    remedy: str = ""


def examine(port: int) -> list[Finding]:
    return [*_cameras(), *_microphones(), _simulator(), _port(port)]


def try_camera(camera: Camera) -> Finding:
    if not (pictures := _sample(camera, camera.look)):
        remedy = (
            f"Plug one in, and close other programs that use it. {PERMISSION} On Linux, join the "
            "`video` group. Or use --camera sim, or a video file."
        )
        return Finding(camera.name, False, "no picture", remedy)
    height, width, _ = pictures[-1].shape
    if np.quantile(pictures[-1], 0.99) < BLACK:
        remedy = f"Open its shutter or the laptop's lid, and light the room. {PERMISSION}"
        return Finding(camera.name, False, "the picture is black", remedy)
    return Finding(camera.name, True, f"works; Toddle takes {width}×{height} from it")


def try_microphone(microphone: Microphone, title: str) -> Finding:
    if not (blocks := _sample(microphone, microphone.listen)):
        remedy = f"Plug it in, and close other programs that use it. {PERMISSION}"
        return Finding(microphone.name, False, f"{title}: no sound", remedy)
    sound = np.concatenate(blocks)[-SOUND_HZ // 2 :]
    if not sound.any():
        remedy = f"Unmute it, and raise its input level. {PERMISSION}"
        return Finding(microphone.name, False, f"{title}: the sound is all zeros", remedy)
    level_db = 10 * np.log10(np.mean(np.square(sound, dtype=np.float64)))
    return Finding(microphone.name, True, f"{title}: works, at {level_db:.0f} dB of full scale")


def _cameras() -> list[Finding]:
    findings = [try_camera(Camera(number)) for number in CAMERAS]
    return [finding for finding in findings if finding.detail != "no picture"] or findings[:1]


def _microphones() -> Iterator[Finding]:
    try:
        inputs = [device for device in portaudio().query_devices() if device["max_input_channels"]]
    except SourceError as error:
        yield Finding("microphone", False, "cannot be reached", f"{error}.")
        return
    if not inputs:
        yield Finding("microphone", False, "none found", "Plug one in, or give --mic a sound file.")
    for device in inputs:
        yield try_microphone(Microphone(device["index"]), device["name"])


def _sample(device: Device, read: Callable[[], Sample | None]) -> list[Sample]:
    """What it gives in a moment, once it has woken."""
    with closing(device.start()):
        deadline = time.monotonic() + WAKE_S
        while device.fault == "starting" and time.monotonic() < deadline:
            time.sleep(0.02)
        if device.fault:
            return []
        time.sleep(SAMPLE_S)
        return [] if (sample := read()) is None else [sample]


def _simulator() -> Finding:
    try:
        bullet = Bullet()
    except SimulatorError as error:
        return Finding("simulator", False, "missing", f"{str(error).capitalize()}.")
    bullet.getCameraImage(8, 8)
    bullet.disconnect()
    return Finding("simulator", True, "PyBullet works")


def _port(port: int) -> Finding:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        remedy = "`toddle live` will take another, or give it --port."
        return Finding(f"port {port}", False, "in use", remedy)
    return Finding(f"port {port}", True, "free for the console")

"""`toddle live` in a process of its own, and a video for it to look at."""

import cv2

from toddle.runtime.research.bench.process import running

__all__ = ["running", "write_video"]


def write_video(path, frames, fps=30):
    frames = list(frames)
    writer = cv2.VideoWriter(
        str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, frames[0].shape[1::-1]
    )
    for frame in frames:
        writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
    writer.release()
    return path

"""Pictures as a page can show them."""

import base64

import cv2

from ...sensors.senses import Image


def data_url(rgb: Image, format: str = "png") -> str:
    _, file = cv2.imencode(f".{format}", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))
    return f"data:image/{format};base64,{base64.b64encode(file.tobytes()).decode()}"

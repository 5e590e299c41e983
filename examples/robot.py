"""Runs on your robot.  toddle live my.brain --robot tcp://127.0.0.1:5558

It takes the address, and a camera's number or a video file. Put your motors in `drive`.
"""

import json
import signal
import sys
import threading
import time

import cv2
import zmq


def drive(steering, throttle):
    print(f"steering {steering:+.2f} throttle {throttle:+.2f}", flush=True)


def watch():
    """Only the robot can stop itself when the link is down, or its own camera hangs."""
    global deadline
    while True:
        time.sleep(0.02)
        with lock:
            if time.monotonic() > deadline:
                deadline = float("inf")
                drive(0, 0)


lock, deadline = threading.Lock(), float("inf")
threading.Thread(target=watch, daemon=True).start()
for name in {"SIGHUP", "SIGQUIT", "SIGTERM"} & vars(signal).keys():  # end as Ctrl-C does
    signal.signal(getattr(signal, name), signal.default_int_handler)

socket = zmq.Context().socket(zmq.REQ)
socket.linger, socket.req_relaxed, socket.req_correlate = 0, 1, 1  # ask again after no reply
socket.sndhwm = socket.immediate = 1  # and never queue old frames
socket.sndtimeo = socket.rcvtimeo = 300
socket.connect(sys.argv[1] if len(sys.argv) > 1 else "tcp://127.0.0.1:5558")
source = sys.argv[2] if len(sys.argv) > 2 else "0"
camera = cv2.VideoCapture(int(source) if source.isdecimal() else source)
try:
    while (read := camera.read())[0]:
        jpeg = cv2.imencode(".jpg", read[1])[1].tobytes()
        header = {"arrays": [{"name": "jpeg", "dtype": "uint8", "shape": [len(jpeg)]}]}
        try:
            socket.send_multipart([b"frame", json.dumps(header).encode(), jpeg])
            reply = json.loads(socket.recv_multipart()[1])
        except zmq.Again:
            continue
        with lock:
            deadline = time.monotonic() + 0.3
            drive(reply["steering"], reply["throttle"])
finally:
    with lock:
        deadline = float("inf")
        drive(0, 0)

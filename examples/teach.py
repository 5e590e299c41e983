"""Teaches from a terminal.  toddle live my.brain --commands tcp://127.0.0.1:5557

Type `thing mug` or `word left` to teach for three seconds, or `undo`, `freeze`, `stop` or `go`.
"""

import sys
import time

import zmq

SECONDS = 3

socket = zmq.Context().socket(zmq.REQ)
socket.connect(sys.argv[1] if len(sys.argv) > 1 else "tcp://127.0.0.1:5557")
for line in sys.stdin:
    first, _, name = line.strip().partition(" ")
    lesson = {"do": "teach", "values": {first: name}, "seconds": SECONDS}
    socket.send_json({"who": "terminal", **(lesson if name else {"do": first})})
    reply = socket.recv_json()
    if name and reply["ok"]:
        time.sleep(SECONDS)
    print(reply.get("error", "done"), flush=True)

"""Prints what a brain predicts.  toddle live my.brain --publish tcp://127.0.0.1:5556"""

import json
import sys

import numpy as np
import zmq

socket = zmq.Context().socket(zmq.SUB)
socket.connect(sys.argv[1] if len(sys.argv) > 1 else "tcp://127.0.0.1:5556")
socket.subscribe("z")
while True:
    topic, text, *blobs = socket.recv_multipart()
    header = json.loads(text)
    responses = {
        array["name"]: np.frombuffer(blob, array["dtype"]).reshape(array["shape"])
        for array, blob in zip(header["arrays"], blobs, strict=True)
    }
    strongest = {zone: int(response.argmax()) for zone, response in responses.items()}
    print(header["tick"], header["predicted"], "strongest neurons:", strongest, flush=True)

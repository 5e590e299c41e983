"""Teaches two things and names a third picture.  python things.py mug.jpg phone.jpg new.jpg"""

import sys

from PIL import Image

import toddle

with toddle.open("things.brain") as brain:
    brain.teach({"thing": "mug"}, camera=Image.open(sys.argv[1]))
    brain.teach({"thing": "phone"}, camera=Image.open(sys.argv[2]))
    print(brain.predict(camera=Image.open(sys.argv[3]))["thing"])

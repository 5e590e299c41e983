"""Life in real time: devices and robots, and the people and scripts that teach as it goes."""

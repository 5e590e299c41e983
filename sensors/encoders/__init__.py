"""What a body senses, as vectors for X.

An encoder has `encode(value)`, and either a `size`, if that gives one vector, or `ports`, the
sizes of the vectors that it gives by name. It may also have:

    reset()           forget the context
    picture(vector)   draw a memory of its first port, as RGB, for "Why did you do that?"
    prepare()         do slow set-up now, and not in the first tick
    slow = True       in a live run it works beside the loop, and answers a few ticks later
"""

"""Learning with no teacher: from pain and sweet, from novelty alone, and toward a far goal."""

from contextlib import closing

import numpy as np

from ....dn_core import Area, Genome, Zone
from ....sensors.encoders.retina import Retina
from ....sim.campus.layout import generate
from ....sim.campus.light import LIGHTS
from ....sim.campus.roaming import STEERINGS, Roamer, fenced, ground_m2, yard
from ....sim.campus.robot import Robot
from ....sim.campus.world import World
from ....sim.tasks import maze as mazes
from .findings import CONTROL, OURS, Findings, Row, mean, panels
from .lab import Lab, Result
from .variants import newborn

RETINA = Retina(width=6, height=6, crop_top=0.2, dark=8, luminance=0.15, saturation=1.5)
STRAIGHT, SWEET = STEERINGS.index(0), 0.1  # going straight on is a little sweet
GIDDY, GIDDY_AFTER = 0.3, 20  # and that many turns one way, most of a circle, hurt a little
EPISODES, PATIENCE, BABBLE = 30, 2_000, 0.1
EFFORT = 1.0  # the pain of each step in the maze. Without it, a first habit is never given up


def genome(eye: int, actions: int, babble: float, area: Area) -> Genome:
    return Genome({"eye": eye}, {"act": Zone(actions, babble=babble)}, {"life": area})


def roam(seed: int, where: str, motivated: bool, seconds: int, config: str | None) -> Result:
    """In the yard it feels pain and sweet. On the campus it has only its curiosity.

    In the yard both twins are born going straight on. Otherwise an unmotivated one may circle on
    the spot for life, and hit nothing.
    """
    in_yard = where == "yard"
    spans, babble = ((10, 1), 0.05) if in_yard else ((2, 2), 0.015)
    area = Area(
        {"eye": 1.0},
        ("act",),
        recruit_below=0.85,
        pain_span=spans[0],
        sweet_span=spans[1],
        curiosity=float(motivated and not in_yard),
    )
    network = newborn(genome(RETINA.size, len(STEERINGS), babble, area), config)
    with closing(
        World(yard(seed) if in_yard else fenced(generate(seed + 1)), LIGHTS["overcast"])
    ) as world:
        roamer, choices = Roamer(Robot(world), np.random.default_rng(seed)), [STRAIGHT]
        reflex = {"act": network.genome.z["act"].encode(STRAIGHT)} if in_yard else {}
        while roamer.seconds < seconds:
            bump, turns = roamer.sense().bump, np.subtract(choices[-GIDDY_AFTER:], STRAIGHT)
            giddy = abs(turns.sum()) >= GIDDY_AFTER - 2
            feelings = {
                "pain": bool(bump) + GIDDY * giddy,
                "sweet": SWEET * (choices[-1] == STRAIGHT),
            }
            felt = feelings if motivated and in_yard else {}
            out = network.step({"eye": RETINA.encode(roamer.view)}, reflex, learn=True, **felt)
            choices.append(int(out.z["act"].argmax()))
            roamer.act(choices[-1])
            reflex = {}
    times_s, bumps, *_ = np.transpose(roamer.trail)
    fifths = np.histogram(times_s.clip(0, seconds), 5, (0, seconds), weights=bumps)[0]
    spots = np.array(roamer.trail)[:, 2:]
    late = times_s > 0.8 * seconds
    steps_m = np.linalg.norm(np.diff(spots, axis=0), axis=1) * (1 - bumps[1:])
    return {
        "fifths": fifths.tolist(),
        "bumps": fifths[-1],
        "metres": steps_m[late[1:]].sum(),
        "late ground": ground_m2(spots[late]),
        "ground": ground_m2(spots),
        "trail": spots[::3].round(1).tolist(),
    }


def maze(seed: int, config: str | None) -> Result:
    """Both learners see only which cell they are in, and get the same rewards and `BABBLE`."""
    world, cells = mazes.Maze(np.random.default_rng(seed)), mazes.SIDE**2
    area = Area({"eye": 1.0}, ("act",), pain_span=1, sweet_span=PATIENCE)
    network = newborn(genome(cells, len(mazes.MOVES), BABBLE, area), config)
    ours, steps = list[float](), 0
    while len(ours) < EPISODES:
        move = network.step({"eye": world.sense()}, learn=True, pain=EFFORT).z["act"].argmax()
        arrived, steps = world.act(int(move)), steps + 1
        if arrived:
            network.feel(sweet=1)
            network.reset()
        if arrived or steps == PATIENCE:
            ours.append(steps / world.shortest)
            steps = 0
    return {"ours": ours, "q": _q_learning(seed)}


def _q_learning(seed: int) -> list[float]:
    """One step at a time, with a learning rate of 1, which suits a world with no chance in it."""
    world, random = mazes.Maze(np.random.default_rng(seed)), np.random.default_rng([seed, 1])
    q, lengths, steps = np.zeros((mazes.SIDE**2, len(mazes.MOVES))), list[float](), 0
    while len(lengths) < EPISODES:
        values = q[world.cell]
        move = random.choice(np.flatnonzero((values == values.max()) | (random.random() < BABBLE)))
        arrived, steps = world.act(move), steps + 1
        values[move] = 1 if arrived else 0.95 * q[world.cell].max() - EFFORT
        if arrived or steps == PATIENCE:
            lengths.append(steps / world.shortest)
            steps = 0
    return lengths


def run(lab: Lab) -> Findings:
    seeds, lives = lab.seed_range(10), {}
    for where, seconds in (("yard", 750), ("campus", 240)):
        for motivated in (True, False):
            config = lab.config if motivated else None
            lives[where, motivated] = lab.live(
                roam,
                [(seed, where, motivated, 10 if lab.quick else seconds, config) for seed in seeds],
            )
    walks = lab.live(maze, [(seed, lab.config) for seed in seeds])

    def twins(title: str, where: str, key: str, control_is: str) -> Row:
        ours, twin = (
            mean([it[key] for it in lives[where, motivated]]) for motivated in (True, False)
        )
        return Row(title, ours, None, twin, control_is)

    def episodes(title: str, some: slice) -> Row:
        ours, q = (mean([np.mean(it[who][some]) for it in walks]) for who in ("ours", "q"))
        return Row(f"maze: steps ÷ the shortest way, {title}", ours, None, q, "Q-learning")

    rows = [
        twins("yard: collisions in the last fifth", "yard", "bumps", "unmotivated"),
        twins("yard: metres driven forward in the last fifth", "yard", "metres", "unmotivated"),
        twins("yard: m² covered in the last fifth", "yard", "late ground", "unmotivated"),
        twins("yard: m² covered in all", "yard", "ground", "unmotivated"),
        twins("campus, no reward: m² visited", "campus", "ground", "incurious"),
        episodes("first episode", slice(1)),
        episodes("episodes 2 to 10", slice(1, 10)),
        episodes("last five episodes", slice(-5, None)),
    ]
    figure, (bumps, trails, goal) = panels(3)
    for motivated, colour, label in ((True, OURS, "the network"), (False, CONTROL, "its twin")):
        bumps.plot(
            range(1, 6),
            np.mean([it["fifths"] for it in lives["yard", motivated]], axis=0),
            "o-",
            color=colour,
            label=label,
        )
        trails.plot(
            *np.transpose(lives["campus", motivated][0]["trail"]), color=colour, linewidth=0.8
        )
    for who, colour, label in (("ours", OURS, "the network"), ("q", CONTROL, "Q-learning")):
        goal.semilogy(
            range(1, EPISODES + 1),
            np.median([it[who] for it in walks], axis=0),
            color=colour,
            label=label,
        )
    bumps.set(
        title="Pain and sweet",
        xlabel="fifth of its life",
        ylabel="collisions",
        xticks=range(1, 6),
        ylim=(0, None),
    )
    trails.set(
        title="Curiosity alone: the first seed", xlabel="m", aspect="equal", adjustable="datalim"
    )
    goal.set(title="A far goal", xlabel="episode", ylabel="steps ÷ the shortest way")
    for axes in (bumps, goal):
        axes.legend(frameon=False)
    return Findings(rows, figure)

"""Learning with no teacher: from pain and sweet, and toward a far goal."""

from contextlib import closing

import numpy as np

from ....dn_core import Area, Genome, Zone
from ....sensors.encoders.retina import Retina
from ....sim.campus.light import LIGHTS
from ....sim.campus.roaming import STEERINGS, Roamer, ground_m2, yard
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
PEERS = ONE_STEP, REPLAYING = "Q-learning", "Q-learning with replay"
EFFORT = 1.0  # the pain of each step in the maze. Without it, a first habit is never given up


def genome(eye: int, actions: int, babble: float, area: Area) -> Genome:
    return Genome({"eye": eye}, {"act": Zone(actions, babble=babble)}, {"life": area})


def roam(seed: int, motivated: bool, seconds: int, config: str | None) -> Result:
    """Both twins are born going straight on.

    Otherwise an unmotivated one may circle on the spot for life, and hit nothing.
    """
    area = Area({"eye": 1.0}, ("act",), recruit_below=0.85, pain_span=10, sweet_span=1)
    network = newborn(genome(RETINA.size, len(STEERINGS), 0.05, area), config)
    with closing(World(yard(seed), LIGHTS["overcast"])) as world:
        roamer, choices = Roamer(Robot(world), np.random.default_rng(seed)), [STRAIGHT]
        reflex = {"act": network.genome.z["act"].encode(STRAIGHT)}
        while roamer.seconds < seconds:
            bump, turns = roamer.sense().bump, np.subtract(choices[-GIDDY_AFTER:], STRAIGHT)
            giddy = abs(turns.sum()) >= GIDDY_AFTER - 2
            feelings = {
                "pain": bool(bump) + GIDDY * giddy,
                "sweet": SWEET * (choices[-1] == STRAIGHT),
            }
            felt = feelings if motivated else {}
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
    }


def maze(seed: int, config: str | None) -> Result:
    """All learners see only which cell they are in, and get the same rewards and `BABBLE`."""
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
    return {"ours": ours, **{it: _q_learning(seed, replay=it == REPLAYING) for it in PEERS}}


def _q_learning(seed: int, *, replay: bool) -> list[float]:
    """One step at a time, with a learning rate of 1, which suits a world with no chance in it.

    With `replay` it goes over each episode again from its end, so a far reward reaches all of it.
    """
    world, random = mazes.Maze(np.random.default_rng(seed)), np.random.default_rng([seed, 1])
    q, lengths = np.zeros((mazes.SIDE**2, len(mazes.MOVES))), list[float]()
    episode: list[tuple[int, int, int | None]] = []

    def update(cell: int, move: int, after: int | None) -> None:
        q[cell, move] = 1 if after is None else 0.95 * q[after].max() - EFFORT

    while len(lengths) < EPISODES:
        values = q[cell := world.cell]
        move = random.choice(np.flatnonzero((values == values.max()) | (random.random() < BABBLE)))
        episode.append((cell, move, None if (arrived := world.act(move)) else world.cell))
        update(*episode[-1])
        if arrived or len(episode) == PATIENCE:
            for step in reversed(episode if replay else []):
                update(*step)
            lengths.append(len(episode) / world.shortest)
            episode = []
    return lengths


def run(lab: Lab) -> Findings:
    seeds, seconds = lab.fresh_seeds(10), 10 if lab.quick else 750
    ours, twins = (
        lab.live(roam, [(seed, motivated, seconds, config) for seed in seeds])
        for motivated, config in ((True, lab.config), (False, None))
    )
    walks = lab.live(maze, [(seed, lab.config) for seed in seeds])
    rows = [
        Row(
            f"yard: {title}",
            mean([it[key] for it in ours]),
            None,
            mean([it[key] for it in twins]),
            "unmotivated",
        )
        for title, key in (
            ("collisions in the last fifth", "bumps"),
            ("metres driven forward in the last fifth", "metres"),
            ("m² covered in the last fifth", "late ground"),
            ("m² covered in all", "ground"),
        )
    ]
    for title, some in (
        ("first episode", slice(1)),
        ("episodes 2 to 10", slice(1, 10)),
        ("last five episodes", slice(-5, None)),
    ):
        steps = {who: mean([np.mean(it[who][some]) for it in walks]) for who in walks[0]}
        measure = f"maze: steps ÷ the shortest way, {title}"
        rows += [Row(measure, steps["ours"], None, steps[peer], peer) for peer in PEERS]

    figure, (bumps, goal) = panels(2)
    for lives, colour, label in ((ours, OURS, "the network"), (twins, CONTROL, "its twin")):
        fifths = np.mean([it["fifths"] for it in lives], axis=0)
        bumps.plot(range(1, 6), fifths, "o-", color=colour, label=label)
    for who, colour, line in (
        ("ours", OURS, "-"),
        (ONE_STEP, CONTROL, "--"),
        (REPLAYING, CONTROL, "-"),
    ):
        medians = np.median([it[who] for it in walks], axis=0)
        goal.semilogy(range(1, EPISODES + 1), medians, line, color=colour, label=who)
    bumps.set(
        title="Pain and sweet",
        xlabel="fifth of its life",
        ylabel="collisions",
        xticks=range(1, 6),
        ylim=(0, None),
    )
    goal.set(title="A far goal", xlabel="episode", ylabel="steps ÷ the shortest way")
    for axes in (bumps, goal):
        axes.legend(frameon=False)
    return Findings(rows, figure)

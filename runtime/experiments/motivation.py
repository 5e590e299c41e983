"""Learning with no teacher: from pain and sweet, from novelty alone, and toward a far goal."""

from contextlib import closing

import numpy as np

from ...dn_core import Area, Genome, Zone
from ...sensors.retina import Retina
from ...sim import maze as mazes
from ...sim.layout import generate
from ...sim.light import LIGHTS
from ...sim.roaming import STEERINGS, Roamer, fenced, ground_m2, yard
from ...sim.robot import Robot
from ...sim.world import World
from .findings import CONTROL, OURS, Findings, Row, mean, panels
from .lab import Lab, Result
from .variants import newborn

RETINA = Retina(width=12, height=8, crop_top=0.2, dark=8, luminance=0.15, saturation=1.5)
STRAIGHT, SWEET = STEERINGS.index(0), 0.05  # going straight on is a little sweet
EPISODES, PATIENCE, BABBLE = 30, 5_000, 0.1


def genome(eye: int, actions: int, babble: float, area: Area) -> Genome:
    return Genome({"eye": eye}, {"act": Zone(actions, babble=babble)}, {"life": area})


def roam(seed: int, where: str, motivated: bool, steps: int, config: str | None) -> Result:
    """In the yard it feels bumps and sweet. On the campus it has only its curiosity."""
    curious, feeling = motivated and where == "campus", motivated and where == "yard"
    area = Area(
        {"eye": 1.0},
        ("act",),
        winners=3,
        recruit_below=0.8,
        pain_span=7,
        sweet_span=6 if where == "campus" else 1,
        curiosity=0.3 * curious,
    )
    network = newborn(genome(RETINA.size, len(STEERINGS), 0.03, area), config)
    plan = yard(seed) if where == "yard" else fenced(generate(seed + 1))
    with closing(World(plan, LIGHTS["overcast"])) as world:
        roamer, bumps, choice = Roamer(Robot(world), np.random.default_rng(seed)), [False], None
        for _ in range(steps):
            pain, sweet = feeling * bumps[-1], feeling * SWEET * (choice == STRAIGHT)
            roamer.sense()
            out = network.step({"eye": RETINA.see(roamer.view)}, learn=True, pain=pain, sweet=sweet)
            bumps.append(roamer.act(choice := int(out.z["act"].argmax())))
    fifths = [int(fifth.sum()) for fifth in np.array_split(bumps[1:], 5)]
    late = roamer.trail[-steps // 5 :]
    return {
        "fifths": fifths,
        "bumps": fifths[-1],
        "ground": ground_m2(roamer.trail),
        "late ground": ground_m2(late),
        "trail": roamer.trail[::3],
    }


def maze(seed: int, config: str | None) -> Result:
    """Both learners see only which cell they are in, and babble as often."""
    world, cells = mazes.Maze(np.random.default_rng(seed)), mazes.SIDE**2
    area = Area({"eye": 1.0}, ("act",), pain_span=1, sweet_span=PATIENCE)
    network = newborn(genome(cells, len(mazes.MOVES), BABBLE, area), config)
    ours, steps, arrived = list[float](), 0, False
    while len(ours) < EPISODES:
        move = (
            network.step({"eye": world.sense()}, learn=True, sweet=float(arrived)).z["act"].argmax()
        )
        if arrived:
            network.reset()
        arrived, steps = world.act(int(move)), steps + 1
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
        values[move] = 1 if arrived else 0.95 * q[world.cell].max()
        if arrived or steps == PATIENCE:
            lengths.append(steps / world.shortest)
            steps = 0
    return lengths


def run(lab: Lab) -> Findings:
    seeds, lives = lab.seed_range(10), {}
    for where, steps in (("yard", 2_500), ("campus", 1_000)):
        for motivated in (True, False):
            config = lab.config if motivated else None
            lives[where, motivated] = lab.live(
                roam,
                [(seed, where, motivated, 60 if lab.quick else steps, config) for seed in seeds],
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
        twins("yard: m² covered in the last fifth", "yard", "late ground", "unmotivated"),
        twins("yard: m² covered in all", "yard", "ground", "unmotivated"),
        twins("campus, no reward: m² seen", "campus", "ground", "incurious"),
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

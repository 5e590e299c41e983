"""A self-model: a robot feels its battery and its bumps. Does Y hold its present and its future?"""

from contextlib import closing

import numpy as np

from ....dn_core import Area, Genome, Network, Zone
from ....sensors.encoders import body
from ....sim.campus.light import LIGHTS
from ....sim.campus.roaming import REST, STEERINGS, Roamer, yard
from ....sim.campus.robot import Robot
from ....sim.campus.world import World
from ..probing import controls, lesions
from ..probing.samples import Samples, firing_matrix, shifted
from ..probing.study import HISTORY, MAJORITY, OURS, RAW, study
from . import findings
from .findings import Estimate, Findings, Row, mean, panels
from .lab import Lab, Result
from .motivation import RETINA, STRAIGHT, SWEET
from .variants import newborn

OUTINGS, STEPS, SOON = 30, 100, 8
RELIEF = 0.5  # resting is this sweet, on a flat battery


def life(seed: int, feels: bool, scenarios: int, config: str | None) -> Result:
    """Bumps and hunger hurt both twins. Only one has its body's signals in X."""
    reads = {"eye": 1.0, "body": 2.0} if feels else {"eye": 1.0}
    area = Area(
        reads, ("act",), winners=1, recruit_below=0.9 if feels else 0.85, pain_span=10, sweet_span=1
    )
    genome = Genome(
        {"eye": RETINA.size, "body": body.SIZE},
        {"act": Zone(REST + 1, babble=0.05)},
        {"life": area},
    )
    network, random, lived = newborn(genome, config), np.random.default_rng(seed), []
    with closing(World(yard(seed), LIGHTS["overcast"])) as world:
        robot = Robot(world)
        for _ in range(scenarios):
            roamer, choice, robot.battery = Roamer(robot, random), STRAIGHT, random.random()
            network.reset()
            for _ in range(STEPS):
                hunger = body.hunger(senses := roamer.sense())
                x = {
                    "eye": RETINA.encode(roamer.view),
                    "body": body.feel(senses, (*STEERINGS, 0)[choice]),
                }
                pain = bool(senses.bump) + SWEET * hunger * (choice != REST)
                sweet = RELIEF * hunger * (choice == REST) + SWEET * (
                    choice == STRAIGHT and not hunger
                )
                out = network.step(x, learn=True, pain=pain, sweet=sweet)
                roamer.act(choice := int(out.z["act"].argmax()))
                lived.append(
                    (
                        x,
                        out.winners["life"],
                        out.firing["life"],
                        senses.battery,
                        senses.bump,
                        hunger,
                        choice,
                    )
                )
    xs, winners, rates, *signals = zip(*lived, strict=True)
    battery, bump, hungers, choices = map(np.array, signals)
    firing = firing_matrix(
        np.concatenate(winners),
        np.concatenate(rates),
        np.array([*map(len, rates)]),
        network.neurons["life"],
    )
    episode = np.arange(len(xs)) // STEPS
    later, lasts = shifted(episode, SOON)
    targets = {
        "battery now": battery,
        "battery rising soon": battery[later] > battery,
        "a bump now": bump,
        "a bump soon": np.any([bump[shifted(episode, n)[0]] for n in range(1, SOON + 1)], axis=0),
    }
    inputs = np.array([np.concatenate([x[port] for port in reads]) for x in xs])
    given = {"inputs": inputs, "untrained": controls.untrained(inputs, firing)} if feels else {}
    samples = {
        it: Samples(firing, target[:, None], episode, scored=lasts, **given)
        for it, target in targets.items()
    }
    studies = {
        name: study(it, len(xs) // 4)
        for name, it in samples.items()
        if len({*it.target[lasts, 0]}) > 1
    }

    def acts(patient: Network) -> np.ndarray:
        return np.array([patient.step(x).z["act"].argmax() for x in xs[-1_000:]])

    whole, late = acts(network), episode >= scenarios // 2
    rests = choices[late & (hungers > 0)] == REST
    return {
        "scores": {
            name: {read: it.score(read).value for read in (OURS, *it.controls)}
            for name, it in studies.items()
        },
        "hungry": float(np.mean(hungers[late] > 0)),
        "rests": float(np.mean(rests)) if len(rests) else None,
        "lesions": lesions.intervene(
            network,
            {"life": 0},
            samples["battery now"],
            studies["battery now"].reliance,
            lambda it: float(np.mean(acts(it) != whole)),
        ),
    }


def _mean_of(lives: list[Result], key: str) -> Estimate | None:
    """Over the lives in which it could be measured."""
    values = [life[key] for life in lives if life[key] is not None]
    return mean(values) if values else None


def run(lab: Lab) -> Findings:
    scenarios, seeds = 6 if lab.quick else OUTINGS, lab.fresh_seeds(3)
    ours = lab.live(life, [(seed, True, scenarios, lab.config) for seed in seeds])
    numb = lab.live(life, [(seed, False, scenarios, None) for seed in seeds])
    rows = [
        Row(title, _mean_of(ours, key), None, _mean_of(numb, key), "no body in X")
        for title, key in (
            ("later life: steps spent hungry", "hungry"),
            ("later life: rests when hungry", "rests"),
        )
    ]
    targets = [
        name for name in ours[0]["scores"] if all(name in it["scores"] for it in ours + numb)
    ]
    figure, axes = panels(2, 2, height=2.4)
    for name, one in zip(targets, axes, strict=False):
        scores = {
            read: mean([it["scores"][name][read] for it in ours])
            for read in ours[0]["scores"][name]
        }
        scores["no body in X"] = mean([it["scores"][name][OURS] for it in numb])
        rows += [
            Row(f"probe: {name}", scores[OURS], None, scores[it], it)
            for it in (MAJORITY, RAW, HISTORY, "no body in X")
        ]
        colours = [findings.OURS if read == OURS else findings.CONTROL for read in scores]
        one.barh(list(scores), [score.value for score in scores.values()], color=colours)
        one.set(title=name, xlim=(0, 1), ylim=(len(scores), -1))
    return Findings(
        [*rows, *lesions.rows("battery: actions changed", *(it["lesions"] for it in ours))], figure
    )

import numpy as np
import pytest

from toddle.dn_core import Area, Genome, GenomeError, InputError, Network, Zone

A, B, C = np.eye(3, dtype=np.float32)


def network(**genes):
    area = Area(**{"reads": {"eye": 1.0}, "writes": ("act",)} | genes)
    return Network(Genome({"eye": 3}, {"act": Zone(3)}, {"see": area}))


def test_it_predicts_before_it_learns_and_acts_on_a_lesson_at_the_next_step():
    net = network()
    assert not net.step({"eye": A}, teach={"act": B}).z["act"].any()
    out = net.step({"eye": A})
    assert out.z["act"].tolist() == B.tolist()
    assert (out.winners["see"].tolist(), out.match["see"]) == ([0], 1.0)


def test_a_step_with_no_lesson_changes_nothing():
    net = network()
    net.step({"eye": A}, teach={"act": B})
    before = net.digest()
    net.step({"eye": C})
    assert net.digest() == before


def test_a_neuron_becomes_the_mean_of_what_it_has_won():
    net = network(recruit_below=0.5)
    for eye in ([1, 0.2, 0], [1, 0, 0.4], [1, 0.1, 0.2]):
        net.step({"eye": eye}, teach={"act": A})
    np.testing.assert_allclose(net.weights("see", "eye"), [[1, 0.1, 0.2]], rtol=1e-6)


@pytest.mark.parametrize("genes", [{}, {"capacity": 1}, {"recruit_below": 0.5}, {"winners": 8}])
def test_one_correction_overrules_a_long_habit(genes):
    net = network(**genes)
    for _ in range(500):
        net.step({"eye": A}, teach={"act": B})
    net.step({"eye": A}, teach={"act": C})
    assert net.step({"eye": A}).z["act"].tolist() == C.tolist()


def test_correct_replaces_the_lessons_of_a_scene_and_spares_those_beyond_its_edge():
    net, eyes = network(winners=3), [[1, 0, 0], [1, 0.1, 0], [1, 1, 0]]
    for eye in eyes:
        net.step({"eye": eye}, teach={"act": B})
    before = net.digest()
    net.correct({"eye": A}, {"act": B}, edge={"eye": C})
    with pytest.raises(InputError, match="same ports"):
        net.correct({"eye": A}, {"act": C}, edge={})
    assert net.digest() == before
    net.correct({"eye": A}, {"act": C}, edge={"eye": [1, 0, 0.5]})
    assert net.links("see", "act").argmax(axis=1).tolist() == [2, 2, 1]


def test_a_full_area_adapts_and_says_so(caplog):
    net = network(capacity=2)
    for eye in (A, B, C, C):
        net.step({"eye": eye}, teach={"act": eye})
    assert net.neurons == {"see": 2}
    assert net.step({"eye": C}).z["act"].tolist() == C.tolist()
    assert caplog.text.count("is full") == 1


def test_a_continuous_zone_gives_back_the_value_that_was_taught():
    zone = Zone(5, span=(-1, 1))
    net = Network(Genome({"eye": 3}, {"turn": zone}, {"see": Area({"eye": 1.0}, ("turn",))}))
    net.step({"eye": A}, teach={"turn": zone.encode(0.37)})
    assert zone.decode(net.step({"eye": A}).response["turn"]) == pytest.approx(0.37)


@pytest.mark.parametrize(
    ("x", "teach", "cause"),
    [
        ({"eye": [1, 0]}, {"act": A}, "takes 3 values"),
        ({"eye": [1, np.nan, 0]}, {"act": A}, "NaN"),
        ({"eye": [1, 1e39, 0]}, {"act": A}, "too large"),
        ({"eye": ["a", "b", "c"]}, {"act": A}, "real numbers"),
        ({"ear": A}, {"act": A}, "no X port 'ear'"),
        ({"eye": C}, {"dance": A}, "no Z zone 'dance'"),
        ({"eye": C}, {"act": [0, np.inf, 0]}, "'act' was given NaN"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(x, teach, cause):
    net = network()
    net.step({"eye": A}, teach={"act": B})
    before = {name: array.copy() for name, array in net.whole().items()}
    with pytest.raises(InputError, match=cause):
        net.step(x, teach)
    np.testing.assert_equal(net.whole(), before)


def test_weights_cannot_be_written_from_outside():
    net = network()
    net.step({"eye": A}, teach={"act": B})
    with pytest.raises(ValueError, match="read-only"):
        net.weights("see", "eye")[0] = 0


def test_an_extension_sleeps_without_its_port_and_adds_its_vote_with_it():
    net = network()
    net.step({"eye": A}, teach={"act": B})
    net.extend(Genome({"ear": 3}, y={"hear": Area({"ear": 1.0}, ("act",))}))
    net.step({"ear": C}, teach={"act": C})
    assert net.neurons == {"see": 1, "hear": 1}
    assert net.step({"eye": A}).response["act"].tolist() == [0, 1, 0]
    assert net.step({"eye": A, "ear": C}).response["act"].tolist() == [0, 1, 1]


def test_links_to_an_untaught_zone_change_only_with_learn():
    zones = {"act": Zone(3), "say": Zone(3)}
    net = Network(Genome({"eye": 3}, zones, {"see": Area({"eye": 1.0}, ("act", "say"))}))
    net.step({"eye": A}, teach={"act": A, "say": [0.6, 0.4, 0]})
    net.step({"eye": A}, teach={"act": A})
    assert net.links("see", "say")[0] == pytest.approx([0.6, 0.4, 0])
    net.step({"eye": A}, learn=True)
    assert net.links("see", "say")[0] == pytest.approx([0.8, 0.2, 0])


def test_an_area_reads_another_as_it_fired_in_the_step_before():
    areas = {"see": Area({"eye": 1.0}, ("act",)), "recall": Area({"see": 1.0}, ("before",))}
    net = Network(Genome({"eye": 3}, {"act": Zone(3), "before": Zone(3)}, areas))
    for last, eye in zip((C, A, B, C), (A, B, C, A), strict=True):
        net.step({"eye": eye}, teach={"act": eye, "before": last})
    net.step({"eye": B})
    assert net.step({"eye": A}).z["before"].tolist() == B.tolist()


def test_an_area_that_writes_a_port_predicts_its_next_value():
    net = network(writes=("eye",))
    for eye in (A, B, C, A):
        net.step({"eye": eye}, learn=True)
    assert net.step({"eye": B}).x["eye"].tolist() == C.tolist()


def test_reset_forgets_the_context_and_keeps_the_lessons():
    net = network(reads={"eye": 1.0, "act": 1.0})
    net.step({"eye": A}, teach={"act": B})
    net.step({"eye": A}, teach={"act": C})
    net.reset()
    assert [net.step({"eye": A}).z["act"].argmax() for _ in range(2)] == [1, 2]


@pytest.mark.parametrize(
    "build",
    [
        lambda: Zone(3, winners=4),
        lambda: Area({"eye": 0.0}),
        lambda: Area({"eye": 1.0}, writes="act"),
        lambda: Genome({"eye": 3}, {"eye": Zone(3)}),
        lambda: network(reads={"nose": 1.0}),
        lambda: network().extend(Genome({"eye": 4})),
    ],
)
def test_an_impossible_genome_is_refused(build):
    with pytest.raises(GenomeError):
        build()


def test_correct_spares_a_memory_that_is_far_off_in_one_field_or_below_the_least():
    def corrected(**limit):
        area = Area({"near": 0.9, "far": 0.1}, ("act",), winners=4)
        net = Network(Genome({"near": 3, "far": 3}, {"act": Zone(3)}, {"see": area}))
        for near, far in ((A, A), ([1, 0.5, 0], A), (A, B)):
            net.step({"near": near, "far": far}, teach={"act": B})
        net.begin_lesson()
        net.correct(
            {"near": A, "far": A}, {"act": C}, edge={"near": [1, 1, 0], "far": [1, 0.2, 0]}, **limit
        )
        return net.links("see", "act").argmax(axis=1).tolist()

    assert corrected() == [2, 2, 1]
    assert corrected(least=0.95) == [2, 1, 1]


def test_reach_keeps_lessons_apart_and_lets_one_lesson_average():
    def voters(lessons):
        net = network(winners=3, reach=1.5, recruit_below=0.99)
        for eye in ([1, 0.3, 0], [1, 0, 0.5], [1, 0.6, 0.2], [0, 1, 1]):
            if lessons:
                net.begin_lesson()
            net.step({"eye": eye}, teach={"act": B})
        return np.count_nonzero(net.step({"eye": A}).firing["see"])

    assert (voters(lessons=True), voters(lessons=False)) == (1, 3)


def test_inhibition_gives_no_say_to_winners_beyond_reach():
    net = network(winners=4, reach=2.5, inhibition=0.1, recruit_below=0.99)
    for eye, act in (([1, 0.3, 0], A), ([0.2, 0, 1], B), ([0.2, -1, 0], B)):
        net.step({"eye": eye}, teach={"act": act})
    assert net.step({"eye": [1, 0, 0.2]}).response["act"].tolist() == A.tolist()


def test_supposing_a_zone_gives_its_answer_and_changes_nothing():
    area = Area(reads={"hand": 1.0, "lamp": 1.0}, writes=("lamp",))
    net, (off, on) = Network(Genome({"hand": 2}, {"lamp": Zone(2)}, {"switch": area})), np.eye(2)
    for lamp, then in ((off, on), (on, off)):
        net.impose({"lamp": lamp})
        net.step({"hand": on}, {"lamp": then})
    before = net.digest()

    assert net.suppose({"hand": on}, {"lamp": on}).z["lamp"].tolist() == off.tolist()
    assert net.step({"hand": on}).z["lamp"].tolist() == on.tolist()
    assert net.digest() == before

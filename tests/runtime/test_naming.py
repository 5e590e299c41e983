from support import showroom


def test_five_things_are_named_when_moved_and_turned_in_other_rooms():
    assert showroom.accuracy(seed=0) >= 0.9

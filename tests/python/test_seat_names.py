"""Seats as people type them. tests/client/seat_names_test.cpp has the same cases."""

import pytest

import usher_client as u
from usher_client._seating import Seating

SEATS = [
    *(u.Seat(f"A-{number}", "", "A", number) for number in "53124"),
    u.Seat("f3a9", "Café", "B", "1"),
    u.Seat("07c2", "Café", "B", "2"),
    u.Seat("box", "", "C", "1"),
    u.Seat("BOX", "", "C", "2"),
    u.Seat("A-1-2", "", "D", "1"),
]


def meant(*typed):
    seating = Seating(u.Plan(seats=SEATS))
    return " ".join(seating.ids[at] for name in typed for at in seating.find(name, "gala"))


def test_a_seat_is_found_however_it_is_typed():
    assert meant("Ａ-１", "a-2", " A–3 ") == "A-1 A-2 A-3"
    assert meant("A-3，A-2、a-1") == "A-3 A-2 A-1"
    assert meant("cafe\u0301-b-1", "Café B 2") == "f3a9 07c2"


def test_an_exact_id_wins_and_a_doubt_is_refused_with_the_candidates():
    assert meant("BOX", "ｂｏｘ", "A-1-2") == "BOX box A-1-2"
    with pytest.raises(u.UnknownSeat, match="could be the seat box or BOX"):
        meant("Box")


@pytest.mark.parametrize("typed", ["A-1-3", "A-1..A-3", "a-3~1", "A-1 – A-3"])
def test_a_range_is_the_seats_of_one_row_with_those_numbers(typed):
    assert meant(typed) == "A-3 A-1 A-2"


@pytest.mark.parametrize("typed", ["A-1-999999999999", "A-1..box", "A-1..", "", "，"])
def test_a_range_needs_both_its_ends_in_one_row(typed):
    with pytest.raises(u.UnknownSeat):
        meant(typed)


def test_a_lock_takes_typed_seats(usher, gala):
    order = usher.lock(u.Item(gala, ["a-1..3", "Ａ-５"]), buyer="li")
    assert order.items[0].seats == ("A-1", "A-2", "A-3", "A-5")

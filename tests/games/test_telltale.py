"""The cards and objectives of Telltaletown, each from a set-up position."""

import pytest

from sim import copy, first_bit, pack, slug, unpack
from sim.games.telltale import play, town
from sim.games.telltale.rules import FIRST_SECONDARY, PRIMARIES
from sim.games.telltale.state import GROUND, Kind, Stage
from tests.helpers import arm, fill, position

RULES = arm("telltale").rules
PROCEED, END_TURN, VETO, ALLOW, PASS = map(pack, (Kind.PROCEED, Kind.END_TURN, Kind.VETO, Kind.ALLOW, Kind.PASS))
HERO, VILLAIN = "storekeeper", "visitor"
PRISON, MARRIES, RICH = "goes to prison", "marries", "gets rich"


def row(rows, name):
    return [each.row_key for each in rows].index(slug(name))


def who(name):
    return row(RULES.characters, name)


def where(name):
    return row(RULES.places, name)


def prop(name):
    return row(RULES.props, name)


def fate(name, lead=0):
    return 2 * row(RULES.fates, name) + lead


def secondary(name):
    return FIRST_SECONDARY + row(RULES.secondaries, name)


class Story:
    """Three seats, every piece at its start, and seat 1 to play with four of one card."""

    def __init__(self, card="draw two", leads=(HERO, VILLAIN), **rules):
        rules = {key.replace("__", "."): value for key, value in rules.items()}
        self.session = position("telltale", 3, rules | {"secondaries_each": 1}, mode="checked")
        self.s = s = self.session.state
        self.rules, self.town, self.seats = self.session.rules, s.story.town, s.seats
        fill(s.leads, [0, 1 << who(leads[0]), 1 << who(leads[1]), 1 << who(leads[0]) | 1 << who(leads[1])])
        fill(s.story.totals, [])
        for player, held in enumerate([(PRISON, "poker night"), (MARRIES, "road trip"), (RICH, "barn dance")]):
            s.seats[player].objectives = 1 << fate(held[0]) | 1 << secondary(held[1])
            fill(s.seats[player].hand, [])
            s.seats[player].hand[row(RULES.actions, card)] = 4
        self.card = pack(Kind.PLAY, row(RULES.actions, card))
        self.arrange({each.name: each.start for each in (*RULES.characters, *RULES.props)})

    def arrange(self, pieces):
        """Characters go to places, and props to places or to characters."""
        people = [each.name for each in RULES.characters]
        for piece, target in pieces.items():
            if piece in people:
                town.move(self.town, who(piece), where(target))
            else:
                town.put(self.town, prop(piece), who(target) if target in people else GROUND + where(target))
        play.survey(self.s, RULES, RULES.every_primary | RULES.every_secondary)
        copy(self.s.before, self.s.story)
        return self

    def do(self, *actions):
        for action in actions:
            assert action in self.session.legal()
            self.session.advance(action)
        return self

    def play(self):
        """Play the card, and waive its free moves."""
        self.do(self.card)
        return self.do(PROCEED) if self.s.stage == Stage.FREE_MOVES else self

    def until(self, stage):
        """Decline every push, veto and guess on the way."""
        while self.s.stage != stage and self.s.player >= 0:
            self.do({Stage.PUSH: END_TURN, Stage.VETO: ALLOW, Stage.GUESS: PASS}[self.s.stage])
        return self

    def options(self, kind):
        return {unpack(action)[1:3] for action in self.session.legal() if unpack(action)[0] == kind}

    def pieces(self, kind=Kind.MOVE):
        return {piece for piece, _ in self.options(kind)}

    def guess(self, player, objective):
        return self.do(pack(Kind.GUESS, player, int(objective >= FIRST_SECONDARY)), pack(Kind.NAME, objective))

    def purse(self, player):
        seat = self.seats[player]
        return seat.points, seat.cards, seat.vetoes

    def holds(self, objective):
        return town.gap_now(self.s, RULES.goals[objective]) == 0


def move(character, place):
    return pack(Kind.MOVE, who(character), where(place))


def take(name, character):
    return pack(Kind.TAKE, prop(name), who(character))


def test_set_up_deals_what_is_stated_and_the_genre_and_incident_change_the_town():
    seen = set()
    session = position("telltale", 6, mode="checked")
    for game in range(150):
        session.begin(game)
        s = session.state
        seats, genre, incident = list(s.seats), RULES.genres[s.genre], RULES.incidents[s.incident]
        assert {(sum(seat.hand), seat.vetoes, (seat.objectives & PRIMARIES).bit_count()) for seat in seats} == {
            (4, 2, 1)
        }
        assert sum(seat.objectives for seat in seats).bit_count() == 6 * 4
        assert s.leads[3].bit_count() == 2
        eased = {fate(name, lead) for name in genre.fates for lead in (0, 1)}
        assert list(s.story.totals) == [int(objective in eased) for objective in range(FIRST_SECONDARY)]
        leads = {"protagonist": first_bit(s.leads[1]), "antagonist": first_bit(s.leads[2])}
        called = [leads[name] if name in leads else who(name) for name in incident.characters]
        assert {s.story.town.place[character] for character in called} == {where(incident.place)}
        assert {town.prop_place(s.story.town, prop(name)) for name in incident.props} == {where(incident.place)}
        assert (s.story.town.held != 0) == bool(incident.holder)
        seen |= {genre.name, incident.name, *leads.items()}
    assert len(seen) == len(RULES.genres) + len(RULES.incidents) + 2 * 10


@pytest.mark.parametrize(("card", "count"), [("move one", 1), ("move two", 2), ("move three", 3)])
def test_a_move_card_moves_exactly_so_many_different_characters(card, count):
    story = Story(card).play()
    for moved, character in enumerate(["sheriff", "banker", "mayor"][:count]):
        assert len(story.session.legal()) == len(story.options(Kind.MOVE)) == (10 - moved) * 10
        story.do(move(character, "forest"))
    assert story.town.crowd[where("forest")].bit_count() == count
    assert story.s.stage > Stage.DEMAND


@pytest.mark.parametrize(("card", "lead"), [("follow the hero", HERO), ("follow the villain", VILLAIN)])
def test_a_card_that_names_a_lead_moves_that_lead(card, lead):
    assert Story(card).play().pieces() == {who(lead)}


@pytest.mark.parametrize(
    ("card", "place", "steps"), [("two at the diner", "diner", 1), ("sunday service", "church", 3)]
)
def test_a_gathering_brings_characters_until_there_are_enough(card, place, steps):
    story = Story(card).play()
    for character in ["banker", "butcher", "teacher"][:steps]:
        assert {target for _, target in story.options(Kind.MOVE)} == {where(place)}
        story.do(move(character, place))
    assert story.s.stage > Stage.DEMAND


def test_a_free_move_comes_first_and_cannot_dodge_the_demand():
    story = Story("two at the diner").arrange({"banker": "diner"})
    story.do(story.card, move("mayor", "farm"))
    assert story.s.stage == Stage.DEMAND
    assert Story("two at the diner").arrange({"banker": "diner"}).play().s.stage > Stage.DEMAND


def test_closing_time_empties_the_saloon():
    story = Story("closing time").play()
    assert story.pieces() == {who("bar keeper"), who("visitor")}
    story.do(move("bar keeper", "farm"), move("visitor", "bank"))
    assert (story.town.crowd[where("saloon")], story.s.stage) == (0, Stage.VETO)


def test_a_showdown_takes_one_lead_to_the_other():
    story = Story("showdown").play()
    assert set(story.session.legal()) == {move(HERO, "saloon"), move(VILLAIN, "corner store")}
    assert story.do(move(HERO, "saloon")).s.stage > Stage.DEMAND


def test_time_alone_moves_characters_to_empty_places():
    story = Story("time alone").play().do(move("butcher", "forest"))
    assert {place for _, place in story.options(Kind.MOVE)} == {*map(where, ["gas station", "church", "jail house"])}
    assert story.do(move("teacher", "church")).s.stage > Stage.DEMAND


def test_the_chest_must_go_to_a_new_holder_and_then_travels_with_them():
    story = Story("take the chest").arrange({"treasure chest": "mayor"}).play()
    assert story.options(Kind.TAKE) == {(prop("treasure chest"), each) for each in range(10) if each != who("mayor")}
    story.do(take("treasure chest", "teacher")).until(Stage.CARD).do(story.card, move("teacher", "farm"))
    assert town.prop_place(story.town, prop("treasure chest")) == where("farm")


@pytest.mark.parametrize(("card", "count"), [("take a prop", 1), ("take two props", 2)])
def test_a_take_card_hands_over_so_many_different_props(card, count):
    story = Story(card).play()
    for taken, name in enumerate(["shovel", "letter"][:count]):
        assert len(story.pieces(Kind.TAKE)) == 5 - taken
        story.do(take(name, "mayor"))
    assert (story.town.carried[who("mayor")].bit_count(), story.s.stage) == (count, Stage.VETO)


def test_a_dropped_prop_lies_where_its_holder_stood():
    story = Story("drop a prop").arrange({"letter": "mayor"}).play()
    assert story.pieces(Kind.DROP) == {prop("letter")}
    assert story.do(pack(Kind.DROP, prop("letter"))).town.spot[prop("letter")] == GROUND + where("diner")
    assert Story("drop a prop").play().s.stage == Stage.VETO, "with nothing held, there is nothing to do"


@pytest.mark.parametrize(
    ("card", "replace", "cards"), [("draw two", True, 6), ("draw two", False, 5), ("drop a prop", True, 4)]
)
def test_cards_are_drawn_once_the_turn_stands(card, replace, cards):
    story = Story(card, replace_played=replace).play()
    assert story.seats[0].cards == 3
    assert story.until(Stage.GUESS).seats[0].cards == sum(story.seats[0].hand) == cards


def at(place, *pieces):
    return dict.fromkeys(pieces, place)


SCENES = {
    "moves away": at("gas station", "visitor"),
    PRISON: at("jail house", "sheriff"),
    "dies": at("saloon", "shotgun"),
    MARRIES: at("church", "preacher"),
    RICH: at("bank", "treasure chest"),
    "is elected": at("town hall", "mayor"),
    "digs up the past": at("forest", "shovel"),
}


@pytest.mark.parametrize("lead", [0, 1])
@pytest.mark.parametrize("name", [each.name for each in RULES.fates])
def test_a_fate_can_be_pushed_only_in_its_scene(name, lead):
    leads = "storekeeper", "butcher"
    ((_, place),) = SCENES[name].items()
    for half in (at(place, leads[lead]), SCENES[name]):
        assert Story(leads=leads).arrange(half).play().pieces(Kind.PUSH_FOR) == set()
    story = Story(leads=leads).arrange(SCENES[name] | at(place, leads[lead])).play()
    assert story.pieces(Kind.PUSH_FOR) == story.pieces(Kind.PUSH_AGAINST) == {fate(name, lead)}


def test_when_the_sheriff_is_the_one_to_be_jailed_the_other_lead_stands_in():
    story = Story(leads=("sheriff", "mayor")).arrange(at("jail house", "sheriff"))
    assert not story.holds(fate(PRISON))
    assert story.arrange(at("jail house", "mayor")).holds(fate(PRISON))


@pytest.mark.parametrize(("round_", "weight"), [(1, 1), (7, 1), (8, 3), (9, 3), (10, 2)])
@pytest.mark.parametrize(("kind", "way"), [(Kind.PUSH_FOR, 1), (Kind.PUSH_AGAINST, -1)])
def test_the_phase_weights_a_push(round_, weight, kind, way):
    story = Story().arrange(at("jail house", "sheriff", HERO))
    story.s.round = round_
    story.play().do(pack(kind, fate(PRISON)))
    assert (story.s.story.totals[fate(PRISON)], story.s.stage) == (way * weight, Stage.VETO)


FOUR = "banker", "butcher", "teacher", "visitor"
# In each, the last piece completes the objective.
SOLUTIONS = {
    "everyone apart": {"butcher": "forest", "teacher": "church", "visitor": "jail house"},
    "three props in one hand": at("mayor", "shovel", "letter", "lantern"),
    "props in four hands": dict(zip(["shovel", "letter", "lantern", "shotgun"], FOUR)),
    "five couples": {"sheriff": "bank", "mayor": "farm"},
    "mob of six": at("forest", *FOUR, "mayor", "sheriff"),
    "full diner": at("diner", *FOUR[:3]),
    "full church": at("church", *FOUR, "mayor"),
    "full cells": at("jail house", *FOUR),
    "search party": at("forest", *FOUR),
    "town meeting": at("town hall", *FOUR[:3]),
    "barn dance": at("farm", *FOUR[:3]),
    "run on the bank": at("bank", "butcher", "teacher", "bar keeper"),
    "poker night": at("saloon", "sheriff", "banker", "preacher"),
    "parents evening": at("school", "butcher", "mayor", "farmer's daughter"),
    "road trip": at("gas station", "banker", "teacher", "storekeeper"),
    "shopping day": at("corner store", "mayor", "bar keeper", "preacher"),
    "elopement": at("church", "farmer's daughter", "visitor"),
    "buried loot": {"treasure chest": "banker", "banker": "farm"},
    "blackmail": at("diner", VILLAIN, "banker") | {"letter": "mayor"},
    "posse": at("jail house", "sheriff", "butcher", "farmer's daughter"),
    "secret tryst": at("corner store", "teacher", "bar keeper") | at("farm", "butcher", "storekeeper"),
    "private word": at("school", "sheriff", "storekeeper") | at("farm", "preacher", "teacher"),
    "armed preacher": at("preacher", "shotgun", "lantern"),
    "grave robber": at("butcher", "shovel", "lantern"),
    "rich teacher": at("teacher", "treasure chest", "letter"),
    "armed hero": at(HERO, "shotgun", "letter"),
    "lost lantern": at("forest", "lantern"),
    "surrendered gun": at("town hall", "shotgun"),
}


@pytest.mark.parametrize("name", [each.name for each in RULES.secondaries])
def test_a_secondary_scores_when_its_last_piece_is_in_place_on_anyones_turn(name):
    *others, last = SOLUTIONS[name].items()
    story = Story().arrange(dict(others))
    for player in range(3):
        story.seats[player].objectives &= PRIMARIES
    story.seats[2].objectives |= 1 << secondary(name)
    assert story.play().until(Stage.CARD).seats[2].points == 0
    story.arrange(dict([last])).play().until(Stage.GUESS)
    assert story.purse(2) == (2, 4, 3)
    assert story.seats[2].revealed == 1 << secondary(name)
    assert story.until(Stage.CARD).play().until(Stage.GUESS).seats[2].points == 2, "it scores once"


def test_a_prop_in_someones_hands_is_not_lying_there():
    assert not Story().arrange({"shotgun": "sheriff"}).holds(secondary("surrendered gun"))

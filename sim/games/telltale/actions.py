"""What a player may do at each stage of a turn."""

from sim import Moves, Rng, first_bit, members, nth_bit, pack, random_bit
from sim.games.telltale.clues import candidates, unrevealed
from sim.games.telltale.rows import Effect
from sim.games.telltale.rules import ANYWHERE, Rules
from sim.games.telltale.state import PRIMARY, SECONDARY, Kind, Seat, Stage, State, Town
from sim.games.telltale.town import cast_of

UNTIL_MET = 100


def steps_of(rules: Rules, card: int) -> int:
    """The most steps that a card's demand takes."""
    demand = rules.demands[card]
    return UNTIL_MET if demand.sort in (Effect.GATHER, Effect.CLEAR, Effect.MEET) else demand.number


def demanded(s: State, rules: Rules, card: int, handled: int) -> tuple[int, int, int]:
    """The kind of the card's next step, the pieces that may take it, and where to. No pieces: the demand is met.

    Any of the pieces may go to any of the targets but the one where it is, and each has one at least.
    """
    demand, town = rules.demands[card], s.story.town
    effect, cast = demand.sort, cast_of(s, demand) or rules.everyone
    props = (demand.props or rules.every_prop) & ~handled
    if effect == Effect.TAKE:
        return int(Kind.TAKE), props & ~town.carried[first_bit(cast)] if cast.bit_count() == 1 else props, cast
    if effect == Effect.DROP:
        return int(Kind.DROP), props & town.held, 1
    pieces, targets = cast & ~handled, rules.everywhere
    if effect == Effect.DRAW:
        pieces = 0
    elif effect == Effect.SCATTER:
        targets &= ~town.occupied
    elif effect == Effect.CLEAR:
        pieces, targets = town.crowd[demand.place], targets & ~(1 << demand.place)
    elif effect == Effect.MEET:
        # The first to move chooses where they meet, and the rest follow.
        targets = places_of(town, cast & handled or cast)
    elif demand.place != ANYWHERE:
        targets = 1 << demand.place
        if effect == Effect.GATHER and town.crowd[demand.place].bit_count() >= demand.number:
            pieces = 0
    if targets.bit_count() == 1:
        pieces &= ~town.crowd[first_bit(targets)]
    return int(Kind.MOVE), pieces if targets else 0, targets


def places_of(town: Town, characters: int) -> int:
    places = 0
    for character in members(characters):
        places |= 1 << town.place[character]
    return places


def next_step(s: State, rules: Rules) -> tuple[int, int, int]:
    if s.stage == Stage.FREE_MOVES:
        return int(Kind.MOVE), rules.everyone, rules.everywhere
    return demanded(s, rules, s.card, s.handled)


def elsewhere(town: Town, kind: int, piece: int, targets: int) -> int:
    """The targets that would change something for this piece."""
    if kind == Kind.DROP:
        return targets
    return targets & ~(1 << (town.place[piece] if kind == Kind.MOVE else town.spot[piece]))


def has_stake(seat: Seat, rules: Rules) -> bool:
    return min(seat.cards, rules.wrong_guess.cards) + min(seat.vetoes, rules.wrong_guess.vetoes) > 0


def guessable(s: State, rules: Rules, guesser: int) -> int:
    """Two bits for each rival: whether they still hide their primary, and a secondary."""
    if rules.guess_needs_stake and not has_stake(s.seats[guesser], rules):
        return 0
    secrets = 0
    for player in range(rules.players):
        for sought in (PRIMARY, SECONDARY):
            if player != guesser and unrevealed(s.seats[player], rules, sought) > 0:
                secrets |= 1 << 2 * player + sought
    return secrets


def guess_at(secret: int) -> int:
    return pack(Kind.GUESS, secret // 2, secret % 2)


def add_each(moves: Moves, kind: int, details: int) -> None:
    for detail in members(details):
        moves.add(pack(kind, detail))


def legal(s: State, rules: Rules, moves: Moves) -> None:
    if s.stage == Stage.GUESS:
        moves.add(pack(Kind.PASS))
        for secret in members(guessable(s, rules, s.player)):
            moves.add(guess_at(secret))
    elif s.stage == Stage.NAME:
        add_each(moves, Kind.NAME, candidates(s, rules, s.accused, s.sought))
    elif s.stage == Stage.VETO:
        moves.add(pack(Kind.ALLOW))
        moves.add(pack(Kind.VETO))
    elif s.stage == Stage.CARD:
        for card in range(len(rules.actions)):
            moves.add(pack(Kind.PLAY, card), when=s.seats[s.player].hand[card] > 0)
    elif s.stage == Stage.PUSH:
        moves.add(pack(Kind.END_TURN))
        add_each(moves, Kind.PUSH_FOR, s.supported)
        add_each(moves, Kind.PUSH_AGAINST, s.supported)
    else:
        moves.add(pack(Kind.PROCEED), when=s.stage == Stage.FREE_MOVES)
        kind, pieces, targets = next_step(s, rules)
        for piece in members(pieces):
            for target in members(elsewhere(s.story.town, kind, piece, targets)):
                moves.add(pack(kind, piece, target))


def sample(s: State, rules: Rules, rng: Rng) -> int:
    if s.stage == Stage.GUESS:
        secrets = guessable(s, rules, s.player)
        choice = rng.below(secrets.bit_count() + 1)
        return guess_at(nth_bit(secrets, choice - 1)) if choice else pack(Kind.PASS)
    if s.stage == Stage.NAME:
        return pack(Kind.NAME, random_bit(candidates(s, rules, s.accused, s.sought), rng))
    if s.stage == Stage.VETO:
        return pack(Kind.VETO if rng.below(2) else Kind.ALLOW)
    if s.stage == Stage.CARD:
        hand = s.seats[s.player].hand
        held = sum(1 << card for card in range(len(rules.actions)) if hand[card] > 0)
        return pack(Kind.PLAY, random_bit(held, rng))
    if s.stage == Stage.PUSH:
        choice = rng.below(2 * s.supported.bit_count() + 1) - 1
        if choice < 0:
            return pack(Kind.END_TURN)
        return pack(Kind.PUSH_FOR if choice % 2 else Kind.PUSH_AGAINST, nth_bit(s.supported, choice // 2))
    return sample_step(s, rules, rng)


def sample_step(s: State, rules: Rules, rng: Rng) -> int:
    if s.stage == Stage.FREE_MOVES and rng.below(len(rules.characters) * (len(rules.places) - 1) + 1) == 0:
        return pack(Kind.PROCEED)
    kind, pieces, targets = next_step(s, rules)
    while True:
        piece, target = random_bit(pieces, rng), random_bit(targets, rng)
        if elsewhere(s.story.town, kind, piece, targets) >> target & 1:
            return pack(kind, piece, target)

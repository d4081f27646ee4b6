"""A turn of Telltaletown: the card, its steps, a push, the vetoes, and then the guesses."""

from sim import NO_CARD, OVER, Rng, copy, declare_winner, draw, draw_or_reshuffle, first_bit, members, next_seat, unpack
from sim.games.telltale.actions import demanded, guessable, has_stake, steps_of
from sim.games.telltale.clues import PUSH_CLUES, VETO_CLUES, candidates, read_turn, suspect, unrevealed
from sim.games.telltale.rows import Effect
from sim.games.telltale.rules import PRIMARIES, Forfeit, GuessedSecondary, Rules, VetoedTurn
from sim.games.telltale.state import GROUND, MOST_KEPT, NOTHING, PRIMARY, Kind, Seat, Stage, State, Town
from sim.games.telltale.town import disturbed, gap_now, move, put


def apply(s: State, rules: Rules, action: int, rng: Rng) -> None:
    kind, a, b, _ = unpack(action)
    if kind == Kind.PASS:
        offer_guess(s, rules, s.player)
    elif kind == Kind.GUESS:
        s.stage, s.accused, s.sought = Stage.NAME, a, b
    elif kind == Kind.NAME:
        settle_guess(s, rules, a, rng)
    elif kind == Kind.VETO:
        veto(s, rules, rng)
    elif kind in (Kind.ALLOW, Kind.END_TURN, Kind.PUSH_FOR, Kind.PUSH_AGAINST):
        if kind in (Kind.PUSH_FOR, Kind.PUSH_AGAINST):
            push(s, rules, a, 1 if kind == Kind.PUSH_FOR else -1)
        offer_veto(s, rules, rng)
    else:
        if kind == Kind.PLAY:
            play_card(s, rules, a)
        elif kind == Kind.PROCEED:
            s.steps = 0
        else:
            step(s.story.town, kind, a, b)
            s.steps -= 1
            if s.stage == Stage.DEMAND:
                s.handled |= 1 << a
        carry_on(s, rules, rng)


def step(town: Town, kind: int, piece: int, target: int) -> None:
    if kind == Kind.MOVE:
        move(town, piece, target)
    else:
        put(town, piece, target if kind == Kind.TAKE else GROUND + town.place[town.spot[piece]])


def play_card(s: State, rules: Rules, card: int) -> None:
    seat = s.seats[s.teller]
    seat.hand[card] -= 1
    seat.cards -= 1
    s.discards[card] += 1
    s.stage, s.card, s.steps = Stage.FREE_MOVES, card, rules.actions[card].free_moves


def carry_on(s: State, rules: Rules, rng: Rng) -> None:
    """Free moves come first, so that they cannot undo what the card demands."""
    if s.stage == Stage.FREE_MOVES and s.steps == 0:
        s.stage, s.steps = Stage.DEMAND, steps_of(rules, s.card)
    if s.stage == Stage.DEMAND and (s.steps == 0 or demanded(s, rules, s.card, s.handled)[1] == 0):
        s.stage, s.steps, s.handled = Stage.PUSH, 0, 0
        changed = survey(s, rules, disturbed(s, rules) & ~s.passed)
        s.supported, s.fulfilled = s.story.holding & PRIMARIES, s.story.holding & ~PRIMARIES & ~s.passed
        read_turn(s, rules, changed)
        if s.supported == 0:
            offer_veto(s, rules, rng)


def survey(s: State, rules: Rules, objectives: int) -> int:
    """Judge these objectives on the pieces. Returns those whose gaps have changed."""
    holding, changed = s.story.holding & ~objectives, 0
    for objective in members(objectives):
        steps = gap_now(s, rules.goals[objective])
        if steps != s.story.gaps[objective]:
            changed |= 1 << objective
        if steps == 0:
            holding |= 1 << objective
        s.story.gaps[objective] = steps
    s.story.holding = holding
    return changed


def push(s: State, rules: Rules, objective: int, way: int) -> None:
    s.story.totals[objective] += way * rules.weight[s.round - 1]
    s.pushed = objective
    suspect(s.seats[s.teller], objective, way * PUSH_CLUES)


def offer_veto(s: State, rules: Rules, rng: Rng) -> None:
    """Ask the next player clockwise who has a veto. If none is left to ask, the turn stands."""
    player = next_seat(s.player, rules)
    while player != s.teller and s.seats[player].vetoes == 0:
        player = next_seat(player, rules)
    if player != s.teller:
        s.stage, s.player = Stage.VETO, player
        return
    score_secondaries(s, rules)
    demand = rules.demands[s.card]
    draw_cards(s, int(rules.replace_played) + (demand.number if demand.sort == Effect.DRAW else 0), rng)
    offer_guess(s, rules, NOTHING)


def veto(s: State, rules: Rules, rng: Rng) -> None:
    seat = s.seats[s.player]
    seat.vetoes -= 1
    s.ledger.vetoes[s.round - 1] += 1
    if s.pushed != NOTHING:
        suspect(seat, s.pushed, VETO_CLUES if s.story.totals[s.pushed] < s.before.totals[s.pushed] else -VETO_CLUES)
    late = s.round == len(rules.phase)
    if_it_stood = leaders(s, rules, s.fulfilled) if late else 0
    copy(s.story, s.before)
    if late and if_it_stood != leaders(s, rules, 0):
        s.ledger.late_veto_told = True
    draw_cards(s, int(rules.replace_played), rng)
    if rules.vetoed_turn == VetoedTurn.RETAKEN and s.seats[s.teller].cards > 0:
        ask_for_card(s)
    else:
        offer_guess(s, rules, NOTHING)


def scoring(seat: Seat, rules: Rules) -> int:
    """The seat's secondaries that can still score."""
    void = seat.revealed if rules.guessed_secondary == GuessedSecondary.VOID else 0
    return seat.objectives & ~(PRIMARIES | seat.achieved | void)


def score_secondaries(s: State, rules: Rules) -> None:
    for player in range(rules.players if s.fulfilled else 0):
        seat = s.seats[player]
        scored = scoring(seat, rules) & s.fulfilled
        seat.points += scored.bit_count() * rules.points.secondary
        seat.vetoes += scored.bit_count() * rules.reward.secondary
        seat.achieved |= scored
        reveal(s, seat, scored)
    s.passed |= s.fulfilled


def reveal(s: State, seat: Seat, objectives: int) -> None:
    seat.revealed |= objectives
    s.revealed |= objectives


def draw_cards(s: State, cards: int, rng: Rng) -> None:
    seat = s.seats[s.teller]
    for _ in range(cards):
        card = draw_or_reshuffle(s.deck, s.discards, rng)
        if card != NO_CARD:
            seat.hand[card] += 1
            seat.cards += 1


def offer_guess(s: State, rules: Rules, last: int) -> None:
    """Ask whoever guesses after `last`, or go on to the next turn."""
    if last == NOTHING and s.round == len(rules.phase) and s.teller == rules.players - 1:
        s.ledger.ahead_before_guesses = leaders(s, rules, 0)
    if not ask_for_guess(s, rules, last):
        next_turn(s, rules)


def ask_for_guess(s: State, rules: Rules, last: int) -> bool:
    """Guesses go clockwise from the teller's left, and the teller's come last."""
    player = last
    while player != s.teller and rules.guesses_per_turn > 0:
        player = next_seat(s.teller if player == NOTHING else player, rules)
        if guessable(s, rules, player):
            s.stage, s.player, s.steps = Stage.GUESS, player, rules.guesses_per_turn
            return True
    return False


def settle_guess(s: State, rules: Rules, objective: int, rng: Rng) -> None:
    guesser, accused, ledger = s.seats[s.player], s.seats[s.accused], s.ledger
    ledger.guesses[s.sought] += 1
    ledger.guesses_by[s.player] += 1
    if not has_stake(guesser, rules):
        ledger.free_guesses += 1
    possible = candidates(s, rules, s.accused, s.sought)
    ledger.chance[s.sought] += unrevealed(accused, rules, s.sought) / possible.bit_count()
    if accused.objectives >> objective & 1:
        ledger.right[s.sought] += 1
        ledger.right_by[s.player] += 1
        guesser.points += guess_points(rules, s.sought)
        guesser.vetoes += rules.reward.guess
        reveal(s, accused, 1 << objective)
        forfeit(s, accused, rules.guessed, rng)
    else:
        accused.missed |= 1 << objective
        forfeit(s, guesser, rules.wrong_guess, rng)
    s.stage, s.steps, s.accused, s.sought = Stage.GUESS, s.steps - 1, 0, 0
    if s.steps == 0 or guessable(s, rules, s.player) == 0:
        offer_guess(s, rules, s.player)


def guess_points(rules: Rules, sought: int) -> int:
    return rules.points.primary_guess if sought == PRIMARY else rules.points.secondary_guess


def forfeit(s: State, seat: Seat, price: Forfeit, rng: Rng) -> None:
    """As much of the price as the seat has. The cards are taken at random, and are not replaced."""
    seat.vetoes -= min(seat.vetoes, price.vetoes)
    for _ in range(min(seat.cards, price.cards)):
        s.discards[draw(seat.hand, rng)] += 1
        seat.cards -= 1


def next_turn(s: State, rules: Rules) -> None:
    while s.teller + 1 < rules.players or s.round < len(rules.phase):
        s.teller = next_seat(s.teller, rules)
        if s.teller == 0:
            s.round += 1
        if begin_turn(s, rules):
            return
    s.player = OVER
    for player in members(leaders(s, rules, 0)):
        declare_winner(s, player)


def begin_turn(s: State, rules: Rules) -> bool:
    """Whether anyone has a decision to make in this turn."""
    if s.round == len(rules.phase):
        note_finale(s, rules)
    if s.seats[s.teller].cards > 0:
        ask_for_card(s)
        return True
    s.ledger.skipped += 1
    return rules.guess_after_skip and ask_for_guess(s, rules, NOTHING)


def ask_for_card(s: State) -> None:
    s.stage, s.player, s.card, s.pushed, s.steps = Stage.CARD, s.teller, NOTHING, NOTHING, 0
    s.supported, s.fulfilled = 0, 0
    copy(s.before, s.story)


def note_finale(s: State, rules: Rules) -> None:
    if s.teller == 0:
        s.ledger.ahead_before_round = leaders(s, rules, 0)
        for player in range(rules.players):
            s.ledger.kept[player] = min(s.seats[player].vetoes, MOST_KEPT)
    elif s.teller == rules.players - 1:
        s.ledger.ahead_before_turn = s.ledger.ahead_before_guesses = leaders(s, rules, 0)


def primary_of(seat: Seat) -> int:
    return first_bit(seat.objectives)


def comes_true(s: State, rules: Rules, objective: int) -> bool:
    return s.story.totals[objective] >= rules.fate_threshold


def leaders(s: State, rules: Rules, pending: int) -> int:
    """Who would win if the story ended here, once the `pending` secondaries had scored."""
    winners, most = 0, -1
    for player in range(rules.players):
        seat = s.seats[player]
        points = seat.points + (scoring(seat, rules) & pending).bit_count() * rules.points.secondary
        if comes_true(s, rules, primary_of(seat)):
            if points > most:
                winners, most = 0, points
            if points == most:
                winners |= 1 << player
    return winners

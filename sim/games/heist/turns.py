"""What follows a player's actions, and how the game ends."""

from sim import OVER, Rng, declare_team_winner, first_bit, next_seat
from sim.games.heist.board import guards_at, job_done, standing, target_pending
from sim.games.heist.effects import add_time, detect, harm_target, play_cards, strike
from sim.games.heist.pieces import set_patrols
from sim.games.heist.rules import ALERTS, EVENTS, Rules
from sim.games.heist.state import Loss, State, Team
from sim.games.heist.terms import CHARTED_TURNS, SIDES, TraitorWins

MOST_COUNTED = 100


def begin_turn(s: State, rules: Rules) -> None:
    s.safe_left = rules.safe_actions + (rules.briefing if s.briefed else 0)
    s.risky_left = rules.risky_actions
    s.role_uses = s.steps = 0
    s.briefed = s.choosing = False


def risk_trouble(s: State, rules: Rules, sabotaged: bool, rng: Rng) -> None:
    """The table sees whether trouble came, but not what was chosen."""
    seat = s.seats[s.player]
    if rng.roll(SIDES) >= (rules.need.sabotage if sabotaged else rules.need.mishap):
        seat.troubles = min(seat.troubles + 1, MOST_COUNTED)
        detect(s, rules, rules.noise.trouble)
        add_time(s, -rules.time.trouble)
    else:
        seat.quiet = min(seat.quiet + 1, MOST_COUNTED)


def end_turn(s: State, rules: Rules, rng: Rng) -> None:
    guards_act(s, rules, rng)
    draw_cards(s, rules, rng)
    advance_patrols(s, rules)
    add_time(s, -1)
    if s.turn < CHARTED_TURNS:
        s.chart[s.turn] = s.detection
    s.turn += 1
    settle(s, rules)
    if s.player != OVER:
        check_crew(s, rules)
    if s.player != OVER:
        s.player = next_seat(s.player, rules)
        begin_turn(s, rules)


def guards_act(s: State, rules: Rules, rng: Rng) -> None:
    seat = s.seats[s.player]
    guards = guards_at(s, rules, seat.place)
    if guards and standing(seat, rules) and s.player != s.exposed:
        detect(s, rules, rules.noise.seen)
        strike(s, rules, s.player, guards, rng)
    if target_pending(s, rules):
        for _ in range(guards_at(s, rules, s.target)):
            if rng.roll(SIDES) >= rules.need.harm:
                harm_target(s, rules, 1)


def draw_cards(s: State, rules: Rules, rng: Rng) -> None:
    """The level after the event sets the number of alerts. An alert that raises it counts from the next turn."""
    play_cards(s, rules, EVENTS, rules.events_per_turn, s.news.events, rng)
    play_cards(s, rules, ALERTS, rules.alerts_by_level[s.detection], s.news.alerts, rng)


def advance_patrols(s: State, rules: Rules) -> None:
    """Each goes to the next stop of the route, and from the last stop to the first."""
    stops, patrols = len(rules.played[s.mission].route), s.patrols
    for _ in range(rules.patrol_steps if stops else 0):
        patrols = (patrols << 1 | patrols >> stops - 1) & (1 << stops) - 1
    set_patrols(s, rules, patrols)


def settle(s: State, rules: Rules) -> None:
    """End the game if the target is lost or the job is done."""
    if s.harm >= rules.played[s.mission].health:
        lose(s, rules, Loss.TARGET_LOST)
    elif job_done(s, rules):
        declare_team_winner(s, Team.CREW)


def check_crew(s: State, rules: Rules) -> None:
    up = sum(1 << player for player in range(rules.players) if standing(s.seats[player], rules))
    if up & ~traitors(s, rules) == 0:
        lose(s, rules, Loss.CREW_DOWN)
    elif s.clock == 0:
        lose(s, rules, Loss.AUTHORITIES)
    elif s.has_traitor and up.bit_count() == 1:
        s.seats[first_bit(up)].cleared = True  # were the last one standing the traitor, the game would have ended


def traitors(s: State, rules: Rules) -> int:
    if not s.has_traitor:
        return 0
    return sum(1 << player for player in range(rules.players) if s.team[player] == Team.TRAITOR)


def lose(s: State, rules: Rules, loss: int) -> None:
    s.loss, s.player = loss, OVER
    if s.has_traitor:
        wins = rules.matrix[s.mission][s.snafu].traitor_wins
        caught = wins == TraitorWins.STANDING and not standing(s.seats[first_bit(traitors(s, rules))], rules)
        if not caught and (wins != TraitorWins.TARGET_LOST or loss == Loss.TARGET_LOST):
            declare_team_winner(s, Team.TRAITOR)

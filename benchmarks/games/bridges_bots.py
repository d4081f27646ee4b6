"""Rules of thumb for Three Bridges. The bot reads the cards' columns, and knows no card by name."""

from bridges import Troop, strike, wound

from sim import Bot


def body(troop):
    """Roughly the keep damage that a living troop is good for, later on."""
    card = troop.card
    return 1 + troop.attack * (1 + 0.3 * card.ranged) + 0.7 * troop.health + 1.5 * card.armor + 2 * card.siege


def copy(file):
    return [Troop(troop.card, troop.attack, troop.health) for troop in file]


def outlook(ours, theirs, left):
    """Fight out two clashes at one bridge: count the damage to the keeps, and who is left standing."""
    ours, theirs = copy(ours), copy(theirs)
    value = 0.0
    for step in range(min(2, left)):
        to_theirs, dealt = strike(ours, theirs)
        to_ours, taken = strike(theirs, ours)
        wound(theirs, to_theirs)
        wound(ours, to_ours)
        value += (dealt - taken) * (0.6 if step else 1.0)
    return value + min(1.2, 0.45 * (left - 1)) * (sum(body(t) for t in ours) - sum(body(t) for t in theirs))


def after_card(card, ours, theirs, left):
    ours, theirs = copy(ours), copy(theirs)
    wound(theirs, card.blast)
    if ours:
        ours[0].attack += card.rally
        ours[0].health += card.rally
    if card.health:
        ours.append(Troop(card, card.attack, card.health))
    return outlook(ours, theirs, left) + card.repair


def choose(s, rules, me, moves, rng):
    player, rival = s.seats[s.player], s.seats[1 - s.player]
    left = len(rules.pay) - s.round + 1
    now = [outlook(ours, theirs, left) for ours, theirs in zip(player.files, rival.files)]
    gains, costs = [], []
    for move in moves:
        gain, cost = 0.0, 0
        if move[0] == "play":
            _, card, bridge = move
            gain = after_card(card, player.files[bridge], rival.files[bridge], left) - now[bridge]
            cost = card.cost
            if not card.health and left > 2 and gain < 0.8 * card.blast + 1.5 * card.rally:
                gain = -1.0  # keep a tactic for a better target
        elif move[0] == "march":
            _, start, end = move
            gain = outlook(player.files[start][:-1], rival.files[start], left) - now[start]
            gain += outlook(player.files[end] + player.files[start][-1:], rival.files[end], left) - now[end]
            gain -= 0.5
            cost = rules.march_cost
        gains.append(gain)
        costs.append(cost)

    # Spend the purse well: add the best other order that the change would pay for.
    for index, move in enumerate(moves):
        worth = gains[index]
        if worth > 0:
            change = player.coins - costs[index]
            follow = 0.0
            for other, second in enumerate(moves):
                is_other = second[0] != move[0] or (move[0] == "play" and second[1] != move[1])
                if is_other and costs[other] <= change and gains[other] > follow:
                    follow = gains[other]
            worth += 0.9 * follow + 0.3 * change
        elif move[0] != "pass":
            worth -= 1
        moves.weigh(index, worth)
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose)

"""Rules of thumb for Abbey. Every worth is in points."""

from abbey import (
    BUY_PRICE,
    PLAIN_GOODS,
    SELL_PRICE,
    SOURCES,
    VOW_ORDERS,
    Good,
    Kind,
    Place,
    Power,
    Vow,
    affordable,
    bay_price,
    extra,
    food_needed,
    novice_price,
    price,
)

from sim import BaseParams, Bot, rule


class Params(BaseParams):
    wood: float = rule(0.93, "Worth of a wood", 0, 4)
    stone: float = rule(1.58, "Worth of a stone", 0, 4)
    grain: float = rule(0.76, "Worth of a grain", 0, 4)
    coin: float = rule(1.32, "Worth of a coin", 0, 4)
    ale: float = rule(1.14, "Worth of an ale", 0, 4)
    book: float = rule(2.53, "Worth of a book", 0, 4)
    glut: float = rule(0.88, "Each good in store makes the next worth this share", 0.3, 1)
    late: float = rule(0.44, "Share of their worth that goods keep in the last year", 0, 1)
    action: float = rule(1.88, "Worth of one more placement", 0, 8)
    engine: float = rule(0.76, "Weight of lasting effects", 0, 3)
    growth: float = rule(0.21, "Cards of one order expected each year", 0, 2)
    hunger: float = rule(1.31, "Added worth of grain that the next feast needs", 0, 5)
    aim: float = rule(0.27, "Weight of the purchase that new goods allow", 0, 1.5)
    spend: float = rule(1.1, "Weight of the goods given up in a purchase", 0, 2)
    piety: float = rule(1.5, "Worth of a piety while the lead is open", 1, 5)
    first: float = rule(0.1, "Worth of going first", 0, 4)
    hostel: float = rule(0.9, "Worth of new travellers", 0, 5)
    deny: float = rule(0.7, "Weight of what the rival would gain at a place", 0, 1.5)


class Outlook:
    """What things are worth to one prior just now."""

    def __init__(self, s, rules, me, seat):
        self.s, self.rules, self.me = s, rules, me
        self.prior, self.rival = s.priors[seat], s.priors[1 - seat]
        self.mine = seat == me.seat
        self.years = rules.years - s.round
        self.base = [me.wood, me.stone, me.grain, me.coin, me.ale, me.book]
        self.fade = 1.0 if self.years else me.late * min(1.0, (self.prior.idle - 1) / 2)
        self.food = food_needed(self.prior)
        self.piety = me.piety if abs(self.prior.piety - self.rival.piety) <= 2 else 1.0
        self.targets = [(price(self.prior, card), self.card(card)) for card in s.row]
        if s.bays < len(rules.bay_points):
            self.targets.append((bay_price(s, self.prior), self.bay()))
        if self.prior.monks < rules.most_monks:
            self.targets.append((novice_price(rules, self.prior), self.novice()))
        self.ready = self.best_purchase(Good.WOOD, 0)

    def unit(self, good, held):
        worth = max(0.0, self.fade) * self.base[good] * self.me.glut**held
        if good is Good.GRAIN and held < self.food:
            worth += self.me.hunger * (0.4 if self.s.round % 2 else 1.0)
        return max(worth, {Good.BOOK: 1.0, Good.ALE: 0.33, Good.COIN: 0.33}.get(good, 0.0))

    def cost(self, goods):
        return self.me.spend * sum(
            self.unit(good, max(self.prior.goods[good], number) - 1 - i)
            for good, number in goods.items()
            for i in range(number)
        )

    def best_purchase(self, gained, number):
        best = 0.0
        for cost, worth in self.targets:
            if worth > best and all(
                self.prior.goods[good] + (number if good is gained else 0) >= need for good, need in cost.items()
            ):
                best = worth
        return best

    def gain(self, good, number):
        worth = sum(self.unit(good, self.prior.goods[good] + i) for i in range(number))
        if self.years or self.prior.idle > 1:
            worth += self.me.aim * (self.best_purchase(good, number) - self.ready)
        return worth

    def lasting(self, card):
        each = card.amount * (1.0 if card.good is None else self.base[card.good])
        match card.effect:
            case Power.INCOME | Power.CHANTRY:
                return each * self.years * 0.8
            case Power.DISCOUNT:
                return each * self.years * 0.7
            case Power.BONUS | Power.GLEANER | Power.MASON | Power.ILLUMINATOR:
                return each * self.years * 0.35
            case Power.FOREMAN:
                return each * (self.years + 0.5)
            case Power.PANTRY:
                return min(card.amount, self.food) * (self.years // 2 + 1) * 0.8
            case Power.ALMONER:
                return each * (self.years // 2 + 1) * 0.6
            case Power.TUTOR:
                return each * (self.rules.most_monks - self.prior.monks) * (self.years > 3)
            case Power.WORKSHOP | Power.BELLS | Power.HERMIT | Power.HOSPITALITY | Power.TAVERN:
                return each * self.years * 0.15
        return 0.0

    def card(self, card):
        prior = self.prior
        worth = card.points + self.me.engine * self.lasting(card)
        before = sum(effect.final_points(prior, each) for each, effect in prior.effects())
        prior.cards.append(card)
        worth += sum(effect.final_points(prior, each) for each, effect in prior.effects()) - before
        prior.cards.pop()
        if card.effect in (Power.PER_ORDER, Power.PER_HELPER, Power.PER_BAY, Power.PER_GOOD):
            worth += card.amount * self.me.growth * self.years
        elif card.effect is Power.BLESSING:
            worth += card.amount * self.piety
        elif card.effect is Power.WINDFALL:
            worth += sum(self.unit(card.good, prior.goods[card.good] + i) for i in range(card.amount))
        elif card.effect is Power.ARCHITECT and affordable(prior, self.s.row, fee=2):
            worth += self.me.action
        if self.mine:
            worth += sum(vow_gain(vow, card) for vow in prior.vows)
        return worth

    def deal(self, card):
        return self.card(card) - self.cost(price(self.prior, card))

    def bay(self):
        vowed = self.mine and Vow.STABILITY in self.prior.vows
        tallies = sum(card.amount for card in self.prior.cards if card.effect is Power.PER_BAY)
        return self.rules.bay_points[self.s.bays] + 2 * vowed + tallies

    def novice(self):
        return self.me.action * self.years - 0.8 * (self.years // 2 + 1)

    def make(self, source, product, number):
        return self.gain(product, number + extra(self.prior, product)) - self.cost({source: number})

    def buy(self, good):
        return self.gain(good, 1) - self.cost({Good.COIN: BUY_PRICE[good]})

    def sell(self, good):
        return self.gain(Good.COIN, SELL_PRICE[good]) - self.cost({good: 1})

    def place(self, place):
        s, prior, me = self.s, self.prior, self.me
        if place in SOURCES:
            return self.gain(SOURCES[place], s.piles[place] + extra(prior, SOURCES[place]))
        match place:
            case Place.YARD:
                return max((self.deal(card) for card in affordable(prior, s.row)), default=0.0)
            case Place.GUILD:
                deals = [self.deal(card) for card in affordable(prior, s.row, fee=1)]
                return max(deals, default=0.0) - self.cost({Good.COIN: 1})
            case Place.GATEHOUSE if self.mine:
                return max(self.deal(card) for card in affordable(prior, prior.hand))
            case Place.HOSTEL:
                return self.gain(Good.COIN, 1) + me.hostel * (len(prior.hand) < 2 and self.years > 1)
            case Place.BREWHOUSE if prior.goods[Good.GRAIN]:
                return max(self.make(Good.GRAIN, Good.ALE, n + 1) for n in range(min(3, prior.goods[Good.GRAIN])))
            case Place.SCRIPTORIUM if prior.goods[Good.COIN]:
                best = max(self.make(Good.COIN, Good.BOOK, n + 1) for n in range(min(2, prior.goods[Good.COIN])))
                return best + self.total(Power.ILLUMINATOR)
            case Place.MARKET:
                deals = sorted((max(0.0, self.buy(good)) for good in BUY_PRICE), reverse=True)
                return self.unit(Good.COIN, prior.goods[Good.COIN]) + sum(deals[: prior.goods[Good.COIN] + 1])
            case Place.DORMITORY if prior.monks < self.rules.most_monks and prior.can_pay(
                novice_price(self.rules, prior)
            ):
                return self.novice() - self.cost(novice_price(self.rules, prior))
            case Place.CHAPEL:
                return self.piety * (1 + self.total(Power.BELLS)) + me.first * (self.years > 0)
            case Place.CHURCH if s.bays < len(self.rules.bay_points) and prior.can_pay(bay_price(s, prior)):
                return self.bay() - self.cost(bay_price(s, prior))
            case Place.CLOISTER:
                return max(self.gain(good, 1) for good in PLAIN_GOODS) + self.piety * self.total(Power.HERMIT)
        return 0.0

    def total(self, power):
        return sum(card.amount for card in self.prior.cards if card.effect is power)


def vow_gain(vow, card):
    if vow is Vow.FELLOWSHIP:
        return int(card.kind is Kind.HELPER)
    order, each = VOW_ORDERS.get(vow, (None, 0))
    return each if card.order == order else 0


VOW_TASTE = {Vow.LABOUR: 4, Vow.DEVOTION: 4, Vow.LEARNING: 4, Vow.MERCY: 4.5, Vow.FELLOWSHIP: 2, Vow.STABILITY: 6}


def worth(own, other, action):
    match action:
        case ("visit", place):
            denied = other.place(place) if other and place is not Place.CLOISTER else 0.0
            return own.place(place) + own.me.deny * max(0.0, denied)
        case ("work", card):
            return own.gain(card.good, card.amount) - (0 if card in own.prior.cards else 1.5 * own.me.coin)
        case ("build" | "hire", card):
            return own.deal(card)
        case ("dismiss", card):
            return -own.deal(card)
        case ("vow", vow):
            return VOW_TASTE[vow] + 0.5 * sum(vow_gain(vow, card) for card in own.prior.hand)
        case ("brew", casks):
            return own.make(Good.GRAIN, Good.ALE, casks)
        case ("copy", books):
            return own.make(Good.COIN, Good.BOOK, books)
        case ("take", good):
            return own.gain(good, 1)
        case ("buy", good):
            return own.buy(good)
        case ("sell", good):
            return own.sell(good)
        case "serve":
            return own.gain(Good.COIN, 3) - own.cost({Good.ALE: 1})
        case "give":
            return 1.0
    return 0.0


def choose(view, rules, me, moves, rng):
    own = Outlook(view, rules, me, me.seat)
    other = Outlook(view, rules, me, 1 - me.seat) if me.deny and own.rival.idle else None
    for index, action in enumerate(moves):
        moves.weigh(index, worth(own, other, action))
    return moves.best(rng)


EXPERT = Bot(name="expert", choose=choose, params=Params)

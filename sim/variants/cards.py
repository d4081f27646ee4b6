"""The named things that actions are taken on, such as the card that is bought, and how to tell each from its code.

Some games are played to see which kinds of action name which cards. An action that holds a card is known by that card's
name, so the rest of the card's sheet need not be seen. One that is only numbers is named by the game's `describe`.
"""

import contextlib
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final, NamedTuple

from sim.backends.action_names import card_name, name_of, named_part
from sim.backends.base import readable
from sim.backends.equality import field_values, fields_of
from sim.backends.layout import Layout, Scalar, Struct, Vector
from sim.backends.routines import CompiledFault
from sim.backends.spec import Card, cost_of
from sim.contract.errors import PlayError
from sim.contract.play import KIND_SHIFT, unpack
from sim.contract.sheets import slug
from sim.engine.arm import Arm
from sim.engine.bans import KIND_BITS, CardAction, Pattern
from sim.engine.game_text import action_text
from sim.engine.session import Session
from sim.sheets.own import sheet_fields

DECISIONS: Final = 6000
LONGEST_GAME: Final = 1500
EACH_CODE: Final = 40
"""Times that it is described, at ever longer intervals."""
MOST_DESCRIBED: Final = 8000
COMMON: Final = 0.9
"""A word in this share of a kind's descriptions names nothing."""
MOST_NUMBERS: Final = 12
_LANES: Final = (0xFF, 0xFF00, 0xFF_0000, 0xFFFF, 0xFF_00FF, 0xFF_FF00, 0xFF_FFFF)


class Sighting(NamedTuple):
    code: int
    text: str
    action: Any
    state: bytes
    seat: int
    card: int
    """The key of the card that it names, or 0."""
    step: int


def cards_in(arms: Sequence[Arm]) -> list[CardAction]:
    """The arms differ only in their bots. In each sheet, the kind that is first to offer the most rows is primary."""
    arm, seen, held = arms[0], defaultdict(list), set[str]()
    for each in arms:
        with contextlib.suppress(CompiledFault, PlayError):  # the study will come to it
            for sighting in _sightings(each, held):
                seen[sighting.code >> KIND_SHIFT].append(sighting)
    sheets = {sheet: getattr(arm.rules, sheet) for sheet in sheet_fields(arm.game.rules)}
    by_columns = {
        row.row_key: Card(row, sheet) for sheet in sheets for row in sheets[sheet] if len(row.key_columns) > 1
    }
    rows = {**by_columns, **arm.spec.cards}
    found = {kind: list(_of_kind(arm, kind, seen[kind], rows)) for kind in sorted(seen)}
    cards = [kind for kind in found if arm.kinds[kind] in held | rows.keys()]
    if len(cards) > 1:
        whole = [
            _card_action(arm, kind, arm.kinds[kind], Pattern(KIND_BITS, kind << KIND_SHIFT), None, rows)
            for kind in cards
        ]
        return [each._replace(key=each.name, primary=True) for each in whole] + [*itertools.chain(*found.values())]

    first: dict[str, tuple[int, int]] = {}
    for kind, card_actions in found.items():
        by_card = defaultdict(list)
        for sighting in seen[kind]:
            by_card[sighting.card].append(sighting)
        for card_action in card_actions:
            likely = by_card[card_action.pattern.card] if card_action.pattern.card else seen[kind]
            step = min(
                each.step for each in likely if card_action.pattern.matches(each.code, each.state, each.seat, each.card)
            )
            first[card_action.name] = min(first.get(card_action.name, (step, kind)), (step, kind))

    def rank(kind: int, sheet: str) -> int:
        return sum(each.sheet == sheet and first[each.name][1] == kind for each in found[kind])

    named = {each.sheet for card_actions in found.values() for each in card_actions}
    best = {sheet: max(found, key=lambda kind: rank(kind, sheet)) for sheet in named}
    every = [(kind, each) for kind in found for each in found[kind]]
    every += [(kind, each) for kind in found for each in _rest_of_sheets(arm, kind, found[kind], rows)]
    kin = _kin([*itertools.chain(*seen.values())], {each.name for kind, each in every if kind == best.get("")})
    taking = {(first[name][1], name) for name in kin & first.keys()}
    is_early = {kind: max(each.step for each in seen[kind]) < 2 * arm.rules.players for kind in found}
    numbered = [kind for kind in found if not found[kind] and (is_early[kind] or not every)]
    return [
        each._replace(primary=best[each.sheet] == kind or (not each.sheet and (kind, each.name) in taking))
        for kind, each in every
    ] + [each for kind in numbered for each in _by_number(arm, kind, seen[kind])]


def _by_number(arm: Arm, kind: int, sightings: list[Sighting]) -> Iterator[CardAction]:
    """Later in a game with cards, a number is mostly a place in a row, which is no choice of a plan."""
    codes = defaultdict[tuple[Any, ...], set[int]](set)
    for each in sightings:
        parts = each.action if isinstance(each.action, tuple) else field_values(each.action) or (each.action,)
        if type(each.action) is int and arm.spec.is_closed:
            parts = details if any((details := unpack(each.action)[1:])[1:]) else details[:1]
        codes[tuple(part for part in parts if type(part) is int)].add(each.code)
    if 1 < len(codes) <= MOST_NUMBERS and all(len(numbers) == 1 and numbers[0] >= 0 for numbers in codes):
        for (number,), own in sorted(codes.items()):
            if pattern := _by_code(own, {each.code for each in sightings} - own):
                yield _card_action(arm, kind, str(number), pattern, None, {})._replace(is_number=True)


def _kin(sightings: list[Sighting], names: set[str]) -> set[str]:
    """The other cards that have a class of the game's in common with one of these, as spells have with creatures."""
    types = {slug(card_name(each.action)): type(named_part(each.action)) for each in sightings if each.card}
    classes = {name: {cls for cls in own.__mro__ if cls.__module__ == own.__module__} for name, own in types.items()}
    known = set[type]().union(*(classes.get(name, ()) for name in names))
    return {name for name, own in classes.items() if own & known} - names


def _rest_of_sheets(arm: Arm, kind: int, seen: list[CardAction], rows: Mapping[str, Card]) -> Iterator[CardAction]:
    """Better play may reach a card that these games did not."""
    met = [rows[each.name] for each in seen if each.pattern.card and each.name in rows]
    sorts = {(type(row), sheet) for row, sheet in met}
    for name in sorted(rows.keys() - {each.name for each in seen}):
        if (type(row := rows[name].value), rows[name].sheet) in sorts and slug(name_of(row)) == name:
            yield _card_action(arm, kind, name, _by_name(arm, kind, name_of(row)), row, rows)._replace(seen=False)
    for sheet in sorted({each.sheet for each in seen} - {""}):
        own = {each.name: each.pattern for each in seen if each.sheet == sheet}
        by_place = {
            row.row_key: Pattern(KIND_BITS | _LANES[0], kind << KIND_SHIFT | place)
            for place, row in enumerate(getattr(arm.rules, sheet)[: _LANES[0]])
        }
        if len(own) > 2 and own.items() <= by_place.items():  # the action holds its row's number
            for name in (each for each in by_place if each not in own):
                yield _card_action(arm, kind, name, by_place[name], None, rows)._replace(seen=False)


def _by_name(arm: Arm, kind: int, name: str) -> Pattern:
    return Pattern(KIND_BITS, kind << KIND_SHIFT, card=arm.backend.card_key(name))


def _sightings(arm: Arm, held: set[str]) -> Iterator[Sighting]:
    """`held` gets the names that a state's lists hold as a game begins, or as a kind of that name is first offered."""
    session, met, left, described = Session(arm.plan, 0), Counter[int](), DECISIONS, 0
    for number in itertools.count():
        session.begin(number)
        left, offered = left - 1, set[int]()
        if number < 3:
            held |= set(_held(readable(session.state)[0]))
        for step in range(LONGEST_GAME):
            if left <= 0 or described > MOST_DESCRIBED:
                return
            if (s := session.state).player < 0:
                break
            codes, left = session.legal(), left - 1
            met.update(codes)
            due = [code for code in codes if round(met[code] ** 0.5) ** 2 == met[code] <= EACH_CODE**2]
            state, *actions = readable(s, *due) if due else [None]
            new = {arm.kinds[kind] for kind in {code >> KIND_SHIFT for code in due} - offered}
            held |= new & set(_held(state)) if new - held and len(held & set(arm.kinds)) > 1 else set()
            offered |= {code >> KIND_SHIFT for code in codes}
            for code, action, card in zip(due, actions, session.cards(due), strict=True):
                text = action_text(arm, s, code) if arm.game.describe or type(action) is int else ""
                yield Sighting(code, text, action, bytes(s._bytes), s.player, card, step)
                described += 1 if type(action) is int else 4
            session.advance(session.decide())


def _held(value: Any, depth: int = 0) -> Iterator[str]:
    parts = value if isinstance(value, list) else [] if name_of(value) and depth else fields_of(value).values()
    for part in parts if depth < 4 else ():
        if isinstance(value, list) and (name := name_of(part)):
            yield slug(name)
        yield from _held(part, depth + 1)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:'[^\W_]+)?", text.casefold())


def _spelled(key: str) -> str:
    """Where several columns name a row, a word may stand between them, as in "clique row 3"."""
    return " " + r" (?:[^\W\d]+ )?".join(" ?".join(map(re.escape, _words(part))) for part in key.split(".")) + " "


def _names(sightings: list[Sighting], rows: Mapping[str, Card]) -> list[str]:
    """For each: the name of a part of the action; else the first row that it mentions; else its first rare words."""
    if any(named_part(each.action) is not None for each in sightings):
        return [slug(card_name(each.action)) for each in sightings]
    texts = [f" {' '.join(_words(each.text))} " for each in sightings]
    keys = [key for key, card in rows.items() if card.sheet]
    if keys:
        patterns = {key: re.compile(_spelled(key)) for key in keys}
        first = {
            text: min(
                ((at.start(), -len(key), key) for key in keys if (at := patterns[key].search(text))), default=None
            )
            for text in set(texts)
        }
        names = [found[2] if (found := first[text]) else "" for text in texts]
        if any(names) or any(len(rows[key].value.key_columns) == 1 for key in keys):
            return names
    often = Counter(word for text in texts for word in set(text.split()))

    def is_rare(word: str) -> bool:
        return often[word] < COMMON * len(texts) and not word.isdigit() and word not in ("a", "an", "the")

    runs = (
        itertools.takewhile(is_rare, itertools.dropwhile(lambda word: not is_rare(word), text.split()))
        for text in texts
    )
    return ["_".join(run) for run in runs]


def _of_kind(arm: Arm, kind: int, sightings: list[Sighting], rows: Mapping[str, Card]) -> Iterator[CardAction]:
    parts = {card_name(each.action): each for each in reversed(sightings)}
    if any(parts) and all(each.card == arm.backend.card_key(name) for name, each in parts.items()):
        for name in sorted({slug(name): name for name in parts if slug(name)}.values(), key=slug):
            yield _card_action(arm, kind, slug(name), _by_name(arm, kind, name), named_part(parts[name].action), rows)
        return
    names = _names(sightings, rows)
    codes = {name: {each.code for each, its in zip(sightings, names) if its == name} for name in sorted(set(names))}
    patterns = {
        name: _by_code(own, set().union(*(v for k, v in codes.items() if k != name))) for name, own in codes.items()
    }
    if not all(patterns.values()):
        state = arm.plan.state
        patterns = _by_lookup(state, sightings, names) or _by_phase(state, sightings, names) or patterns  # type: ignore[assignment]
    for name, pattern in patterns.items():
        if name and pattern:
            yield _card_action(arm, kind, name, pattern, named_part(sightings[names.index(name)].action), rows)


def _card_action(arm: Arm, kind: int, name: str, pattern: Pattern, part: Any, rows: Mapping[str, Card]) -> CardAction:
    row, sheet = rows.get(name, Card(part))
    title = name_of(row) or name.replace("_", " ")
    return CardAction(f"{arm.kinds[kind]}.{name}", name, title, arm.kinds[kind], sheet, cost_of(row), pattern)


def _by_code(own: set[int], others: set[int]) -> Pattern | None:
    for lanes in _LANES:
        values = {code & (KIND_BITS | lanes) for code in own}
        if len(values) == 1 and not any(code & (KIND_BITS | lanes) in values for code in others):
            return Pattern(KIND_BITS | lanes, values.pop())
    return None


def _by_lookup(state: Struct, sightings: list[Sighting], names: list[str]) -> dict[str, Pattern]:
    """Where a detail is only a place in a row or a hand, the state says what lies there."""
    kind = sightings[0].code & KIND_BITS
    for (offset, steps), shift in itertools.product(_arrays(state, 0, ()), (0, 8)):
        (seat_step, _), (step, places) = ((0, 0), *steps)[-2:]
        probe = Pattern(KIND_BITS, kind, offset, step, shift, places, seat_step)
        pairs = {(probe.looked_up(each.code, each.state, each.seat), name) for each, name in zip(sightings, names)}
        if len(pairs) == len(dict(pairs)) == len(set(names)) and None not in dict(pairs):
            return {name: probe._replace(wanted=byte or 0) for byte, name in sorted(pairs, key=lambda pair: pair[1])}
    return {}


def _by_phase(state: Struct, sightings: list[Sighting], names: list[str]) -> dict[str, Pattern]:
    """Where one code means another thing in each phase, a number in the state says which phase it is."""
    for offset in (field.offset for field in state.fields.values() if isinstance(field.layout, Scalar)):
        pairs = {((each.code, each.state[offset]), name) for each, name in zip(sightings, names)}
        if len(pairs) == len(dict(pairs)) == len(set(names)):
            return {
                name: Pattern(KIND_BITS | _LANES[-1], code, offset, places=256, wanted=phase)
                for (code, phase), name in sorted(pairs, key=lambda pair: pair[1])
            }
    return {}


def _arrays(layout: Layout, offset: int, steps: tuple[tuple[int, int], ...]) -> Iterator[tuple[int, Any]]:
    """Each number that is inside one array or two, with the size of an item and the length of each."""
    if isinstance(layout, Scalar) and 1 <= len(steps) <= 2:
        yield offset, steps
    elif isinstance(layout, Struct):
        for field in layout.fields.values():
            yield from _arrays(field.layout, offset + field.offset, steps)
    elif isinstance(layout, Vector):
        yield from _arrays(layout.item, offset, (*steps, (layout.item.size, layout.length)))

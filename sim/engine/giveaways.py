"""Finds, in a few games at random, where the state or the legal actions give away what the game means to hide."""

import contextlib
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Final

from sim.backends.base import REVEALED, readable
from sim.backends.choice import is_secret_ask, place_of_question
from sim.backends.equality import contents, fields_of
from sim.backends.fields import Field, items_at
from sim.backends.layout import layout_of
from sim.backends.memory import allocate
from sim.backends.routines import CompiledFault
from sim.contract.play import KIND_SHIFT, Rng
from sim.engine.arm import Arm
from sim.engine.session import Session
from sim.engine.sides import BY_CHANCE, DEALS
from sim.engine.start import reseeded

GAMES: Final = 6
ACTIONS: Final = 150
"""In all of them. One game has at most a third."""
EACH_KIND: Final = 3
OTHER_CHOICES: Final = 3
SAMPLES: Final = (16, 64)
"""Of one draw. It stops at the first if no card has come twice."""
REPEATS: Final = 12
DOWN_WHEN: Final = {"faceup": False, "facedown": True, "revealed": False}
BAGS: Final = {"bag", "deck", "pile"}
"""Any other count that follows a draw by chance may be a bank, which pays out on a roll that all see."""
BLIND_CHOICE: Final = (
    "the legal actions depend on cards that the seat to move has not seen, so a bot could read those."
    " If it picks blindly, offer their places; if it looks at them, first call `reveal(cards, seat)`"
)


def _stream(seed: int) -> Any:
    return reseeded(allocate(layout_of(Rng)), seed)


def _decisions(session: Session) -> Iterator[int]:
    """The action that is about to be taken at each."""
    left = ACTIONS
    for number in range(GAMES):
        session.begin(number)
        for _ in range(min(left, ACTIONS // 3)):
            if session.state.player < 0:
                break
            yield (action := session.decide())
            session.advance(action)
            left -= 1


def _after(session: Session, state: Any, action: int, seed: int) -> Any:
    session.code.apply(state, session.rules, action, _stream(seed))
    return state


def _open_values(arm: Arm, state: Any) -> dict[str, Hashable]:
    return {field.name: _values(state, field) for field in arm.spec.fields if not field.mark}


def _values(state: Any, field: Field) -> tuple[Hashable, ...]:
    return tuple(contents(value) for _, value in items_at(state, field.path))


def _leaves(value: Hashable) -> list[Hashable]:
    """With every tuple on the way to them, since a card may be one."""
    return [value, *(leaf for part in value for leaf in _leaves(part))] if isinstance(value, tuple) else [value]


def open_choices(arm: Arm, session: Session) -> list[str]:
    """A choice that is declared secret, and always shows at once. The last of several may, as all are turned up."""
    shows: dict[Hashable, list[set[str]]] = defaultdict(list)
    in_turn, last = dict[Hashable, set[str]](), (None, -1)
    for action in _decisions(session) if arm.game.play or arm.game.secret else ():
        seat, kind = session.state.player, action >> KIND_SHIFT
        if kind not in arm.secret_kinds and (not arm.game.play or session.is_told(action)):
            last = None, -1
            continue
        (state,) = readable(session.state)
        if kind not in arm.secret_kinds and not is_secret_ask(state):
            continue
        place: Any = place_of_question(state) if arm.game.play else kind
        if last[0] == place and last[1] != seat:
            in_turn.setdefault(place, shows[place][-1])
        others = [each for each in session.legal() if each != action and each >> KIND_SHIFT == kind][:OTHER_CHOICES]
        afters = [_after(session, session.copy_of(), each, 0) for each in (action, *others)]
        last = None, -1
        if others and all(each.player >= 0 for each in afters) and len(shows[place]) < 4 * arm.rules.players:
            rival = (seat + 1) % arm.rules.players
            ours, *theirs = (_open_values(arm, readable(session.view(rival, each))[0]) for each in afters)
            shows[place].append({name for name in ours if all(each[name] != ours[name] for each in theirs)})
            last = place, seat
    always = {place: each for place, each in shows.items() if len(each) >= EACH_KIND and all(each)}
    is_never_kept = all(all(each) for each in shows.values())
    names = [each[0] if is_never_kept else in_turn.get(place, set()) for place, each in always.items()]
    advice = "Keep it in a `Private` field until it is shown; or, if everybody sees it, declare that field `Public`"
    return [
        f"a secret choice shows at once in `{name}`, which bots read. {advice}"
        for name in sorted({min(each) for each in names if each})
    ]


def open_faces(arm: Arm, session: Session) -> Iterator[str]:
    """A piece with a flag such as `face_up`, and no secret field, that chance or a secret place puts face down."""
    for flag in arm.spec.fields if not arm.game.hide else ():
        name = flag.path[-1].name if flag.path[-1] else ""
        down = DOWN_WHEN.get(name.lower().removeprefix("is").replace("_", ""))
        parts = [each for each in arm.spec.fields if each.path[: len(flag.path) - 1] == flag.path[:-1]]
        is_undeclared = down is not None and None in flag.path and not any(each.mark for each in parts)
        if is_undeclared and _is_laid_unseen(arm, session, flag.path[:-1], name, bool(down)):
            yield (
                f"bots read the whole of `{flag.name.rpartition('.')[0]}`, whatever its `{name}` says. Declare each"
                " field of its face `Hidden`, and call `reveal` on it as it is turned up; or, if everybody knows what"
                " it is, declare the list `Public`"
            )


def _is_laid_unseen(arm: Arm, session: Session, path: tuple[Any, ...], flag: str, down: bool) -> bool:
    def face(piece: Any) -> tuple[Hashable, ...]:
        parts = fields_of(piece)
        return (
            tuple(contents(part) for name, part in parts.items() if name != flag)
            if flag in parts
            else (contents(piece),)
        )

    def lying(state: Any) -> list[tuple[Hashable, ...]]:
        return [face(piece) for _, piece in items_at(state, path) if getattr(piece, flag, None) is down]

    def faces(state: Any) -> Counter[tuple[Hashable, ...]]:
        return Counter(face(piece) for _, piece in items_at(state, path))

    def unseen(state: Any) -> Counter[tuple[Hashable, ...]]:
        return Counter(face(item) for field in arm.spec.secrets for _, item in items_at(state, field.path))

    deals = set[Hashable]()
    for number in range(GAMES):
        session.begin(number)
        deals.add(tuple(lying(readable(session.state)[0])))
    for action in _decisions(session) if len(deals) == 1 else ():
        before, after = (readable(each)[0] for each in (session.state, _after(session, session.copy_of(), action, 0)))
        for piece in (Counter(lying(after)) - Counter(lying(before))) & (faces(after) - faces(before)):
            if (unseen(before) - unseen(after)).keys() & {piece, *((part,) for part in piece)}:
                return True
    return len(deals) > 1


def open_marks(arm: Arm, session: Session) -> Iterator[str]:
    """What tells a secret of the same object: its number, say, or its class, where a `Wolf` is a `Player`."""
    undeclared = {each.name for each in arm.spec.fields if not each.mark}
    for field in (each for each in arm.spec.secrets if each.path[-1] and None in each.path and not arm.game.hide):
        piece, signs = field.name.rpartition(".")[0], _telling_signs(session, field)
        if "__class__" in signs:
            advice = "Give them all one class, and keep what each is in a secret field"
            yield f"every seat sees the class of `{piece}`, and that gives away `{field.name}`. {advice}"
        for name in sorted({f"{piece}.{sign}" for sign in signs} & undeclared):
            advice = "Make it secret too; or, if everybody sees it, declare it `Public`"
            yield f"every seat sees `{name}`, and that gives away `{field.name}`. {advice}"


def _telling_signs(session: Session, field: Field) -> set[str]:
    """The attributes of which some value always goes with one secret, as each object first lies in the state."""
    cases, usual = defaultdict[Any, list[Any]](list), defaultdict[int, list[Hashable]](list)
    for number in range(DEALS):
        session.begin(number)
        met = 0
        for _ in range(ACTIONS // DEALS):
            pieces = [piece for _, piece in items_at(readable(session.state)[0], field.path[:-1]) if piece is not None]
            for place, piece in enumerate(pieces[met:], met):
                usual[place].append(secret := contents(next(items_at(piece, field.path[-1:]))[1]))
                for sign, value in {**fields_of(piece), "__class__": type(piece).__name__}.items():
                    cases[sign, contents(value)].append((place, secret))
            met = max(met, len(pieces))
            if session.state.player >= 0:
                session.advance(session.decide())
    return {
        sign
        for (sign, _), own in cases.items()
        if len({secret for _, secret in own}) == 1
        and math.prod(usual[place].count(secret) / len(usual[place]) for place, secret in own) < BY_CHANCE
    }


def told_by_guesses(arm: Arm, session: Session) -> list[str]:
    """What shows when there are other cards in the places that the seat to move has not seen."""
    found, tried = dict[str, None](), Counter[int]()
    hands = [field for field in arm.spec.secrets if field.has_owner]
    for number, action in enumerate(_decisions(session)):
        tried[kind := action >> KIND_SHIFT] += 1
        if tried[kind] > EACH_KIND:
            continue
        seat, seen = session.state.player, session.view(session.state.player)
        with contextlib.suppress(CompiledFault):
            guess = session.determinize(seen, seat, _stream(number))
            if not arm.game.play and set(session.legal(guess)) != set(session.legal()) and not guess.broken:
                return [BLIND_CHOICE]
            shown_to = session.foresee(action, session.state, _stream(0)) >> REVEALED
            if hands and not shown_to >> (seat + 1) % arm.rules.players & 1:
                found |= dict.fromkeys(_telling_draws(arm, session, seen, action, hands))
    advice = "Work it out only where it is needed, or make it secret; or, if everybody sees it, declare it `Public`"
    return [f"`{name}` tells every bot which card was drawn unseen. {advice}" for name in found]


def _telling_draws(arm: Arm, session: Session, seen: Any, action: int, hands: Sequence[Field]) -> Iterator[str]:
    """The open fields that change alike whenever the same card is drawn, and otherwise mostly do not."""
    seat, outcomes = session.state.player, defaultdict[Hashable, list[dict[str, Hashable]]](list)
    suspects, is_by_chance = [field for field in arm.spec.fields if not field.mark], False
    for sample in range(SAMPLES[1]):
        guess = session.determinize(seen, seat, _stream(sample))
        (before,), rng = readable(guess), _stream(SAMPLES[1] + sample)
        unused = rng._state
        session.code.apply(guess, session.rules, action, rng)
        is_by_chance, (after,) = is_by_chance or rng._state != unused, readable(guess)
        drawn = [Counter(_values(after, field)) - Counter(_values(before, field)) for field in hands]
        if guess.player < 0 or not any(drawn):
            return
        changes = {field.name: _change(_values(before, field), _values(after, field)) for field in suspects}
        alike = outcomes[tuple(frozenset(each.items()) for each in drawn)]
        alike.append(changes | {"": _is_copied(arm, before, after, drawn)})
        suspects = [field for field in suspects if changes[field.name] == alike[0][field.name]]
        samples, repeats = [each for own in outcomes.values() for each in own], sample + 1 - len(outcomes)
        if sample == 2 * EACH_KIND:
            suspects = [field for field in suspects if len({each[field.name] for each in samples}) > 1]
        if not suspects or (sample == SAMPLES[0] and not repeats):
            return
        if repeats >= REPEATS:
            break
    for field in suspects if repeats >= REPEATS and not all(each[""] for each in samples) else ():
        kinds, words = len({each[field.name] for each in samples}), field.name.rpartition(".")[2].split("_")
        if kinds > max(len(outcomes) / 2, 1) and (not is_by_chance or BAGS.intersection(words)):
            yield field.name


def _change(old: Hashable, new: Hashable) -> Hashable:
    if isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
        return tuple(map(_change, old, new))
    return new - old if type(old) is int and type(new) is int else None if old == new else new


def _is_copied(arm: Arm, before: Any, after: Any, drawn: Sequence[Counter[Hashable]]) -> bool:
    """Whether an open field has gained the card itself, which is a way to show it."""
    old, new = (
        Counter(_leaves(tuple(_values(state, field) for field in arm.spec.fields if not field.is_secret)))
        for state in (before, after)
    )
    return any(card in new - old for each in drawn for card in each)

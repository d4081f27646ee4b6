"""All that the engine needs of a compiler. `choice` gives each game its `Backend`; nothing else asks which it is."""

from collections.abc import Hashable, Mapping, Sequence
from contextvars import ContextVar
from typing import IO, Any, Final, NamedTuple, Protocol, Self

from sim.backends.layout import Struct
from sim.backends.lookups.tables import Deck
from sim.backends.routines import Mode, Unit
from sim.backends.spec import GameSpec
from sim.contract.bot import BaseParams, Bot
from sim.contract.game import AnyGame
from sim.contract.rules import BaseRules

TOLD, OPEN, REVEALED = 1, 2, 2
"""Of what `GameCode.foresee` gives: two bits, of which the second says that the game calls `reveal(action)`; and the
place from which there is a bit for each seat that `reveal` shows a card."""
LOOKS: Final = 1 << 16
"""Likewise: the options of the next `Ask` show its seat a card that still lies in a secret field."""
THE_SET_UP: Final = -1
"""Given to `foresee` in place of an action."""


class NoLegalAction(ValueError):
    """A seat must decide, and `legal` listed nothing."""


class TooManyMoves(OverflowError):
    """`legal` listed more actions than there is room for."""


class Kinds(NamedTuple):
    """The kinds of action that codes tell apart. A code holds a place in `names`."""

    names: list[str]
    rest: int
    """The place for any other."""


class Needs(NamedTuple):
    """What the bots of a table need of declared secrets, beyond their views. Each costs time at every action."""

    memory: bool
    """To make guesses from."""
    thorough: bool
    """A search relies on its guesses, and an observer on what it is told."""


class Observed(NamedTuple):
    """What a `.bot` file of format 1 reads of a game. It can play only where this is the same."""

    size: int
    fields: tuple[str, ...]
    features: str | None
    """Stands for the game's `features`, if it has any."""


class Store(Protocol):
    """One session's states. Each is a block that begins with the fields of `BaseState`, and has this for its owner."""

    garbage: int
    """Bytes that the game's code has used up so far."""
    saw_set_order: bool
    """Python leaves the order of a set open, so a game that has relied on it may differ in plain Python."""

    def new_state(self) -> Any: ...
    def real_state(self, counts: Any) -> Any:
        """For a game that is played, and not only imagined. Its events and traits go into `counts`."""

    def take_decks(self, places: Any, size: int, copies: int) -> None:
        """`Deck.of` is to read this array: the place in the pool of each card of each seat."""

    def take_kinds(self) -> Sequence[str]:
        """The names of the numbers that `apply` has been giving. It then numbers them afresh, as it meets them."""

    def start(self) -> Any:
        """The position that was prepared."""

    def read(self, state: Any, *codes: int) -> list[Any]:
        """A state as an author's code sees it, and then the actions that have these codes in it."""

    def replace(self, state: Any, other: Any) -> None:
        """Make it equal to a state of another session."""

    def signature(self, state: Any) -> Hashable:
        """The same for two states that hold the same."""

    def lacks_actions(self, state: Any) -> bool:
        """Whether `legal` must be called on it before a copy of it can be asked what a code means."""

    def catalogue(self) -> Any:
        """For `GameCode.catalogue`."""

    def text_for(self, word: int) -> str | None:
        """What a word of an `Observation` stands for, if it is a name of the game's."""

    @property
    def steps(self) -> Mapping[int, tuple[int, int]]:
        """The parent and the word of each path that was worked out beforehand."""

    def seat(self, params: Any, bot: str, unit: Unit) -> None:
        """Link the parameters of one of the game's own bots with whatever else it needs."""


class Linker(Protocol):
    """One session's way to the compiled code."""

    @property
    def store(self) -> Store: ...
    def routines(self, unit: Unit, mode: Mode, whole: bool, seats: Sequence[Any]) -> dict[str, Any]:
        """The entry points of the game's code; or, given the blocks of its parameters, of a bot's."""


class Prepared(Protocol):
    """A game with its rules, its own bots and any position to start from. It can be sent to another machine."""

    @property
    def layouts(self) -> tuple[Struct, Struct, Struct]:
        """Of a state's block, of the rules' block, and of what a `.bot` file of format 1 reads."""

    @property
    def key(self) -> object:
        """What decides its games, besides its code and the packed rules."""

    @property
    def observing_cost(self) -> float:
        """Microseconds to read a view for the learned bot, beyond those to copy it."""

    @property
    def has_secrets(self) -> bool:
        """Whether its views blank declared fields."""

    def reduced(self) -> Self:
        """With less memory, if that can be done. It plays the same games, or fails."""

    def open(self, tally: Any, needs: Needs) -> Linker: ...


class Backend(Protocol):
    """One game, as one of the compilers has it."""

    @property
    def account(self) -> str:
        """Which compiler that is and why, for a designer."""

    def spec(self, rules: BaseRules | None) -> GameSpec:
        """Without rules, it has no cards."""

    @property
    def max_moves(self) -> int: ...
    def mode(self, bot: Bot | None = None) -> Mode:
        """How the game's code is usually run, or that of one of its own bots."""

    def unit(self, bot: Bot | None = None) -> Unit: ...
    def learners_units(self) -> tuple[Unit, ...]:
        """Whatever is compiled apart, since only the learned bot needs it."""

    def params_layout(self, bot: Bot) -> Struct: ...
    def observed(self) -> Observed: ...
    def decks(self, rules: BaseRules) -> Sequence[Deck]:
        """The cards that only the code describes."""

    def card_key(self, name: str) -> int:
        """What `GameCode.card_of` gives for an action on the card of this name; or 0 if actions hold no names."""

    def prepare(
        self, rules: BaseRules, kinds: Kinds, bots: Mapping[str, tuple[Bot, BaseParams]], start: Any, is_observed: bool
    ) -> Prepared:
        """`start` is a state as Python's own objects, or None. A learner can read it only if it `is_observed`."""


def mode_for(game: AnyGame | None, *more: Any) -> Mode:
    """Our own code is held within its bounds by the limits on its rules. Everyone else's is checked as it runs."""
    parts = [part for part in (*(vars(game).values() if game else ()), *more) if callable(part)]
    return "fast" if all(str(part.__module__).startswith("sim.") for part in parts) else "checked"


def bot_mode(bot: Bot, game: AnyGame | None) -> Mode:
    return mode_for(game, bot.choose, bot.observe, bot.params)


def readable(state: Any, *codes: int) -> list[Any]:
    store: Store = state._block.owner
    return store.read(state, *codes)


class Steps(NamedTuple):
    """The three functions that a game is played by, however it is written."""

    setup: Any
    legal: Any
    apply: Any


printed: ContextVar[IO[str] | None] = ContextVar("printed", default=None)
"""Where a game's `print` writes while it runs as plain Python; by default, nowhere."""

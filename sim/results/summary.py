"""What a study returns. It is stored as summary.json, and every table and plot is drawn from it alone."""

from collections.abc import Callable
from typing import Any, Final, Literal

import pydantic

from sim.results.study_folder import StudyFolder, Transient
from sim.stats.estimates import Estimates
from sim.stats.intervals import Estimate
from sim.stats.metrics import is_share
from sim.version import VERSION

FORMAT: Final = 1
BOT_FILE: Final = "learned.bot"
"""In the folder of a training, and so the name of its bot in the figures."""

_FIGURE_FIELDS: Final = {"value", "low", "high"}

Stopped = Literal["games", "precision", "decided", "max_games", "interrupted"]


class Data(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(defer_build=True)


class Figure(Data):
    """An estimate and its 95% interval. `value` is None if nothing was observed."""

    value: float | None
    low: float
    high: float

    @classmethod
    def of(cls, estimate: Estimate) -> "Figure":
        """A large sweep has some 100,000, so they share one set of their fields' names."""
        value = None if estimate.value is None else float(estimate.value)
        return cls.model_construct(_FIGURE_FIELDS, value=value, low=float(estimate.low), high=float(estimate.high))


class Change(Figure):
    significant: bool
    """Corrected for the number of differences in the summary."""


class ArmSummary(Data):
    label: str
    game: str
    players: int
    bots: list[str]
    rules: dict[str, Any]
    games: int
    stopped: Stopped
    metrics: dict[str, Figure]
    seed: int
    rotations: int
    fair_share: float
    changes: dict[str, Any]
    """The rules and sheet cells that differ from the game's own."""
    fingerprint: str
    """Of the rules and the sheets."""
    code: str
    """A fingerprint of the game's compiled functions."""
    bot_versions: dict[str, int]
    lengths: dict[str, dict[int, int]]
    """Games by their number of actions, and of rounds."""
    examples: dict[str, int]
    """The number of the first game with each ending, and of the first that each seat won."""
    target: list[str]
    """The words that name this arm on a command line."""
    point: dict[str, Any] = {}
    """In a sweep or a tuning, the values of the varied keys."""
    marks: dict[str, dict[str, float]] = {}
    """For each measure that has them, the places that its plot points out."""
    scores: dict[str, dict[int, int]] = {}
    """For each metric of a declared score, how often it was each whole number."""
    _estimates: Transient[Estimates] = pydantic.PrivateAttr(default_factory=Transient)

    @property
    def estimates(self) -> Transient[Estimates]:
        return self._estimates


class Comparison(Data):
    label: str
    players: int
    metrics: dict[str, Change]
    changes: dict[str, tuple[Any, Any]]
    """The baseline's value and the variant's, for each rule, cell or bot that differs."""
    text: str
    pairing: float | None
    """How many times as many games the same precision would have taken on unrelated deals."""


class Finding(Data):
    kind: str
    text: str
    size: float = 0.0
    """In shares of games, for ranking."""
    players: int | None = None
    metric: str = ""
    estimate: Figure | None = None
    command: str = ""
    """Reproduces the figure."""
    example: str = ""
    """Replays a game that shows it."""
    holds: bool | None = None
    """In an audit, whether stronger bots show it too. None if that could not be told."""
    games_to_settle: int | None = None
    """If it could not, about how many games with them would tell."""
    fault: bool = False
    """In a check, whether it is a fault or only a warning."""
    card: str = ""
    fix: str = ""
    """A setting that mends it, which was confirmed on fresh deals."""
    next: str = ""
    """The command to try next."""
    _steps: Transient[Callable[[], list[str]]] = pydantic.PrivateAttr(default_factory=Transient)

    @property
    def steps(self) -> Transient[Callable[[], list[str]]]:
        """Plays its example, if a page is to show it."""
        return self._steps


class Verdict(Data):
    """One check of a gate, or one goal of a tuning."""

    name: str
    status: Literal["passed", "failed", "undecided", "updated"]
    metric: str
    estimate: Figure
    min: float | None
    max: float | None
    games: int
    text: str
    was: Figure | None = None
    """In the gate's baseline."""
    changed: list[str] = []
    """The rules, cells, code and bots that differ from the baseline's."""
    reproduce: str = ""
    accept: str = ""
    """The commands that play a check that did not pass, and that make its figure the baseline."""


class Effect(Data):
    """What a step in one rule does, for the tornado plot."""

    key: str
    value: Any
    players: int
    metrics: dict[str, Change]


class Contest(Data):
    """One bot at a table of another, with the seats rotated. In a game of teams, a whole table of each."""

    purpose: Literal["price", "style", "exploit", "ladder"]
    players: int
    bot: str
    against: str
    edge: Figure
    """How much more often it wins, or how much better it scores."""
    games: int
    by_score: bool = False


class CurvePoint(Data):
    decisions: int
    edge: Figure
    entropy: Figure | None = None
    """Of its choices in training, in bits."""
    explained_variance: Figure | None = None


class Disagreement(Data):
    """Decisions at which the learned bot takes one kind of action, and another bot would take something else."""

    theirs: str
    ours: str
    share: Figure
    """Of all the learned bot's decisions."""
    example: str
    """The commonest case, in the game's words."""


class Training(Data):
    """What `sim train` did."""

    effort: float
    decisions: int
    kept: int
    """The decisions behind the checkpoint that was kept."""
    yardstick: str
    curve: list[CurvePoint]
    """How much more often each checkpoint wins than the yardstick does in its place, or how much better it scores."""
    by_score: bool = False
    rival: str = ""
    departures: list[Disagreement] = []
    """From the play of `rival`."""
    bot: bytes = pydantic.Field(b"", exclude=True, repr=False)
    """The contents of learned.bot, which is a file of its own."""

    @property
    def aim(self) -> str:
        return "score" if self.by_score else "wins"

    @property
    def meaning(self) -> str:
        """Of the curve."""
        how = "better each checkpoint scores" if self.by_score else "more often each checkpoint wins"
        return f"How much {how} than {self.yardstick} does in its place"


class RuleNote(Data):
    meaning: str
    origin: str


class MeasureNote(Data):
    name: str
    meaning: str
    share: bool
    plot: str
    unit: str = ""
    across: str = ""


class GameNotes(Data):
    summary: str
    rules: dict[str, RuleNote]
    sheets: dict[str, RuleNote]
    measures: list[MeasureNote]
    caveats: list[str]


FAR: Final = 0.1
"""Of the wins."""


class CardWorth(Data):
    name: str
    group: str
    """Its sheet, or else the kind of action that takes it."""
    part: str = ""
    """Of a sheet with decks that are judged apart."""
    players: int
    how: Literal["chosen", "held", "drawn", "turned", "won", "dealt", "role", "denied"]
    """How a seat comes by it. Only a stored study has "denied", whose worth is what a seat loses without it."""
    worth: Figure
    """What a seat gains by it, in place of an average sound card."""
    share: bool
    """The worth is a share of the wins, and not a score."""
    cost: float | None
    taken: Figure | None
    """By this share of the seats that could."""
    round: Figure | None
    """In which a seat that takes it first does."""
    verdict: str
    games: int
    command: str = ""
    curve: float | None = None
    """What a sound card of its cost is worth."""
    band: float | None = None
    """How far from that a sound card may be."""
    fair_cost: Figure | None = None

    @property
    def off_curve(self) -> float:
        """How far it surely lies."""
        return max(self.worth.low - (self.curve or 0), (self.curve or 0) - self.worth.high)

    @property
    def is_far(self) -> bool:
        """From the curve, though within the band. The sheet is then uneven as a whole."""
        return bool(self.share and self.band and not self.verdict and self.off_curve > FAR)


class CellChange(Data):
    card: str
    sheet: str
    column: str
    before: float
    after: float
    worth_before: Figure
    worth_after: Figure
    share: bool


class WayToWin(Data):
    """A deck or a plan."""

    name: str
    text: str
    share: float
    """Of the best mix."""
    share_interval: tuple[float, float]
    edge: Figure
    """How much more often it wins than that mix does against it."""
    bot: str
    cards: dict[str, int] = {}
    deck: str = ""
    """The file in the study's folder that lists them."""


class Matchup(Data):
    """One deck or plan among copies of another, with the seats rotated."""

    name: str
    against: str
    players: int
    wins: Figure
    edge: Figure
    games: int


class Agreement(Data):
    """One figure of some real games, beside the same figure of one bot's."""

    bot: str
    about: str
    share: bool
    games: int
    people: float
    bots: Figure
    """Its interval holds the bots' mean over as few games, 19 times in 20."""
    differs: bool


class Visibility(Data):
    field: str
    seen_by: str


class Summary(Data):
    format: int = FORMAT
    command: str
    seed: int
    name: str = ""
    arms: list[ArmSummary] = []
    differences: list[Comparison] = []
    findings: list[Finding] = []
    checks: list[Verdict] = []
    effects: list[Effect] = []
    contests: list[Contest] = []
    notes: list[str] = []
    warnings: list[str] = []
    """What is said before any figure."""
    training: Training | None = None
    cards: list[CardWorth] = []
    patch: list[CellChange] = []
    sheets: dict[str, str] = {}
    """Those that the patch changes, as CSV."""
    strategies: list[WayToWin] = []
    matchups: list[Matchup] = []
    agreements: list[Agreement] = []
    sights: list[Visibility] = []
    """In a check, who sees each field of the state."""
    focus: list[str] = []
    """The metrics that the study was asked to show."""
    skipped: dict[str, str] = {}
    """What could not be played, and why."""
    partial: bool = False
    status: Literal["done", "passed", "failed", "undecided"] = "done"
    games: dict[str, GameNotes] = {}
    repeat: str = ""
    """The command that made the study."""
    variant: str = ""
    """The variant file that a tuning arrived at."""
    version: str = VERSION
    _folder: StudyFolder = pydantic.PrivateAttr(default_factory=StudyFolder)

    @property
    def folder(self) -> StudyFolder:
        return self._folder

    def sides_of(self, comparison: Comparison) -> tuple[ArmSummary, ArmSummary]:
        """The arm that it is measured from, and its own."""
        if self.command == "diff":
            at = 2 * next(at for at, each in enumerate(self.differences) if each is comparison)
            return self.arms[at], self.arms[at + 1]
        arms = [arm for arm in self.arms if arm.players == comparison.players]
        return arms[0], next(arm for arm in arms[1:] if arm.label == comparison.label)

    def measure_of(self, metric: str) -> MeasureNote | None:
        """The game's own measure that a metric belongs to."""
        measures = [measure for notes in self.games.values() for measure in notes.measures]
        found = [measure for measure in measures if f"{metric}.".startswith(f"{measure.name}.")]
        return max(found, key=lambda measure: len(measure.name), default=None)

    def is_idle(self, metric: str) -> bool:
        """It counts the kinds of action that have no metric of their own, and there were none."""
        return metric == "uses.other" and not any(getattr(arm.metrics.get(metric), "value", 0) for arm in self.arms)

    def is_share(self, metric: str) -> bool:
        measure = self.measure_of(metric)
        return is_share(metric, measure.share if measure else None)

    def effect_metrics(self) -> list[str]:
        """One player has other metrics than several."""
        return list(dict.fromkeys(name for effect in self.effects for name in effect.metrics))

    def headline_metrics(self) -> list[str]:
        """The few metrics that a sweep or a tuning shows for each point."""
        names = list(dict.fromkeys(name for arm in self.arms for name in arm.metrics))
        teams = [name for name in names if name.startswith("win.team.")]
        rivals = {f"win.bot.{arm.bots[0]}": None for arm in self.arms if len(arm.bots) > 1}
        usual = [*list(rivals)[:3], *(teams or ["win.seat.1", "seat_gap"]), "stalls", "length.rounds"]
        usual += ["score.seat.1"] * any(arm.scores for arm in self.arms)
        return self.focus or list(
            dict.fromkeys([*(check.metric for check in self.checks if check.metric in names), *usual])
        )

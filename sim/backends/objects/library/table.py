"""What is compiled in the place of each function from outside, and of each method of a built-in type."""

import bisect
import copy
import dataclasses
import functools
import heapq
import itertools
import math
import operator
import statistics
import sys
from collections import deque
from collections.abc import Hashable
from typing import Any, Final

from sim.backends.action_names import is_named_tuple
from sim.backends.equality import field_values
from sim.backends.objects.library import containers, formats, functions, iterators, protocols, sums, texts
from sim.backends.objects.runtime import engine_calls, lists, maths, methods, numbers, objects, tracing
from sim.contract import primitives
from sim.contract.counts import Event, Trait
from sim.contract.decks import Deck
from sim.contract.play import Rng
from sim.contract.secrets import reveal

_FUNCTIONS: Final[dict[Any, Any]] = {
    list: iterators.as_list, tuple: iterators.as_tuple, set: iterators.as_set, frozenset: iterators.as_frozenset,
    deque: iterators.as_deque, dict.fromkeys: containers.fromkeys,
    int: texts.as_int, float: sums.as_float, ord: texts.ordinal, chr: texts.letter_of,
    sum: iterators.compensated_total if sys.version_info >= (3, 12) else iterators.total,
    any: iterators.is_any, all: iterators.are_all,
    sorted: iterators.in_order, enumerate: iterators.numbered,
    map: iterators.mapped, filter: iterators.filtered, functools.reduce: iterators.reduced,
    abs: numbers.absolute, round: maths.rounded, divmod: sums.quotient_and_rest, pow: sums.power,
    math.floor: maths.round_down, math.ceil: maths.round_up, math.sqrt: maths.sqrt, math.log: maths.log,
    math.log2: maths.log2, math.exp: maths.exp, math.tanh: maths.tanh, math.prod: iterators.product,
    math.gcd: sums.gcd, math.factorial: sums.factorial, math.comb: sums.comb, math.isqrt: sums.isqrt,
    itertools.chain: iterators.chained, itertools.chain.from_iterable: iterators.flattened,
    itertools.pairwise: iterators.pairwise, itertools.accumulate: iterators.accumulated,
    itertools.count: iterators.counting, itertools.islice: iterators.sliced, itertools.takewhile: iterators.while_true,
    itertools.product: iterators.choices, itertools.permutations: iterators.permutations,
    itertools.combinations: iterators.combinations,
    itertools.combinations_with_replacement: iterators.combinations_with_replacement,
    heapq.heappush: containers.heappush, heapq.heappop: containers.heappop, heapq.heapify: containers.heapify,
    heapq.nlargest: iterators.n_largest, heapq.nsmallest: iterators.n_smallest, itertools.groupby: iterators.grouped,
    itertools.cycle: iterators.cycled, itertools.repeat: iterators.repeated,
    itertools.zip_longest: iterators.zipped_longest, statistics.mean: sums.mean, statistics.fmean: sums.fmean,
    math.fsum: sums.fsum, math.hypot: sums.hypot, math.dist: sums.dist, math.trunc: numbers.to_int,
    operator.attrgetter: functions.attrgetter, operator.itemgetter: functions.itemgetter, operator.add: functions.add,
    operator.sub: functions.sub, operator.mul: functions.mul, operator.or_: functions.or_,
    operator.and_: functions.and_, bisect.bisect_left: functions.bisect_left,
    bisect.bisect_right: functions.bisect_right, bisect.insort: functions.insort,
    repr: texts.as_repr, format: formats.laid_out, statistics.median: sums.median, math.isclose: sums.isclose,
    dataclasses.fields: protocols.fields, dataclasses.astuple: protocols.astuple, dataclasses.asdict: protocols.asdict,
    operator.getitem: functions.getitem, itertools.compress: iterators.compressed, bin: texts.in_binary,
    itertools.dropwhile: iterators.from_first_false, statistics.mode: sums.mode,
    functools.cmp_to_key: functions.cmp_to_key,
    copy.copy: methods.shallow_copy, copy.deepcopy: objects.thawed,
    primitives.copy: objects.overwrite, primitives.clear: objects.zero, primitives.hand_of: sums.hand_of,
    primitives.local_ints: sums.local_ints, primitives.local_floats: sums.local_floats,
    primitives.members: sums.members, primitives.nth_bit: sums.nth_bit,
    is_named_tuple: methods.has_class, field_values: objects.field_values,
    Event.count: engine_calls.count_event, Trait.give: engine_calls.give_trait, reveal: tracing.reveal,
    Deck.of: engine_calls.deck_of,
}  # fmt: skip


def _named(module: Any, names: str) -> dict[str, Any]:
    return {name: getattr(module, name) for name in names.split()}


METHODS: Final[dict[str, Any]] = {
    **_named(lists, "append insert reverse"),
    "extend": iterators.extend,
    **_named(methods, "add pop remove discard get clear index copy"),
    **_named(containers, "keys values items sort count update subtract total elements most_common setdefault popitem"),
    **_named(containers, "union intersection difference symmetric_difference difference_update intersection_update"),
    **_named(containers, "issubset issuperset isdisjoint popleft appendleft extendleft rotate"),
    **_named(texts, "join find startswith endswith removeprefix removesuffix split partition replace"),
    **_named(texts, "strip lstrip rstrip lower upper title capitalize isalpha isdigit isupper islower"),
    **_named(formats, "format ljust rjust"),
    "move_to_end": containers.move_to_end,
    **_named(maths, "bit_count bit_length"),
    **_named(engine_calls, "roll fraction shuffle choice weigh best note note_win note_one_of"),
    **_named(Rng, "random uniform randint randrange sample choices"),
    "__getitem__": functions.getitem,
    "__contains__": functions.contains,
    "below": engine_calls.rng_below,
}


def replacement_for(function: Any) -> Any:
    return _FUNCTIONS.get(function) if isinstance(function, Hashable) else None

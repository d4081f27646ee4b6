"""Text, as a list of its letters' numbers. Upper and lower case are known only for A to Z."""

from collections.abc import Iterable
from typing import Any, Final

from sim.backends.objects.library import HEAP
from sim.backends.objects.runtime import methods, numbers, strings
from sim.backends.objects.runtime.tags import original
from sim.backends.objects.words import ABSENT

LAST_ASCII: Final = 127
BLANKS: Final = "".join(filter(str.isspace, map(chr, range(0x3001))))


def codes(text: Any) -> Any:
    return strings.letters_of(HEAP, text)


def plain_codes(text: Any) -> Any:
    if any(code > LAST_ASCII for code in codes(text)):
        raise NotImplementedError("this is compiled only for the letters of English; work it out in a constant dict")
    return codes(text)


def _is_quoted(item: Any) -> bool:
    if not (methods.is_bare(item) and isinstance(item, str)):
        return False
    if any(code < 32 or code >= LAST_ASCII or code in (39, 92) for code in codes(item)):
        raise NotImplementedError("this list cannot be put into text here; use ', '.join(...)")
    return True


def class_repr(x: Any) -> Any:
    """That of an author's class. The compiler writes this one itself."""


def as_repr(x: Any) -> Any:
    return f"'{x}'" if _is_quoted(x) else as_text(x)


def as_text(x: Any) -> Any:
    x = original(x)  # type: ignore[call-arg]
    if methods.is_bare(x) and isinstance(x, str):
        return x
    if x is None or x is True or x is False:
        return "None" if x is None else "True" if x else "False"
    if isinstance(x, list | tuple) and not methods.class_number(x):
        inside = ", ".join(as_repr(item) for item in x)
        return f"[{inside}]" if isinstance(x, list) else f"({inside},)" if len(x) == 1 else f"({inside})"
    if type(x) is dict:
        return "{" + ", ".join(f"{as_repr(key)}: {as_repr(value)}" for key, value in x.items()) + "}"
    if not (methods.is_bare(x) and isinstance(x, int)):
        return class_repr(x)
    digits: list[int] = []
    left = abs(x)
    while left or not digits:
        digits.append(48 + left % 10)
        left //= 10
    return strings.text_of(HEAP, [45] * (x < 0) + digits[::-1])


def as_int(x: Any = 0) -> Any:
    if not isinstance(x, str):
        return numbers.to_int(HEAP, x)
    text, number = x.strip(), 0
    digits = text[1:] if text[:1] in ("-", "+") else text
    if not digits.isdigit():
        raise ValueError("this text is not a whole number")
    for code in codes(digits):
        number = 10 * number + code - 48
    return -number if text[0] == "-" else number


def ordinal(letter: Any) -> Any:
    (code,) = codes(letter)
    return code


def letter_of(code: int) -> Any:
    if not 0 <= code < 0x110000:
        raise ValueError("no letter has this number")
    return strings.text_of(HEAP, [code + 0])


def join(separator: Any, parts: Iterable[Any]) -> Any:
    made: list[int] = []
    between = codes(separator)
    for at, part in enumerate(parts):
        made.extend(between if at else ())
        made.extend(codes(part))
    return strings.text_of(HEAP, made)


def find(text: Any, part: Any, start: Any = 0) -> Any:
    return strings.position_of(HEAP, text, part, start)


def _each(parts: Any) -> Any:
    return parts if isinstance(parts, tuple) else (parts,)


def startswith(text: Any, start: Any) -> bool:
    own = codes(text)
    return any(own[: len(each)] == codes(each) for each in _each(start))


def endswith(text: Any, end: Any) -> bool:
    own = codes(text)
    return any(own[max(len(own) - len(each), 0) :] == codes(each) for each in _each(end))


def removeprefix(text: Any, start: Any) -> Any:
    return text[len(codes(start)) * text.startswith(start) :]


def removesuffix(text: Any, end: Any) -> Any:
    return text[: len(text) - len(codes(end)) * text.endswith(end)]


def split(text: Any, sep: Any = None, maxsplit: int = -1) -> list[Any]:
    most = numbers.as_index(HEAP, maxsplit)
    if most.bit_length() > 63:
        raise OverflowError("this number does not fit in 64 bits")
    if sep is None:
        return _words(text, most)
    if not codes(sep):
        raise ValueError("empty separator")
    parts: list[Any] = []
    start = 0
    while (at := text.find(sep, start)) >= 0 and len(parts) != most:
        parts.append(text[start:at])
        start = at + len(sep)
    return [*parts, text[start:]]


def _words(text: Any, most: int) -> list[Any]:
    parts: list[Any] = []
    rest = text.lstrip()
    while rest and len(parts) != most:
        end = next((at for at, letter in enumerate(rest) if letter in BLANKS), len(rest))
        parts.append(rest[:end])
        rest = rest[end:].lstrip()
    return [*parts, rest] if rest else parts


def partition(text: Any, sep: Any) -> Any:
    parts = text.split(sep + "", 1)
    return (parts[0], sep, parts[1]) if len(parts) == 2 else (text, "", "")


def replace(text: Any, old: Any, new: Any) -> Any:
    return new.join(text.split(old) if codes(old) else ["", *(text + ""), ""])


def lstrip(text: Any, chars: Any = None) -> Any:
    dropped = codes(BLANKS if chars is None else chars)
    return text[next((at for at, code in enumerate(codes(text)) if code not in dropped), len(text)) :]


def rstrip(text: Any, chars: Any = None) -> Any:
    dropped, end = codes(BLANKS if chars is None else chars), len(text)
    while end and codes(text)[end - 1] in dropped:
        end -= 1
    return text[:end]


def strip(text: Any, chars: Any = None) -> Any:
    return text.lstrip(chars).rstrip(chars)


def lower(text: Any) -> Any:
    return strings.text_of(HEAP, [code + 32 * (65 <= code <= 90) for code in plain_codes(text)])


def upper(text: Any) -> Any:
    return strings.text_of(HEAP, [code - 32 * (97 <= code <= 122) for code in plain_codes(text)])


def capitalize(text: Any) -> Any:
    return text[:1].upper() + text[1:].lower()


def title(text: Any) -> Any:
    return "".join(each.lower() if before.isalpha() else each.upper() for before, each in zip(" " + text, text))


def isalpha(text: Any) -> bool:
    return len(codes(text)) > 0 and all(97 <= code <= 122 for code in codes(text.lower()))


def isdigit(text: Any) -> bool:
    return len(codes(text)) > 0 and all(48 <= code <= 57 for code in plain_codes(text))


def isupper(text: Any) -> bool:
    return bool(text == text.upper() != text.lower())


def islower(text: Any) -> bool:
    return bool(text == text.lower() != text.upper())


def message_of(error: Any) -> Any:
    if isinstance(error, KeyError) or len(args := getattr(error, "args", (0, 0))) > 1 or (args and args[0] is ABSENT):
        raise NotImplementedError("the message of this exception cannot be compiled; go by its class")
    return str(error.args[0]) if error.args else ""


def in_binary(number: Any) -> Any:
    rest, digits = abs(number | 0), ""
    while rest or not digits:
        rest, digits = rest >> 1, "01"[rest & 1] + digits
    return "-" * (number < 0) + "0b" + digits

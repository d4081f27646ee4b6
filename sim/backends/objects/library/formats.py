"""Numbers and text laid out by a format such as `>8` or `+.1f`."""

from typing import Any

from sim.backends.objects.runtime.maths import is_minus_zero


def laid_out(x: Any, spec: Any) -> Any:
    if not spec:
        return str(x)
    fill, align, sign, rest = " ", "", "", spec
    if len(rest) > 1 and rest[1] in "<>^":
        fill, align, rest = rest[0], rest[1], rest[2:]
    elif rest[0] in "<>^":
        align, rest = rest[0], rest[1:]
    if rest[:1] in ("+", " "):
        sign, rest = rest[0], rest[1:]
    is_zeroed, kind = rest[:1] == "0", rest[-1] if rest and rest[-1].isalpha() else ""
    width, point, places = rest.removesuffix(kind).partition(".")
    is_text = type(x) is str and kind in ("", "s") and not (sign or point or is_zeroed)
    is_whole = type(x) is int and kind in ("", "d") and not point
    is_fixed = type(x) in (int, float) and kind == "f" and (places.isdigit() or not point) and abs(x) < 1e60
    if not (is_text or is_whole or is_fixed) or (width and not width.isdigit()) or (is_zeroed and align):
        raise NotImplementedError("this format cannot be compiled for this value; lay it out in `show` or `describe`")
    text = x if is_text else str(abs(x)) if is_whole else _fixed(abs(1.0 * x), int(places) if point else 6)
    sign = "-" if not is_text and (x < 0 or (type(x) is float and is_minus_zero(x))) else sign
    gap = max(int(width or "0") - len(text) - len(sign), 0)
    if is_zeroed:
        return sign + "0" * gap + text
    left = gap // 2 if align == "^" else 0 if align == "<" or (is_text and not align) else gap
    return fill * left + sign + text + fill * (gap - left)


def _fixed(x: Any, places: Any) -> Any:
    """Exactly, with ties to even."""
    scale = 1
    while x != int(x):
        x, scale = x * 2, scale * 2
    whole, rest = divmod(int(x) * 10**places, scale)
    digits = str(whole + (2 * rest + whole % 2 > scale))
    digits = "0" * (places + 1 - len(digits)) + digits
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits


def format(template: Any, *args: Any, **named: Any) -> Any:
    made, used, rest = "", 0, template
    while rest:
        if rest[:2] in ("{{", "}}") or rest[0] not in "{}":
            made, rest = made + rest[0], rest[1 + (rest[0] in "{}") :]
            continue
        field, closed, rest = rest[1:].partition("}")
        name, _, spec = field.partition(":")
        if not closed or any(letter in name for letter in ".[!{") or "{" in spec:
            raise NotImplementedError("this template cannot be compiled; write an f-string")
        made += laid_out(args[int(name) if name else used] if name.isdigit() or not name else named[name], spec)
        used += not name
    return made


def ljust(text: Any, width: Any, fill: Any = " ") -> Any:
    return text + fill * (width - len(text))


def rjust(text: Any, width: Any, fill: Any = " ") -> Any:
    return fill * (width - len(text)) + text

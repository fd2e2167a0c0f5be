"""Reads the literals of defaults and attributes as values of a type, and gives their plain text."""

from __future__ import annotations

import json
import re

from .faults import SchemaError, Token, quote, unknown
from .lex import is_text
from .model import FLOATS, INTEGERS, Field, Type

DEEPEST_JSON = 64
DIRECTIVES = "YymbBdeaAHIpMSfzsFT%"
F32_OVERFLOW = 2.0**128 - 2.0**103
DATETIME = (
    r"(\d{4})-(\d\d?)-(\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d)(?:\.(\d{1,3})0*)?)?"
    r" ?(?:Z|([-+])([01]\d|2[0-3])(?::?([0-5]\d))?)?)?"
)


def number_text(token: Token) -> str:
    """The number as JSON spells it."""
    if token.kind != "number":
        raise SchemaError(token, f"{token.shown()} is not a number")
    text = token.text.lower()
    if "x" in text:
        return str(int(text, 16))
    digits, mark, exponent = text.lstrip("+-").partition("e")
    whole, _, fraction = digits.partition(".")
    sign = "-" if text[0] == "-" else ""
    return sign + (whole.lstrip("0") or "0") + (fraction and "." + fraction) + mark + exponent


def integer(token: Token, allowed: range, what: str) -> int:
    """A whole number in `allowed`. `what` ends the sentence "... does not fit"."""
    digits, _, exponent = number_text(token).partition("e")
    whole, _, fraction = digits.partition(".")
    # No literal has 300 digits, so a larger exponent changes neither answer below.
    shift = max(-300, min(300, int(exponent or "0") - len(fraction)))
    value: int
    value, rest = divmod(int(whole + fraction) * 10 ** max(shift, 0), 10 ** max(-shift, 0))
    if rest:
        raise SchemaError(token, f"{token.text} is not a whole number")
    if value not in allowed:
        bounds = f"{allowed.start} to {allowed.stop - 1}"
        raise SchemaError(token, f"{token.text} does not fit {what}, which is limited to {bounds}")
    return value


def boolean(token: Token) -> bool:
    if token.kind != "name" or token.text not in ("true", "false"):
        raise unknown(token, f"{token.shown()} is not true or false", ("true", "false"))
    return token.text == "true"


def string(token: Token) -> str:
    if token.kind != "string":
        raise SchemaError(token, f"expected a quoted string, but found {token.shown()}")
    return token.text


def filled_string(token: Token) -> str:
    if not string(token):
        raise SchemaError(token, "this string cannot be empty")
    return token.text


def choice(token: Token, choices: tuple[str, ...]) -> str:
    if token.text not in choices:
        listed = ", ".join(quote(name) for name in choices)
        raise unknown(token, f"{quote(token.text)} is not one of {listed}", choices)
    return token.text


def real_text(token: Token, kind: str) -> str:
    text = number_text(token)
    if abs(float(text)) >= (F32_OVERFLOW if kind == "f32" else float("inf")):
        raise SchemaError(token, f"{token.text} does not fit {kind}")
    return text


def datetime_text(token: Token) -> str:
    """The moment in UTC, always with milliseconds, so that texts sort as moments do."""
    import datetime  # Few schemas need it, and it slows the start.

    match = re.fullmatch(DATETIME, token.text, re.ASCII) if token.kind == "string" else None
    try:
        if match:
            year, month, day, hour, minute, second = (int(part) for part in match.groups("0")[:6])
            fraction, sign, hours, minutes = match.groups("0")[6:]
            offset = datetime.timedelta(hours=int(hours), minutes=int(minutes))
            zone = datetime.timezone(-offset if sign == "-" else offset)
            micro = int(fraction.ljust(6, "0"))
            moment = datetime.datetime(year, month, day, hour, minute, second, micro, zone)
            utc = moment.astimezone(datetime.timezone.utc).replace(tzinfo=None)
            return utc.isoformat(timespec="milliseconds") + "Z"
    except (ValueError, OverflowError):
        pass
    example = '"2024-01-31" or "2024-01-31T08:00:00Z"'
    raise SchemaError(token, f"{token.shown()} is not a datetime such as {example}")


def json_text(token: Token) -> str:
    if token.kind != "string":
        return number_text(token) if token.kind == "number" else json.dumps(boolean(token))
    parts: list[str] = re.findall(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[^ \t\r\n]', token.text)
    depth = 0
    for part in parts:
        depth += (part in "[{") - (part in "]}")
        if depth > DEEPEST_JSON:
            raise SchemaError(token, f"this JSON is past the limit of {DEEPEST_JSON} levels")
    try:
        # int() refuses NaN and Infinity, and str() keeps numbers of any size.
        json.loads(token.text, parse_constant=int, parse_int=str, parse_float=str)
        if all(is_text(json.loads(part)) for part in parts if part[0] == '"'):
            return "".join(parts)
    except ValueError:
        pass
    raise SchemaError(token, f"{token.shown()} does not hold JSON")


def member_value(token: Token, name: str, type_: Type) -> int:
    if name in type_.values:
        return type_.values[name]
    error = SchemaError(token, f"{quote(name)} is not a member of {type_.name}")
    error.wrong, error.choices = name, type_.values
    raise error


def flags_text(token: Token, type_: Type) -> str:
    if token.kind != "number":
        names = token.text.replace(",", " ").replace("|", " ").split()
        return str(sum({member_value(token, name, type_) for name in names}))
    mask = integer(token, INTEGERS[type_.element.kind], type_.name)
    if mask & ~sum(set(type_.values.values())):
        raise SchemaError(token, f"{token.text} has a bit that {type_.name} does not declare")
    return str(mask)


def enum_text(token: Token, type_: Type) -> str:
    member_value(token, token.text, type_)
    return token.text


def plain_text(token: Token, type_: Type) -> str:
    """The literal as rowcast_field.default_text spells a value of this scalar, enum or flags."""
    kind = type_.kind
    if kind in INTEGERS:
        return str(integer(token, INTEGERS[kind], kind))
    if kind in FLOATS:
        return real_text(token, kind)
    if kind in ("enum", "flags"):
        return enum_text(token, type_) if kind == "enum" else flags_text(token, type_)
    if kind == "bool":
        return json.dumps(boolean(token))
    return {"string": string, "datetime": datetime_text, "json": json_text}[kind](token)


def in_order(type_: Type, *texts: str) -> bool:
    """Whether plain texts of a number or datetime never descend."""
    if type_.kind == "datetime":
        return list(texts) == sorted(texts)
    numbers = [int(text) if type_.kind in INTEGERS else float(text) for text in texts]
    return numbers == sorted(numbers)


def failed_check(field: Field, text: str) -> str:
    """The attribute, if any, under which the field cannot have the value with this plain text."""
    if field.range and not in_order(field.type.leaf(), field.range[0], text, field.range[1]):
        return f"@range({field.range[0]}, {field.range[1]})"
    if field.length and not field.length[0] <= len(text) <= field.length[1]:
        return f"@length({field.length[0]}, {field.length[1]})"
    return ""


def datetime_format(token: Token) -> str:
    for directive in re.findall(r"(?s)%(.?)", filled_string(token)):
        if not directive or directive not in DIRECTIVES:
            known = " ".join("%" + letter for letter in DIRECTIVES)
            raise SchemaError(token, f"@format does not know %{directive}; it knows {known}")
    if "%" not in token.text:
        raise SchemaError(token, 'a @format is made of directives, as in "%d/%m/%Y"')
    return token.text


def check_pattern(token: Token) -> None:
    """Finds the slips that are sure to be faults. PCRE2 judges the rest when data is loaded."""
    if re.search(r"\(\?[#C]|\(\?[\w^-]*x|\(\*|\\[Qc]", token.text):
        return  # These change what a bracket means.
    rest = re.sub(r"(?s)\\.", "x", token.text)
    rest = re.sub(r"\[\^?\]?(?:\[:\^?\w+:\]|[^\]])*\]", "x", rest)
    depth = 0
    for character in rest:
        depth += (character == "(") - (character == ")")
        if depth < 0:
            break
    if depth or "[" in rest:
        raise SchemaError(token, f"the pattern {quote(token.text)} has an unmatched bracket")
    if "\\" in rest:
        raise SchemaError(token, f"the pattern {quote(token.text)} ends with a backslash")
    if rest.startswith(("*", "+", "?")):
        raise SchemaError(token, f"the pattern {quote(token.text)} starts with nothing to repeat")

"""Arithmetic on columns, as a tree. Its text is parsed and never run.

>>> parse("-a^2")
Call(name='neg', arguments=(Call(name='^', arguments=(ColumnName(column='a'), 2.0)),))
>>> unparse(parse("( 'unit price' / (a*b) ) * (sex == male)"))
'"unit price"/(a*b)*(sex == "male")'
"""

import ast
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce

from ..base.errors import refusal
from ..base.numbers import format_exact

MAX_CHARACTERS, MAX_TOKENS, MAX_EXPRESSIONS = 2_000, 100, 500
UNARY_FUNCTIONS, VARIADIC_FUNCTIONS = ("log", "exp", "sqrt", "abs", "sin", "cos"), ("min", "max")

_QUOTED = r""" "(?:[^"]|"")*" | '(?:[^']|'')*' """
_WORD = r"[^\W\d][\w.]*"
_TOKEN = re.compile(
    rf"""(?P<quoted>{_QUOTED}) | (?P<function>{_WORD})(?=\s*\() | (?P<word>{_WORD})
    | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?) | (?P<sign>\*\*|==?|[-+*/^(),]) | \S""",
    re.VERBOSE,
)
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "neg": 3, "^": 4}


@dataclass(frozen=True)
class ColumnName:
    column: str


@dataclass(frozen=True)
class Equals:
    """An indicator that is 1 where the column holds the label, and 0 elsewhere."""

    column: str
    label: str | float


@dataclass(frozen=True)
class Call:
    """An operator or a function, applied to its arguments."""

    name: str
    arguments: tuple["Expression", ...]


Expression = float | ColumnName | Equals | Call


def call(name: str, *arguments: Expression) -> Call:
    return Call(name, arguments)


@lru_cache(maxsize=4 * MAX_EXPRESSIONS)
def parse(text: str) -> Expression:
    tokens = list(_TOKEN.finditer(text[: MAX_CHARACTERS + 1]))
    if len(text) > MAX_CHARACTERS or len(tokens) > MAX_TOKENS:
        raise refusal(
            "long_expression", start=text[:30], characters=MAX_CHARACTERS, tokens=MAX_TOKENS
        )
    for name in (token["function"] for token in tokens if token["function"]):
        if name.lower() not in (functions := [*UNARY_FUNCTIONS, *VARIADIC_FUNCTIONS]):
            raise refusal("no_function", expression=text, name=name, functions=functions)
    try:
        tree = _from_ast(ast.parse(" ".join(map(_as_python, tokens)), mode="eval").body)
    except (SyntaxError, ValueError):
        raise refusal("not_arithmetic", expression=text) from None
    if not list(columns_in(tree)):
        raise refusal("constant_expression", expression=text)
    return tree


def read_expressions(given: object) -> tuple[str, ...]:
    """Read one text or several, each of which may list more expressions between semicolons."""
    texts = given if isinstance(given, list | tuple) else () if given is None else (given,)
    return _split_distinct(tuple(texts))


@lru_cache(maxsize=16)  # settings are checked again at each change
def _split_distinct(texts: tuple[str, ...]) -> tuple[str, ...]:
    parts = (re.findall(rf"(?:{_QUOTED}|[^;])+", text, re.VERBOSE) for text in texts)
    found = [part.strip() for several in parts for part in several if part.strip()]
    if len(found) > MAX_EXPRESSIONS:
        raise refusal("many_expressions", given=len(found), most=MAX_EXPRESSIONS)
    return tuple({parse(text): text for text in found}.values())


def columns_in(tree: Expression) -> Iterator[ColumnName | Equals]:
    if isinstance(tree, Call):
        for argument in tree.arguments:
            yield from columns_in(argument)
    elif not isinstance(tree, float):
        yield tree


def unparse(tree: Expression, outer: int = 0) -> str:
    """Return text that parses to this tree. `outer` is the precedence of the operator around it."""
    match tree:
        case ColumnName(column):
            return column if re.fullmatch(_WORD, column) else _quote(column)
        case Equals(column, label):
            shown = _quote(label) if isinstance(label, str) else format_exact(label)
            precedence, text = 0, f"{unparse(ColumnName(column))} == {shown}"
        case Call("neg", (argument,)):
            precedence, text = 3, f"-{unparse(argument, 4)}"
        case Call(name, (left, right)) if name in _PRECEDENCE:
            precedence, sign = _PRECEDENCE[name], f" {name} " if name in "+-" else name
            text = unparse(left, precedence + (name == "^")) + sign + unparse(right, precedence + 1)
        case Call(name, arguments):
            return f"{name}({', '.join(map(unparse, arguments))})"
        case _:
            precedence, text = 3 if tree < 0 else 5, format_exact(tree)
    return f"({text})" if precedence < outer else text


def as_factor(text: str) -> str:
    """Return an expression's text, in brackets if it needs them after a coefficient."""
    tree = parse(text)
    loose = isinstance(tree, Equals) or (isinstance(tree, Call) and tree.name in ("+", "-", "neg"))
    return f"({text})" if loose else text


def _quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _as_python(token: re.Match[str]) -> str:
    """Translate a token. Names become strings, so a column may be `class` or `Sepal.Length`."""
    text = token[0]
    match token.lastgroup:
        case "quoted":
            return f"({text[1:-1].replace(2 * text[0], text[0])!a})"
        case "word":
            return f"({text!a})"  # the brackets keep two from being joined
        case "function":
            return text.lower()
        case "number" if math.isfinite(float(text)):
            return repr(float(text))
        case "sign":
            return {"^": "**", "=": "=="}.get(text, text)
    raise ValueError


def _from_ast(node: ast.expr) -> Expression:
    match node:
        case ast.Constant(float(number)):
            return number
        case ast.Constant(str(column)):
            return ColumnName(column)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _from_ast(operand)
        case ast.UnaryOp(ast.USub(), operand):
            return -inner if isinstance(inner := _from_ast(operand), float) else call("neg", inner)
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return call(_OPERATORS[type(operator)], _from_ast(left), _from_ast(right))
        case ast.Compare(ast.Constant(str(column)), [ast.Eq()], [label]):
            if isinstance(value := _from_ast(label), ColumnName | float):
                return Equals(column, value.column if isinstance(value, ColumnName) else value)
        case ast.Call(ast.Name(name), [argument], []) if name in UNARY_FUNCTIONS:
            return call(name, _from_ast(argument))
        case ast.Call(ast.Name(name), [_, _, *_] as arguments, []) if name in VARIADIC_FUNCTIONS:
            return reduce(lambda left, right: call(name, left, right), map(_from_ast, arguments))
    raise ValueError

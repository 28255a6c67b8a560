"""Exports a model as a C99 function."""

import re
from collections.abc import Sequence
from functools import cached_property, reduce

from ...model.program import in_order
from ...table.syntax_tree import Operation
from .language import Language, call_templates, comment_text

_TYPES = {"number": "double ", "text": "const char *", "truth": "int "}
_HEADER = """// {}
// It is C99; link it with -lm.
// A gap, and an answer that cannot be given, is NAN among numbers and NULL among labels (UTF-8).

#include <ctype.h>
#include <math.h>
#include <string.h>
"""
_SAME_FUNCTION = """
static int same(const char *cell, const char *label, int exactly) {
    while (*cell == ' ') cell++;
    for (; *label; cell++, label++) {
        int alike = tolower((unsigned char) *cell) == tolower((unsigned char) *label);
        if (exactly ? *cell != *label : !alike) return 0;
    }
    return cell[strspn(cell, " ")] == 0;
}
"""
_NUMBER_FUNCTION = """
static double nth_number(const char *text, int place) {
    double number = 0;
    while (place--) {
        text += strcspn(text, "0123456789");
        for (number = 0; *text >= '0' && *text <= '9'; text++) number = 10 * number + (*text - '0');
    }
    return number;
}
"""
_HOLDS_FUNCTION = """
static int holds(const char *text, const char *word) {
    for (; *text; text++) {
        size_t at = 0;
        while (word[at] && tolower((unsigned char) text[at]) == (unsigned char) word[at]) at++;
        if (!word[at]) return 1;
    }
    return 0;
}
"""


class C(Language):
    title, ending = "A C function", ".c"
    OPERATORS = {"all": "&&", "any": "||"}
    TEMPLATES = call_templates(abs="fabs", min="fmin") | {
        "^": "pow({all})",
        "clip": "fmin(fmax({0}, {1}), {2})",
        "nth_number": "nth_number({all})",
        "holds": "holds({0}, {1})",
        "retyped": "0",  # its text can be nothing else
        "unreadable": "NULL",
        "number": "{0}",
        "no_number": "isnan({0})",
        "text": '({0} ? {0} : "")',
        "number_lacking": "NAN",
        "text_lacking": "NULL",
    }

    def source(self) -> str:
        answers = self.program.answers
        steps = (step for group in in_order([*answers.values()]) for step in group)
        body = []
        for step in steps:
            body += [f"// {comment_text(step.comment)}"] * bool(step.comment)
            body.append(f"{_TYPES[step.kind]}{step.name} = {self.emit(step.value)};")
        body.append(f"struct answers found = {{{', '.join(it.name for it in answers.values())}}};")
        texts = {each.name for each in self.program.variables if each.is_text or each.calendar}
        texts |= {name for name, step in answers.items() if step.kind == "text"}

        def struct(fields: dict[str, str]) -> list[str]:
            return [
                f"{_TYPES['text' if name in texts else 'number']}{field};  // {self.quote(name)}"
                for name, field in fields.items()
            ]

        return (
            _HEADER.format(self.banner())
            + _block("struct inputs", struct(self._fields), ";")
            + _block("struct answers", struct(_identifiers("out", [*answers])), ";")
            + _SAME_FUNCTION * bool(texts & {*self.variables})
            + _NUMBER_FUNCTION * self.has_dates
            + _HOLDS_FUNCTION * any(" holds(" in it or "(holds(" in it for it in body)
            + _block("struct answers predict(struct inputs row)", [*body, "return found;"])
        )

    def quote(self, text: str) -> str:
        # Two question marks may begin a trigraph.
        escaped = (
            chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\' else f"\\{byte:03o}"
            for byte in text.encode(errors="replace")
        )
        return '"' + re.sub(r"(?<=\?)\?", r"\\?", "".join(escaped)) + '"'

    def emit_in(self, text: str, others: Sequence[str], exact: bool) -> str:
        tests = [f"same({text}, {self.quote(it)}, {exact:d})" for it in others]
        return self.join_operands("||", tests)

    def column(self, name: str) -> str:
        return f"row.{self._fields[name]}"

    def emit_cases(self, pairs: Sequence[tuple[str, str]], otherwise: str) -> str:
        return f"({''.join(f'{test} ? {value} : ' for test, value in pairs)}{otherwise})"

    def emit_operation(self, node: Operation) -> str:
        if node.name == "max":
            return reduce("fmax({}, {})".format, map(self.emit, node.arguments))
        return super().emit_operation(node)

    @cached_property
    def _fields(self) -> dict[str, str]:
        return _identifiers("in", [each.name for each in self.program.variables])


def _identifiers(prefix: str, names: list[str]) -> dict[str, str]:
    """Make identifiers, prefixed to avoid C's keywords, and numbered only if some would clash."""
    stems = ["_".join(re.findall(r"[A-Za-z0-9]+", name))[:40] for name in names]
    numbered = len({*stems, ""}) <= len(stems)
    return {
        name: f"{prefix}{number if numbered else ''}_{stem}"
        for number, (name, stem) in enumerate(zip(names, stems, strict=True), 1)
    }


def _block(opening: str, lines: list[str], closing: str = "") -> str:
    return f"\n{opening} {{\n" + "".join(f"    {line}\n" for line in lines) + f"}}{closing}\n"

"""The filters of Betterleaks, which are expressions, as entries of `[[allow.findings]]`.

A test that has no counterpart here counts as false, so the result never allows more.
"""

import ast
import math
import re
from collections.abc import Callable

from commit_guard.install.adoption.policy_file import Table, all_of, words_as_patterns

# Given a subject ("path", "secret", "match" or "line") and patterns, it returns their allowances.
Matching = Callable[[str, list[str]], list[Table]]

TOKEN = re.compile(r"""`[^`]*`|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//.*|[|&?]{2}|!(?!=)|\w+""")
# Python has no such operators, so each is replaced by one that the filters do not use.
IN_PYTHON = {"||": "or", "&&": "and", "!": "not", "??": "@", "matches": "%", "contains": "<<"}
SUBJECT = re.compile(
    r"(?:finding|attributes)(?:\['|\.|\.get\(')(?P<key>\w+)(?:'\]|', ''\))?(?: @ '')?"
    r"|get\((?:finding|attributes), '(?P<argument>\w+)', ''\)"
)


class Filter:
    """`entropy` is the floor that it sets for a rule. `is_whole` says that nothing was left out."""

    def __init__(self, expression: str, matching: Matching, *, for_rule: bool) -> None:
        self._matching = matching
        self.entropy = 0.0
        self.is_whole = True
        self.allowances: list[Table] = []
        try:
            source = TOKEN.sub(_in_python, expression)
            tree = ast.parse(f"({source})", mode="eval").body
        except (SyntaxError, ValueError):
            self.is_whole = False
            return
        for test in _alternatives(tree):
            if for_rule and (floor := _entropy_floor(test)):
                self.entropy = max(self.entropy, floor)
            else:
                self.allowances += self._allowances(test)

    def _allowances(self, test: ast.expr) -> list[Table]:
        match test:
            case ast.BoolOp(ast.Or(), tests):
                return [allowance for each in tests for allowance in self._allowances(each)]
            case ast.BoolOp(ast.And(), tests):
                return all_of(*map(self._allowances, tests))
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [subject, texts]):
                return self._compared(name, subject, texts)
            case ast.Compare(subject, [operator], [texts]) | ast.BinOp(subject, operator, texts):
                return self._compared(type(operator).__name__, subject, texts)
        self.is_whole = False
        return []

    def _compared(self, comparison: str, subject_node: ast.expr, operand: ast.expr) -> list[Table]:
        subject, texts = _subject(subject_node), _texts(operand)
        literals = [re.escape(text) for text in texts]
        patterns = {
            "matchesAny": texts,
            "Mod": texts,
            "containsAny": words_as_patterns(texts),
            "LShift": literals,
            "startsWithAny": [f"^{literal}" for literal in literals],
            "Eq": [f"^{literal}$" for literal in literals],
            "In": [f"^{literal}$" for literal in literals],
        }.get(comparison)
        if not patterns or subject not in ("path", "secret", "match", "line"):
            self.is_whole = False
            return []
        return self._matching(subject, patterns)


def _in_python(token: re.Match[str]) -> str:
    text = token[0]
    if text.startswith("`"):
        return repr(text[1:-1])
    if text.startswith("//"):
        return ""
    return f" {IN_PYTHON[text]} " if text in IN_PYTHON else text


def _alternatives(test: ast.expr) -> list[ast.expr]:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or):
        return [each for value in test.values for each in _alternatives(value)]
    return [test]


def _entropy_floor(test: ast.expr) -> float:
    """A rule reports only values with more entropy than this."""
    pattern = r"(?:filter\.)?entropy\(finding\['secret'\]\) (<=?) ([\d.]+)"
    if not (found := re.fullmatch(pattern, ast.unparse(test))):
        return 0.0
    limit = float(found[2])
    return limit if found[1] == "<=" else math.nextafter(limit, 0)


def _subject(node: ast.expr) -> str | None:
    found = SUBJECT.fullmatch(ast.unparse(node))
    return (found["key"] or found["argument"]) if found else None


def _texts(node: ast.expr) -> list[str]:
    items = node.elts if isinstance(node, ast.List) else [node]
    values = [item.value for item in items if isinstance(item, ast.Constant)]
    return [value for value in values if isinstance(value, str) and value]

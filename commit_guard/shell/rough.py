"""A reading of any shell's text that knows no grammar: only words, quotes and separators.

It finds the commands in text that cannot be parsed, and those that a reading never reached.
Conditions, loops and functions mean nothing to it, so every command in the text is in its tree.
"""

from __future__ import annotations

import re

from commit_guard.shell.budget import Budget
from commit_guard.shell.syntax import (
    UNKNOWN,
    Node,
    Pipeline,
    Redirect,
    Redirected,
    Sequence,
    Simple,
    Text,
    Word,
)

# In a here-document or one of PowerShell's here-strings, a quote ends nothing.
DOCUMENT = r"""\$\(\s*cat\s*<<-?\s*['"\\]?(?P<end>\w+).*?\n[ \t]*(?P=end)\b"""
QUOTED = rf"""@['"]\r?\n.*?\n['"]@|'[^']*'|"(?>{DOCUMENT}|[^"\\]|\\.)*\""""
TOKEN = re.compile(
    r"(?P<blank>[ \t\r]+|[\\`]\r?\n|(?<![^\s;])#[^\n]*)"
    r"|<<-?[ \t]*['\"\\]?(?P<delimiter>\w+)['\"]?"
    r"|(?P<redirection>[\d&*]?(?:>>|>|<<<|<)[&|!]?)"
    r"|(?P<separator>\|\||[\n;&|()`]|[{}](?![^\s;&|)]))"
    rf"|(?P<word>(?>{QUOTED}|\\.|[^\s;&|()<>`])+)",
    re.DOTALL,
)
PIECE = re.compile(rf"{QUOTED}|\\[^\w.]|[^'\"\\]+|.", re.DOTALL)
VARIABLE = re.compile(r"\$(?:\{[^}]*\}|[\w@*#?:]+|$)")
# Words that come before a command, and are no part of it.
LEADING = re.compile(r"(?:if|then|elif|else|while|until|do|and|or|not|time|!|\$?\w+\+?=.*)", re.S)


def parse(text: str, budget: Budget) -> Node:
    budget.spend(len(text) / 100)
    return Sequence(_commands(text, budget))


def _commands(text: str, budget: Budget) -> list[Node]:
    nodes: list[Node] = []
    stages: list[Node] = []
    words: list[Word] = []
    redirects: list[Redirect] = []
    documents: list[tuple[Redirect, str]] = []
    operator, at, text = "", 0, text + "\n"
    while token := TOKEN.search(text, at):
        at, typed = token.end(), token[0]
        budget.spend(0.2)
        if token["delimiter"]:
            redirects.append(Redirect(0, "<<", ()))
            documents.append((redirects[-1], token["delimiter"]))
        elif token["redirection"]:
            operator = typed
        elif token["separator"]:
            stages.append(Redirected(Simple([], words), redirects))
            if typed != "|":
                nodes.append(Pipeline(stages) if stages[1:] else stages[0])
                stages = []
            words, redirects, operator = [], [], ""
            while typed == "\n" and documents:
                at = _read_document(text, at, *documents.pop(0))
        elif token["word"]:
            nodes += _substituted(typed, budget)
            if operator in ("<", "<<<", ">", ">>"):
                descriptor = 1 if ">" in operator else 0
                redirects.append(Redirect(descriptor, operator, _word(typed)))
            elif not operator and (words or not LEADING.fullmatch(typed)):
                words.append(_word(typed))
            operator = ""
    return nodes


def _read_document(text: str, start: int, redirect: Redirect, delimiter: str) -> int:
    """Give a here-document its body, and return where it ends. If it never does, it has none."""
    end = re.compile(rf"^[ \t]*{delimiter}\b", re.MULTILINE).search(text, start)
    redirect.target = (Text(text[start : end.start() if end else start], True),)
    return end.end() if end else start


def _substituted(typed: str, budget: Budget) -> list[Node]:
    """The commands that a word in double quotes may hold."""
    quoted = (piece[1:-1] for piece in _pieces(typed) if piece.startswith('"'))
    starts = (re.search(r"(?<!\\)(?:\$\(|`)(.*)", piece, re.DOTALL) for piece in quoted)
    return [node for start in starts if start for node in _commands(start[1], budget)]


def _pieces(typed: str) -> list[str]:
    return [piece[0] for piece in PIECE.finditer(typed)]


def _word(typed: str) -> Word:
    parts = []
    for piece in _pieces(typed):
        if len(piece) > 1 and piece[0] == "'":
            parts.append(Text(piece[1:-1], True))
        elif piece.startswith(("@'", '@"')):
            parts.append(Text(piece[2:-2].strip(), True))
        elif len(piece) > 1 and piece[0] == '"':
            parts.append(Text(VARIABLE.sub(UNKNOWN, piece[1:-1]), True))
        elif len(piece) > 1 and piece[0] == "\\":
            parts.append(Text(piece[1], True))
        else:
            # Before a letter, a backslash is most likely part of a Windows path.
            parts.append(Text(VARIABLE.sub(UNKNOWN, piece).replace("\\", "/"), False))
    return tuple(parts)

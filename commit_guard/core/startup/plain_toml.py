"""Reading the plain part of TOML, in which most policies are written. Saves tomllib's 11 ms.

That is tables, and keys whose value is true, false, a string without escapes, or a list of such
strings. All else, every mistake included, is left to tomllib.
"""

_KEY_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"


class _NotPlain(Exception):
    pass


def parse_toml(text: str) -> dict[str, object]:
    """Raises ValueError as tomllib does."""
    try:
        return _document(text.replace("\r\n", "\n"))
    except _NotPlain:
        import tomllib

        return tomllib.loads(text)


def _document(text: str) -> dict[str, object]:
    if not text.replace("\n", "").replace("\t", "").isprintable():
        raise _NotPlain
    document: dict[str, object] = {}
    table = document
    while text := _skip_blanks(text):
        if text.startswith("["):
            name, text = _new_key(text[1:], "]", document)
            document[name] = table = {}
        else:
            name, text = _new_key(text, "=", table)
            table[name], text = _value(text.lstrip(" \t"))
        if text.lstrip(" \t")[:1] not in ("", "\n", "#"):
            raise _NotPlain
    return document


def _skip_blanks(text: str) -> str:
    """Past white space and comments."""
    while (text := text.lstrip(" \t\n")).startswith("#"):
        text = text.partition("\n")[2]
    return text


def _new_key(text: str, closer: str, table: dict[str, object]) -> tuple[str, str]:
    key, closed, rest = text.partition(closer)
    key = key.strip(" \t")
    if not (key and closed) or key.strip(_KEY_CHARACTERS) or key in table:
        raise _NotPlain
    return key, rest


def _value(text: str) -> tuple[object, str]:
    for word, value in (("true", True), ("false", False)):
        if text.startswith(word):
            return value, text.removeprefix(word)
    if not text.startswith("["):
        return _string(text)
    items = []
    text = _skip_blanks(text[1:])
    while not text.startswith("]"):
        item, text = _string(text)
        items.append(item)
        text = _skip_blanks(text)
        if text.startswith(","):
            text = _skip_blanks(text[1:])
        elif not text.startswith("]"):
            raise _NotPlain
    return items, text[1:]


def _string(text: str) -> tuple[str, str]:
    quote = text[:1]
    if quote not in ("'", '"'):
        raise _NotPlain
    value, closed, rest = text[1:].partition(quote)
    if not closed or "\n" in value or (quote == '"' and "\\" in value):
        raise _NotPlain
    return value, rest

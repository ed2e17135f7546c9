"""Reading a hook's event."""

from commit_guard.core.errors import GuardError
from commit_guard.core.startup.json_object import load_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Event = dict[str, Any]
else:
    Event = dict

FOLDER_KEYS = ("cwd", "dir_path", "directory", "workdir", "working_dir", "working_directory")
PATH_KEYS = (
    *("file_path", "file_paths", "filePath", "notebook_path", "absolute_path"),
    *("path", "paths", "files", "relative_path"),
)


class NoEvent(GuardError):
    def __init__(self, fault: str) -> None:
        super().__init__(
            f"the input is not a hook event: {fault}. An agent sends one as JSON on standard"
            " input. To try a command yourself, use `commit-guard explain`."
        )


def parse_object(text: str) -> Event:
    if (event := load_object(text)) is None:
        raise NoEvent("it is not one JSON object" if text.strip() else "it is empty")
    return event


def parse_if_text(arguments: object) -> object:
    """Parse a tool's arguments, if the agent has sent them as JSON within a string."""
    parsed = load_object(arguments) if isinstance(arguments, str) else None
    return arguments if parsed is None else parsed


def text_at(fields: Event, key: str, default: str | None = None) -> str:
    """The text of a field, which is required unless there is a default."""
    value = fields.get(key)
    if value is None:
        value = default
    if not isinstance(value, str):
        raise NoEvent(f"it has no text in '{key}'")
    return value


def required_arguments(arguments: object) -> Event:
    if not isinstance(arguments, dict):
        raise NoEvent("it has no arguments for the tool")
    return arguments


def parts_of(arguments: Event) -> list[Event]:
    """The arguments, and those in their lists, where a tool works on several things at once."""
    lists = [value for value in arguments.values() if isinstance(value, list)]
    return [arguments, *(item for items in lists for item in items if isinstance(item, dict))]


def texts_at(arguments: Event, keys: tuple[str, ...]) -> list[str]:
    """The value of each of these keys, whether it is one string or a list of them."""
    found: list[object] = []
    for value in map(arguments.get, keys):
        found += value if isinstance(value, list) else [value]
    return [value for value in found if value and isinstance(value, str)]

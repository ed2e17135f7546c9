"""One simple command, with everything expanded."""

from __future__ import annotations

from commit_guard.shell.files import resolved
from commit_guard.shell.syntax import Node

# Whether a command succeeds. None: that cannot be known without running it.
Status = bool | None


class Command:
    """A program, its arguments, and what it touches. Any string here may hold UNKNOWN.

    `environment` has only the variables that the command line changed, with None for unset.
    `reads`, `writes` and `removes` are the absolute paths that we know it to touch, through
    redirections too. `argv` is empty for a command that only assigns or redirects.
    """

    def __init__(self, argv: list[str], cwd: str, environment: dict[str, str | None]) -> None:
        self.argv = argv
        self.cwd = cwd
        self.environment = environment
        self.reads: list[str] = []
        self.writes: list[str] = []
        self.removes: list[str] = []
        # What it adds to the end of each file that it appends to.
        self.appended: dict[str, list[str]] = {}
        # The files of its redirections as they were typed, before any link was followed.
        self.redirected: list[str] = []
        # Whether its output goes to a pipe, a substitution or a file, and so is not shown.
        self.captured = False
        # The program text of a one-liner in another language.
        self.code: str | None = None
        # Whether nothing is known of what its program does; and if so, what it is given to read.
        self.is_opaque = False
        self.input = ""
        # Whether its status answers a question. Any other failure may be our mistake.
        self.answers = False
        # Where the text has it, and the command that its output is piped to.
        self.node: Node | None = None
        self.piped_to: Command | None = None

    @property
    def name(self) -> str:
        """The program, without its folder or `.exe`. In lower case, as many disks find `Git`."""
        name = self.argv[0].replace("\\", "/").rpartition("/")[2] if self.argv else ""
        return name.lower().removesuffix(".exe")

    def path(self, name: str, *, follow: bool = True) -> str:
        """The file that an argument names. Without `follow`, a link stands for itself."""
        return resolved(name, self.cwd, follow=follow)

    def running(self, argv: list[str], cwd: str | None = None) -> Command:
        """The command that this one, a wrapper, starts in its own folder or in `cwd`."""
        inner = Command(argv, cwd or self.cwd, dict(self.environment))
        inner.node = self.node
        return inner

"""No secret, and no AI co-author, enters a commit.

These names are the Python API. No function of it prints or exits: each returns its result, or
raises GuardError if the check could not be made.
"""

__version__ = "0.3.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from commit_guard.api.audit import audit as audit
    from commit_guard.api.baseline import write_baseline as write_baseline
    from commit_guard.api.fix import fix_commits as fix_commits
    from commit_guard.api.history import check_commits as check_commits
    from commit_guard.api.scanning import scan as scan
    from commit_guard.api.scanning import scan_text as scan_text
    from commit_guard.api.staged import check_message as check_message
    from commit_guard.api.staged import check_staged as check_staged
    from commit_guard.core.errors import GuardError as GuardError
    from commit_guard.core.finding import Finding as Finding
    from commit_guard.core.finding import Outcome as Outcome

# Each is imported on first use, because every hook call imports this package.
_MODULES = {
    "check_staged": "api.staged",
    "check_message": "api.staged",
    "check_commits": "api.history",
    "scan": "api.scanning",
    "scan_text": "api.scanning",
    "audit": "api.audit",
    "write_baseline": "api.baseline",
    "fix_commits": "api.fix",
    "GuardError": "core.errors",
    "Finding": "core.finding",
    "Outcome": "core.finding",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

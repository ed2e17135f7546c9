"""What a file's path says about the values in it."""

from functools import lru_cache

from commit_guard.checks.secrets.text import compiled

LIVE_SETTINGS = "live settings"  # what a deployment reads, where even a plain word is a password
DIGESTS = "digests"  # written by a tool, which pairs any name with a version or a digest
TRANSLATION = "translation"
DOCUMENT = "document"
MARKUP = "markup"
DATA = "data"
OTHER = "other"

_LIVE_ENDS = (
    ".envrc",
    ".dev.vars",
    ".tfvars",
    "secrets.toml",
    "mcp.json",
    "mcp_config.json",
    "desktop_config.json",
)
_LIVE_ENV_PARTS = {"", "env", "local", "live", "prod", "production", "stage", "staging", "secrets"}
_LANGUAGE = (
    "af|am|ar|az|be|bg|bn|bs|ca|cs|cy|da|de|el|en|eo|es|et|eu|fa|fi|fr|ga|gl|he|hi|hr|hu|hy|it|ja"
    "|ka|kk|ko|lt|lv|mk|ms|nb|nl|nn|no|pl|pt|ro|ru|sk|sl|sq|sr|sv|sw|ta|th|tr|uk|ur|uz|vi|zh"
)
# The first that matches a path, which starts with a slash here, is its kind.
_KINDS = {
    DIGESTS: (
        r"[.-]lock(?:file|ed|b)?(?:\.\w+)?$|shrinkwrap\.\w+$|\.(?:sum|resolved|pbxproj|iml)$"
        r"|/record$|\.deps\.json$|\.assets\.json$|/\.pnp\.|known_hosts$"
    ),
    TRANSLATION: (
        r"locale|locali[sz]|i18n|l10n|/lang(?:s|uages?)?/|translation|/intl/|\.lproj/|/values-"
        r"|/(?:messages|strings)\b|\.(?:pot?|arb|xliff?|xlf|resx|xcstrings|strings|ftl)$"
        rf"|[/_.](?:{_LANGUAGE})(?:[_-][a-z]{{2,4}})?\.(?:json|ya?ml|properties|ini|php|[jt]s|toml)$"
    ),
    DOCUMENT: r"\.(?:mdx?|markdown|rmd|rst|adoc|pod|tex|org)$|/(?:readme|change(?:log|s))[^/]*$",
    MARKUP: r"\.(?:html?|atom|rss|svg|s?css|less|storyboard|xib|drawio|excalidraw)$",
    DATA: (
        r"\.(?:csv|tsv|jsonl|ndjson|geojson|snap|map|eml|msg|mbox|log|pem|crt|cer|pub|asc|sig)$"
        r"|\.(?:asset|unity|prefab|meta)$"
        r"|[.-](?:min|bundle|chunk)\.js$"
    ),
}
_SAMPLE = (
    r"(?<![a-z])(?:tests?|tst|specs?|e2e|fixtures?|mocks?|examples?|samples?|demos?|docs?|t)(?![a-z])"
    r"|test(?:s?\.|s?/|data|ing/)"
)


@lru_cache(maxsize=256)
def kind_of_file(path: str) -> str:
    """`path` is lower-case."""
    if is_live_settings(path):
        return LIVE_SETTINGS
    name = b"/" + path.encode(errors="replace")
    for kind, sign in _KINDS.items():
        if compiled(sign.encode()).search(name):
            return kind
    return OTHER


def is_live_settings(path: str) -> bool:
    name = path.rpartition("/")[2]
    if name.endswith(_LIVE_ENDS):
        return True
    parts = set(name.split("."))
    return "env" in parts and parts <= _LIVE_ENV_PARTS


@lru_cache(maxsize=256)
def is_sample(path: str) -> bool:
    """Whether the file belongs to tests, examples or docs."""
    return bool(compiled(_SAMPLE.encode()).search(path.encode(errors="replace")))

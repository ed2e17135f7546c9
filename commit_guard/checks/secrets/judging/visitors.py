"""Keys that a site hands to every visitor: in shared links, widgets and served pages."""

from __future__ import annotations

from commit_guard.checks.secrets.judging.file_kinds import MARKUP, kind_of_file
from commit_guard.checks.secrets.judging.names import is_explicit
from commit_guard.checks.secrets.judging.randomness import words
from commit_guard.checks.secrets.text import PASSWORD, Candidate, Text, compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Badges, invitations and downloads, whose links are made to be handed out.
_SHARED_LINKS = (
    *(b".svg?", b"/badge?", b"shields.io/", b"qm.qq.com/", b"qun.qq.com/", b"alt=media"),
    *(b"githubusercontent.com/", b"gitbook.io/", b"mp.weixin.qq.com/", b"resourcekey="),
)
# The same, unless the link calls an API.
_PAGE_LINKS = (b"docs.google.com/", b"/widget/", b"/embed/", b"/redirect?")
# Browsers' widgets, whose keys every visitor is sent: the keys' names, and signs of such a widget.
_WIDGET_KEYS = (b"apikey", b"datakey", b"datatoken", b"dataapikey", b"licensekey", b"accesstoken")
_WIDGETS = (
    *(b"docsearch", b"algolia", b"indexname", b"index_name", b"nr-data.net", b"<script "),
    *(b"data-cf-beacon", b"captureuncaught"),
)
# The query of a link to a picture, a video or a script opens that one file.
_LINK_TO_MEDIA = rb"//[^\s?]+\.(?:jpe?g|png|gif|webp|mp[34]|m3u8|ts|js)/?\?[^\s\"']*=\Z"
_EMBEDDED_LINK = rb"""(?:src|href|poster)=(?:\\?["']|&#39;|&quot;)?(?:https?:)?//"""
_EXPIRY = rb"[?&](?:e|exp|expires)=\d{10}&"
# A page or a feed among a test's inputs was saved from a site.
_SAVED_PAGE = rb"(?:fixtures?|test[_-]?(?:data|files)|tests?/.*resources)/.*\.(?:html?|atom|rss)$"
_LONGEST_WRITTEN_LINE = 600


def exceptions_for_visitors(text: Text, candidate: Candidate) -> Iterator[str]:
    if candidate.name == b"data-secret" and len(candidate.value) == 10:
        yield "wordpress-embed"
    parts = words(candidate.name)
    if candidate.kind == PASSWORD or b"secret" in parts or b"private" in parts:
        return
    name = b"".join(parts)
    if _is_in_shared_link(text, candidate, name):
        yield "shared-link"
    if _is_in_widget(text, candidate, name):
        yield "widget-key"
    if _is_in_served_page(text, candidate):
        yield "served-page"
    if compiled(_SAVED_PAGE).search(text.path.encode(errors="replace")):
        yield "saved-page"


def _is_in_shared_link(text: Text, candidate: Candidate, name: bytes) -> bool:
    link = text.before(candidate.start, 400).rpartition(b" ")[2].lower()
    if not link.endswith(b"=") or name == b"accesstoken":
        return False
    if any(sign in link for sign in _SHARED_LINKS):
        return True
    if b"//api." in link or b"/api/" in link or name in (b"apikey", b"accesskey"):
        return False
    if any(sign in link for sign in _PAGE_LINKS):
        return True
    if name == b"token" and compiled(_EMBEDDED_LINK + b"|" + _EXPIRY).search(link):
        return True
    return b"?" in link and bool(compiled(_LINK_TO_MEDIA).search(link))


def _is_in_widget(text: Text, candidate: Candidate, name: bytes) -> bool:
    if name.removeprefix(b"xalgolia") not in (*_WIDGET_KEYS, b"token"):
        return False
    near = text.around(candidate.start, candidate.end)
    is_widget = any(sign in near + text.name.encode(errors="replace") for sign in _WIDGETS)
    return is_widget and len(candidate.value) <= 32 and b"admin" not in near


def _is_in_served_page(text: Text, candidate: Candidate) -> bool:
    """A site's own tools write lines longer than anyone types."""
    if kind_of_file(text.path) != MARKUP or not candidate.name or is_explicit(candidate.name):
        return False
    most = _LONGEST_WRITTEN_LINE
    return len(text.before(candidate.start, most) + text.after(candidate.end, most)) >= most

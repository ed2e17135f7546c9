"""The options of git's subcommands, as of git 2.56, and where its own options end.

Each entry is `SHORT|LONG`, with `=` if it takes a value and `?` if the value may be attached.
An option goes by its last name. The tests compare the tables with what git itself lists.
"""

from collections.abc import Sequence

GLOBAL_OPTIONS_WITH_A_VALUE = (
    "-C",
    "-c",
    "--git-dir",
    "--work-tree",
    "--namespace",
    "--config-env",
    "--attr-source",
)

_PATHSPECS = " pathspec-from-file= pathspec-file-nul"
_PATCH = " p|patch auto-advance U|unified= inter-hunk-context="
_STRATEGY = " X|strategy-option= rerere-autoupdate S|gpg-sign?"
_CHECKOUT = " q|quiet recurse-submodules? progress m|merge conflict="
_SWITCH = " d|detach t|track? orphan= guess overwrite-ignore ignore-other-worktrees"
_RESTORE = " 2|ours 3|theirs overlay ignore-skip-worktree-bits" + _PATCH + _PATHSPECS
_MESSAGE = " m|message= F|file="
_LISTING = (
    " l|list contains= no-contains= with= without= merged= no-merged= points-at= sort= format="
    " column? color? omit-empty i|ignore-case create-reflog"
)
_PICK = (
    "quit continue abort skip cleanup= n|no-commit commit e|edit r s|signoff m|mainline= strategy="
    + _STRATEGY
)

OPTIONS = {
    "add": "n|dry-run v|verbose i|interactive e|edit f|force u|update renormalize resolved"
    " N|intent-to-add A|all ignore-removal refresh ignore-errors ignore-missing sparse chmod="
    " warn-embedded-repo" + _PATCH + _PATHSPECS,
    "apply": "exclude= include= p= no-add add stat allow-binary-replacement binary numstat summary"
    " check index N|intent-to-add cached unsafe-paths apply 3|3way ours theirs union"
    " build-fake-ancestor= z C= whitespace= ignore-space-change ignore-whitespace R|reverse"
    " unidiff-zero reject allow-overlap v|verbose q|quiet inaccurate-eof recount directory="
    " allow-empty",
    "branch": "v|verbose q|quiet t|track? set-upstream u|set-upstream-to= unset-upstream r|remotes"
    " abbrev? a|all d|delete D m|M|move c|C|copy show-current edit-description delete-merged="
    " dry-run f|force forked= recurse-submodules" + _LISTING,
    "checkout": "b|B|create= l f|force" + _CHECKOUT + _SWITCH + _RESTORE,
    "cherry-pick": _PICK + " x ff allow-empty allow-empty-message keep-redundant-commits empty=",
    "clean": "q|quiet n|dry-run f|force i|interactive d e|exclude= x X",
    "clone": "v|verbose q|quiet progress reject-shallow n|no-checkout checkout bare naked mirror"
    " l|local no-hardlinks hardlinks s|shared recurse-submodules? recursive? j|jobs= template="
    " reference= reference-if-able= dissociate o|origin= b|branch= revision= u|upload-pack= depth="
    " shallow-since= shallow-exclude= single-branch tags shallow-submodules separate-git-dir="
    " ref-format= c|config= server-option= 4|ipv4 6|ipv6 filter= also-filter-submodules"
    " remote-submodules sparse bundle-uri=",
    "commit": "q|quiet v|verbose author= date= c|reedit-message= C|reuse-message= fixup= squash="
    " reset-author trailer= s|signoff t|template= e|edit cleanup= status S|gpg-sign? a|all"
    " i|include interactive o|only n|no-verify verify dry-run short branch ahead-behind porcelain"
    " long z|null amend no-post-rewrite post-rewrite u|untracked-files? allow-empty"
    " allow-empty-message" + _MESSAGE + _PATCH + _PATHSPECS,
    "commit-tree": "p= S|gpg-sign?" + _MESSAGE,
    "config": "global system local worktree f|file= t|type= default= comment= value= get get-all"
    " get-regexp l|list unset unset-all add replace-all remove-section rename-section e|edit",
    "history": "update-refs= n|dry-run reedit-message empty=",
    "init": "template= bare shared? q|quiet separate-git-dir= b|initial-branch= object-format="
    " ref-format=",
    "merge": "n stat summary compact-summary log? squash commit e|edit cleanup= ff ff-only"
    " verify-signatures s|strategy= into-name= v|verbose q|quiet abort quit continue"
    " allow-unrelated-histories progress autostash overwrite-ignore signoff no-verify verify"
    + _MESSAGE
    + _STRATEGY,
    "mv": "v|verbose n|dry-run f|force k sparse",
    "notes": "ref= c|reedit-message= e|edit C|reuse-message= allow-empty f|force separator?"
    " stripspace" + _MESSAGE,
    "push": "v|verbose q|quiet repo= branches|all mirror d|delete tags n|dry-run porcelain f|force"
    " force-with-lease? force-if-includes recurse-submodules= thin receive-pack|exec="
    " u|set-upstream progress prune no-verify verify follow-tags signed? atomic o|push-option="
    " 4|ipv4 6|ipv6",
    "read-tree": "super-prefix= index-output= empty v|verbose m trivial aggressive reset prefix= u"
    " exclude-per-directory= i n|dry-run no-sparse-checkout sparse-checkout debug-unpack"
    " recurse-submodules? q|quiet",
    "rebase": "onto= keep-base no-verify verify q|quiet v|verbose n|no-stat stat trailer= signoff"
    " committer-date-is-author-date reset-author-date ignore-date C= ignore-whitespace whitespace="
    " f|force-rebase no-ff ff continue skip abort quit edit-todo show-current-patch apply m|merge"
    " i|interactive p|preserve-merges empty= k|keep-empty autosquash update-refs autostash x|exec="
    " allow-empty-message r|rebase-merges? fork-point s|strategy= root reschedule-failed-exec"
    " reapply-cherry-picks" + _STRATEGY,
    "reset": "q|quiet no-refresh refresh mixed soft hard merge keep recurse-submodules?"
    " N|intent-to-add" + _PATCH + _PATHSPECS,
    "restore": "s|source= S|staged W|worktree ignore-unmerged" + _CHECKOUT + _RESTORE,
    "revert": _PICK + " reference",
    "rm": "n|dry-run q|quiet cached f|force r ignore-unmatch sparse" + _PATHSPECS,
    "stash": "k|keep-index S|staged q|quiet u|include-untracked a|all m|message= index"
    + _PATCH
    + _PATHSPECS,
    "switch": "c|C|force-create|create= f|discard-changes|force" + _CHECKOUT + _SWITCH,
    "tag": "n? d|delete v|verify a|annotate trailer= e|edit s|sign cleanup= u|local-user= f|force"
    + _MESSAGE
    + _LISTING,
    "update-index": "q ignore-submodules add replace remove unmerged refresh really-refresh"
    " cacheinfo= chmod= assume-unchanged no-assume-unchanged skip-worktree no-skip-worktree"
    " ignore-skip-worktree-entries info-only force-remove z stdin index-info unresolve g|again"
    " ignore-missing verbose clear-resolve-undo index-version= show-index-version split-index"
    " untracked-cache test-untracked-cache force-untracked-cache force-write-index fsmonitor"
    " fsmonitor-valid no-fsmonitor-valid",
    "worktree": "f|force b|B|create= orphan d|detach checkout lock reason= q|quiet track"
    " guess-remote relative-paths",
}
OPTIONS["stage"] = OPTIONS["add"]


def options_of(subcommand: str) -> str:
    """The subcommand's table. One that has none still takes `--help`."""
    return f"{OPTIONS.get(subcommand, '')} h|help"


def split_global_options(argv: Sequence[str]) -> tuple[list[tuple[str, str]], list[str]]:
    """The options before the subcommand, with their values; then the subcommand and its own."""
    options, at = [], 1
    while at < len(argv) and argv[at].startswith("-"):
        name, equals, value = argv[at].partition("=")
        if name in GLOBAL_OPTIONS_WITH_A_VALUE and not equals:
            at += 1
            value = argv[at] if at < len(argv) else ""
        options.append((name, value))
        at += 1
    return options, list(argv[at:])

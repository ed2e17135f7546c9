"""`install` and `uninstall`, on settings as people really keep them."""

import json
import os
import re
import shutil
import sys
import sysconfig
import tomllib

import pytest
from hook_support import (
    LEAKY_COMMIT,
    USER_FILES,
    decision_of,
    handlers,
    install_with,
    installed_line,
    settings_of,
    shell_event,
)
from in_process import must_here, run_here
from support import LEAK, TOKEN

THEIRS = {"type": "command", "command": "~/bin/my-commit-guard hook claude"}
SETTINGS = {
    "model": "opus",
    "env": {"NAME": "Zoë 日本", "URL": "https://a.test/*x*/"},
    "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [THEIRS]}], "Stop": []},
}
PRETTY = json.dumps(SETTINGS, indent=2, ensure_ascii=False) + "\n"


@pytest.fixture
def file(box):
    return box.write(box.home / USER_FILES["claude"], PRETTY)


@pytest.fixture
def only_git(box):
    """A PATH on which no agent of this machine's is found."""
    box.must('mkdir "$HOME/bin"; ln -s $(command -v git commit-guard sh cat) "$HOME/bin"')
    return {"PATH": str(box.home / "bin")}


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("agent", USER_FILES)
def test_installing_twice_changes_nothing_and_uninstalling_leaves_no_trace(box, agent):
    path = box.home / USER_FILES[agent]
    assert str(path) in must_here(box, f"install {agent}")
    first = path.read_bytes(), path.stat().st_ino
    assert "already installed" in must_here(box, f"install {agent}")
    assert (path.read_bytes(), path.stat().st_ino) == first
    must_here(box, f"uninstall {agent}")
    assert list(files_in(box.home)) == [box.home / ".gitconfig"]
    assert sorted(os.listdir(box.home)) == [".gitconfig", ".local"]
    assert "nothing to remove" in must_here(box, f"uninstall {agent}")


@pytest.mark.parametrize(
    "text",
    [
        PRETTY,
        "\ufeff" + PRETTY,
        PRETTY.replace("\n", "\r\n"),
        json.dumps(SETTINGS, indent="\t"),
        json.dumps(SETTINGS, separators=(",", ":")),
        '{"big": 1e400, "exact": 0.10000000000000000001, "a": 1, "a": 2}',
        '{"hooks": {"PreToolUse": [null, "x", {"hooks": 3}, {"hooks": [{}]}], "Odd": 1}}',
    ],
    ids=["plain", "bom", "crlf", "tabs", "minified", "numbers", "odd shapes"],
)
def test_uninstalling_restores_every_byte(box, file, text):
    file.write_bytes(text.encode())
    install_with(box, "context")
    *_, ours = settings_of(box)["hooks"]["PreToolUse"]
    assert ours["hooks"][0]["statusMessage"]
    assert (b"\r" in file.read_bytes()) == ("\r" in text)
    must_here(box, "uninstall claude")
    assert file.read_bytes() == text.encode()


@pytest.mark.parametrize("agent", ["claude", "codex", "cursor", "droid"])
@pytest.mark.parametrize(
    "text",
    ["", "{ }", '\ufeff{"a": 1}\r\n', '{"hooks": {"PreToolUse": []}}', '{"hooks": null}'],
)
def test_what_installing_had_to_change_comes_back(box, agent, text):
    path = box.write(box.home / USER_FILES[agent], text)
    for command in ("install {}", "install {} --guards", "uninstall {} --guards", "uninstall {}"):
        must_here(box, command.format(agent))
    assert path.read_bytes() == text.encode()


def test_a_later_change_stays_and_no_key_is_copied(box, file):
    file.write_text(json.dumps({"env": {"GITHUB_TOKEN": TOKEN}}))
    must_here(box, "install claude")
    assert TOKEN.encode() not in b"".join(files_in(box.home / ".local").values())
    file.write_text(json.dumps(settings_of(box) | {"model": "opus"}))
    must_here(box, "install claude --guards")
    must_here(box, "uninstall claude")
    assert settings_of(box) == {"env": {"GITHUB_TOKEN": TOKEN}, "model": "opus"}


@pytest.mark.parametrize("agent", ["kimi", "codex"])
def test_a_link_stays_when_its_file_held_only_our_hook(box, agent):
    target, link = box.write("dotfiles/settings", ""), box.home / USER_FILES[agent]
    link.parent.mkdir()
    link.symlink_to(target)
    must_here(box, f"install {agent}")
    shutil.rmtree(box.home / ".local")  # as on another machine with the same dotfiles
    must_here(box, f"uninstall {agent}")
    assert link.is_symlink()
    assert "hook" not in target.read_text()


def test_comments_are_kept_where_the_agent_allows_them(box):
    text = '// mine\n{\n  /* dark */ "ui": {"theme": "a//b"} // best\n}\n'
    path = box.write(box.home / USER_FILES["gemini"], text)
    must_here(box, "install gemini")
    assert "BeforeTool" in path.read_text()
    must_here(box, "uninstall gemini")
    assert path.read_text() == text


def test_a_byte_order_mark_goes_where_it_would_turn_the_hook_off(box):
    path = box.write(box.home / USER_FILES["codex"], "\ufeff{}")
    must_here(box, "install codex")
    assert path.read_bytes().startswith(b"{")


@pytest.mark.parametrize("text", ["", "\n", '{"hooks": null}', '{"hooks": {"PreToolUse": null}}'])
def test_nothing_counts_as_no_hooks(box, file, text):
    file.write_text(text)
    must_here(box, "install claude")
    assert list(settings_of(box)["hooks"]) == ["PreToolUse", "PostToolUse", "PreSkillShellCommand"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f'{{"env": {{"A": "{TOKEN}",}}}}'.encode(), "line 1, column"),
        (b"{\n// a comment\n}", "line 2, column 1"),
        (b"[]", "JSON object"),
        (b"null", "JSON object"),
        (b'{"hooks": []}', "'hooks'"),
        (b'{"hooks": {"PreToolUse": {}}}', "'hooks.PreToolUse'"),
        (b'{"hooks": {"Stop": []}, "hooks": {}}', "twice"),
        (PRETTY.encode("utf-16"), "UTF-8"),
    ],
    ids=range(8),
)
def test_settings_that_cannot_be_used_are_left_untouched(box, file, content, cause):
    file.write_bytes(content)
    done = run_here(box, "install claude codex")
    assert done.returncode == 2
    assert str(file) in done.stderr
    assert cause in done.stderr
    assert TOKEN not in done.stderr
    assert file.read_bytes() == content
    assert handlers(settings_of(box, "codex"))


def test_a_symlink_and_a_mode_survive(box, file):
    target = box.write("dotfiles/claude.json", PRETTY)
    target.chmod(0o640)
    file.unlink()
    file.symlink_to(target)
    must_here(box, "install claude")
    assert file.is_symlink()
    assert "hook claude" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o640
    assert list(target.parent.iterdir()) == [target]


def test_a_failed_write_loses_nothing(box, file):
    done = box.run("ulimit -f 0; commit-guard install claude")
    assert done.returncode == 2
    assert "could not be written" in done.stderr
    assert files_in(file.parent) == {file: PRETTY.encode()}


def test_a_handler_of_the_users_in_our_group_stays(box):
    must_here(box, "install claude")
    settings = settings_of(box)
    settings["hooks"]["PreToolUse"][0]["hooks"].append(THEIRS)
    box.write(box.home / USER_FILES["claude"], json.dumps(settings))
    must_here(box, "install claude --guards")
    must_here(box, "uninstall claude")
    (group,) = settings_of(box)["hooks"]["PreToolUse"]
    assert group == settings["hooks"]["PreToolUse"][0] | {"hooks": [THEIRS]}


@pytest.mark.parametrize(
    "line",
    [
        "commit-guard hook claude",
        '"/old place/bin/commit-guard" hook claude',
        "python3 -m commit_guard hook claude",
        "'/old/python' -E -P -c 'from commit_guard.cli import main; main()' hook claude",
    ],
)
def test_an_older_line_is_replaced(box, file, line):
    group = {"matcher": "Bash(git commit*)", "hooks": [{"type": "command", "command": line}]}
    file.write_text(json.dumps({"hooks": {"PreToolUse": [group, group]}}))
    must_here(box, "install claude")
    (group,) = settings_of(box)["hooks"]["PreToolUse"]
    assert group["matcher"].startswith("Bash|")
    assert installed_line(box) != line


def test_it_works_from_a_path_with_spaces_and_quotes(repo):
    place = repo.root / "Zoë's $tools; dir"
    repo.must('"$PYTHON" -m venv --without-pip "$PLACE"', PYTHON=sys.executable, PLACE=str(place))
    site = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n"
    (next(place.glob("lib/*/site-packages")) / "outer.pth").write_text(site)
    repo.must('"$PLACE/bin/python" -m commit_guard install claude', PLACE=str(place))
    assert "$tools; dir" in installed_line(repo)
    repo.write("deploy.env", LEAK)
    event = json.dumps(shell_event("claude", LEAKY_COMMIT, repo.cwd))
    assert decision_of("claude", repo.must(installed_line(repo), stdin=event))[0] == "deny"
    must_here(repo, "uninstall claude")
    assert not (repo.home / ".claude").exists()


@pytest.mark.parametrize(
    ("agent", "variable", "path"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("copilot", "COPILOT_HOME", "hooks/commit-guard.json"),
        ("crush", "CRUSH_GLOBAL_CONFIG", "crush.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/commit-guard.js"),
    ],
)
def test_a_moved_home_is_followed(box, agent, variable, path):
    must_here(box, f"install {agent}", **{variable: str(box.root / "moved")})
    assert (box.root / "moved" / path).exists()


def test_project_files_go_to_the_top_and_hold_no_personal_path(repo):
    repo.must(f"cd src; commit-guard install {' '.join(set(USER_FILES) - {'kimi'})} --project")
    added = repo.must("git ls-files --others").split()
    assert added == [
        ".agents/plugins/commit-guard/hooks/hooks.json",
        ".augment/settings.json",
        ".claude/settings.json",
        ".cline/hooks/PreToolUse.bash",
        ".codex/hooks.json",
        ".cursor/hooks.json",
        ".devin/hooks.v1.json",
        ".factory/hooks.json",
        ".factory/settings.json",
        ".gemini/settings.json",
        ".github/hooks/commit-guard.json",
        ".opencode/plugins/commit-guard.js",
        ".pi/extensions/commit-guard.js",
        ".qwen/settings.json",
        ".windsurf/hooks.json",
        "crush.json",
    ]
    for text in ((repo.cwd / path).read_text() for path in added):
        assert os.path.dirname(sys.executable) not in text
        assert str(repo.root) not in text
    assert "uninstall claude --project" in must_here(repo, "uninstall claude")


def test_local_settings_are_kept_out_of_git(repo):
    must_here(repo, "install claude --local")
    assert handlers(json.loads((repo.cwd / ".claude/settings.local.json").read_text()))
    assert repo.must("git status --porcelain") == ""


@pytest.mark.parametrize("agent", USER_FILES)
def test_guards_stay_on_until_they_are_uninstalled(box, agent):
    must_here(box, f"install {agent}")
    path = box.home / USER_FILES[agent]
    plain = path.read_text()
    must_here(box, f"install {agent} --guards")
    must_here(box, f"install {agent}")
    assert "--guards" in path.read_text()
    assert "not installed" not in must_here(box, "policy")
    assert "The hook stays" in must_here(box, f"uninstall {agent} --guards")
    assert re.search("guards.network = .*not installed", must_here(box, "policy"))
    assert "--guards" not in path.read_text()
    assert sorted(path.read_text()) == sorted(plain)  # the keys may have changed places


def test_extra_hooks_are_added_replaced_and_removed_by_name(box, file):
    install_with(box, "format=black", "notify", "test=pytest")
    install_with(box, "format=ruff format")
    must_here(box, "uninstall claude --with test")
    lines = [handler["command"] for handler in handlers(settings_of(box))]
    extras = [line.partition(" --with ")[2] for line in lines if " --with " in line]
    assert sorted(extras) == ["'format=ruff format'", "notify", "notify"]
    assert len(lines) == 7


def test_bare_install_finds_agents_and_sets_up_the_gate(repo, only_git):
    for folder in (".codex", ".gemini"):
        (repo.home / folder).mkdir()
    before = files_in(repo.root)
    assert "+" in must_here(repo, "install --dry-run", **only_git)
    assert files_in(repo.root) == before

    assert "trust" in must_here(repo, "install", **only_git)
    installed = [agent for agent, path in USER_FILES.items() if (repo.home / path).exists()]
    assert installed == ["codex", "gemini"]
    repo.write("deploy.env", LEAK)
    assert repo.run(LEAKY_COMMIT).returncode

    must_here(repo, "uninstall", **only_git)
    assert os.listdir(repo.home / ".gemini") == []
    repo.must(LEAKY_COMMIT)


def test_a_dry_run_shows_no_key_of_the_users(box, file):
    file.write_text(json.dumps({"env": {"GITHUB_TOKEN": TOKEN, "PIN": "4821"}}))
    shown = must_here(box, "install claude --dry-run")
    assert "hook claude" in shown
    assert TOKEN not in shown
    assert "4821" not in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "no coding agent was found"),
        ("cluade", "claude, codex"),
        ("codex --local", "no local hooks"),
        ("codex --with context", "only for: claude"),
        ("codex --keep-attribution", "only for: claude, copilot"),
        ("claude --agents-only", "only for: git"),
        ("git --project", "for agents"),
        ("claude --cloud x", "needs --project"),
        ("claude --project --cloud git+https://me:pw@example.org/x", "no password"),
        ("claude --with lint", "before-commit"),
        ("claude --with format", "needs a command"),
        ("claude --with audit=ls", "takes no command"),
    ],
)
def test_a_mistaken_request_says_why_and_changes_nothing(box, only_git, arguments, cause):
    done = run_here(box, f"install {arguments}", **only_git)
    assert done.returncode == 2
    assert cause in done.stderr
    assert sorted(path.name for path in box.home.iterdir()) == [".gitconfig", "bin"]


@pytest.mark.parametrize("agent", ["opencode", "cline"])
def test_someone_elses_file_in_the_place_of_ours_is_left_alone(box, agent):
    path = box.write(box.home / USER_FILES[agent], "// mine\n")
    for verb in ("install", "uninstall"):
        assert run_here(box, f"{verb} {agent}").returncode == 2
    assert path.read_text() == "// mine\n"


def test_installing_again_widens_an_old_matcher(box, file):
    handler = {"type": "command", "command": "commit-guard hook claude"}
    group = {"matcher": "Bash|PowerShell|Monitor", "hooks": [handler]}
    file.write_text(json.dumps({"hooks": {"PreToolUse": [group]}}))
    must_here(box, "install claude")
    events = settings_of(box)["hooks"]
    (group,) = events["PreToolUse"]
    assert re.fullmatch(group["matcher"], "mcp__github__push_files")
    assert events["PreSkillShellCommand"] == [{"hooks": group["hooks"]}]


def test_a_copilot_handler_from_another_system_is_replaced(box):
    handler = {"type": "command", "powershell": "commit-guard hook copilot"}
    box.write(box.home / USER_FILES["copilot"], json.dumps({"hooks": {"preToolUse": [handler]}}))
    must_here(box, "install copilot")
    (handler,) = handlers(settings_of(box, "copilot"))
    assert handler["bash"] == handler["powershell"]


@pytest.mark.parametrize("name", ["hooks.json", "hooks/hooks.json", "settings.json"])
def test_droids_hook_joins_the_users_since_one_file_hides_another(box, name):
    events = {"PreToolUse": [{"hooks": [THEIRS]}]}
    text = json.dumps({"hooks": events} if name == "settings.json" else events)
    path = box.write(box.home / ".factory" / name, text)
    must_here(box, "install droid")
    files = files_in(box.home / ".factory")
    assert [file for file, content in files.items() if b"PreToolUse" in content] == [path]
    assert "hook droid" in path.read_text()
    must_here(box, "uninstall droid")
    assert files_in(box.home / ".factory") == {path: text.encode()}


def test_droids_hook_after_a_tool_never_hides_the_users(box):
    group = [{"hooks": [THEIRS]}]
    ours = box.write(box.home / ".factory/hooks.json", json.dumps({"PreToolUse": group}))
    box.write(box.home / ".factory/settings.json", json.dumps({"hooks": {"PostToolUse": group}}))
    must_here(box, "install droid")
    assert list(json.loads(ours.read_text())) == ["PreToolUse"]
    assert "hook droid" in ours.read_text()


def test_windsurf_brings_devin_and_follows_a_renamed_file(repo):
    repo.write(".devin/hooks.json", '{"hooks": {}}')
    must_here(repo, "install windsurf --project")
    assert "hook windsurf" in (repo.cwd / ".devin/hooks.json").read_text()
    (group,) = json.loads((repo.cwd / ".devin/hooks.v1.json").read_text())["PreToolUse"]
    assert re.fullmatch(group["matcher"], "exec")
    must_here(repo, "uninstall windsurf --project")
    assert not any(b"commit-guard" in text for text in files_in(repo.cwd / ".devin").values())


THEIR_TABLE = '[[hooks]]  # mine\nevent = "Stop"\ncommand = "say done"\n'


@pytest.mark.parametrize(
    "text",
    [
        f'model = "Zoë"\n\n{THEIR_TABLE}\n# the end\n',
        f'model = "a"\n\n{THEIR_TABLE}'.replace("\n", "\r\n"),
        f"{THEIR_TABLE}\n# Steps\n[loop]\nsteps = 3\n",
        "\ufeff[loop]\nsteps = 3\n",
        'note = """\n[[hooks]]\ncommand = "x"\n"""\n',
    ],
    ids=["plain", "crlf", "apart", "bom", "in a string"],
)
def test_toml_settings_keep_every_byte(box, text):
    path = box.write(box.home / USER_FILES["kimi"], text)
    must_here(box, "install kimi")
    assert "hook kimi" in tomllib.loads(path.read_text("utf-8-sig"))["hooks"][-1]["command"]
    later = "\n# mine too\n[later]\nkey = 1\n"
    path.write_bytes(path.read_bytes() + later.encode())
    must_here(box, "uninstall kimi")
    assert path.read_bytes() == (text + later).encode()


@pytest.mark.parametrize("text", ["hooks = []\nmodel = 'a'\n", "model = 'a'"])
def test_toml_with_an_empty_list_of_hooks_or_no_last_newline_takes_ours(box, text):
    path = box.write(box.home / USER_FILES["kimi"], text)
    must_here(box, "install kimi")
    assert len(tomllib.loads(path.read_text())["hooks"]) == 1
    must_here(box, "uninstall kimi")
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("text", "cause"), [("model = \n", "not valid TOML"), ("hooks = [{a = 1}]\n", "[[hooks]]")]
)
def test_toml_that_cannot_take_our_table_is_left_untouched(box, text, cause):
    path = box.write(box.home / USER_FILES["kimi"], text)
    assert cause in run_here(box, "install kimi").stderr
    assert path.read_text() == text

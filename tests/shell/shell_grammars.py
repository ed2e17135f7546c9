"""Generating commands from a harmless vocabulary. `‹name›` stands for one of that name's forms.

The first form of each name is a simple one, which deep expansions fall back on. Commands write only
to files named `out…` and folders named `made`, and change folder at most a few levels down.
"""

import re


def generate(grammar, random, name="script", depth=0):
    forms = grammar[name]
    form = forms[0] if depth > 6 else random.choice(forms)

    def expand(found):
        text = generate(grammar, random, found[2], depth + 1)
        return "'" + text.replace("'", "'\\''") + "'" if found[1] else text

    return re.sub(r"‹(')?([\w-]+)›", expand, form)


def words(text):
    return text.split()


START = """x='a  b'; y=; p=dir/name.tar.gz; g='*.txt'; n=3; c='k:: l :m:'; list=(i 'j k' '')
unset u; set -- p1 'p 2'
"""
BASH = {
    "script": [START + "‹statement›\n‹statement›\n‹statement›"],
    "plain": words("w - -m a.txt é a=b x#y % + , @ ] a:b EOF done }x = ~x"),
    "text": [
        "t",
        "a b",
        " ",
        "#",
        ";",
        "&&",
        "|",
        "(",
        ")",
        "*",
        "\n",
        "{a,b}",
        "~",
        "é",
        "<",
        "}",
    ],
    "single": ["‹text›", '"', "$x", "\\", "`", "‹single›‹single›", "$(", "\\n", ""],
    "double": [
        *("‹text›", "'", '\\"', "\\$x", "\\\\", "\\n", "\\`", "\\\n", "$ ", ""),
        *("‹double›‹double›", "‹expansion›", "‹expansion›", "‹double›‹expansion›"),
    ],
    "ansi": ["t", *words(r"\n \t \' \" \\ \x41 \101 \u00e9 \e \q \cA \xZ"), "‹ansi›‹ansi›"],
    "name": words("x y p g n c u 1 2 3"),
    "glob": words("* *.txt ?.txt [ab]* [!a]* */ */*.txt .h* none* sub/* c*d* '*'* [[:lower:]].txt"),
    "trim": words("* */ .* *. a ? '*' [a-d]* \"a\" dir"),
    "expansion": [
        "${‹name›}",
        *words("$‹name›. $@ $* ${list[@]} ${list[*]} $list"),
        *words("$PWD"),
        *words("${‹name›:-‹operand›} ${‹name›-‹operand›} ${‹name›:+‹operand›} ${u:=‹operand›}"),
        *words("${p#‹trim›} ${p##‹trim›} ${p%‹trim›} ${p%%‹trim›}"),
        *(
            "$(‹printer›)",
            "$( ‹printer›\n)",
            "`echo ‹plain› 'q  r'`",
            "$(<~/work/a.txt)",
        ),
        "$(cat <<'EOF'\n‹body›\nEOF\n)",
        "$(cat <<EOF\n‹open-body›\nEOF\n)",
        "$(case a in a) echo ‹word›;; esac)",
        "$(echo ‹word› # )\n)",
    ],
    "operand": ["d", "d e", '"d  e"', "$x", '"$x"', "", "${y:-z}", "'q'", "\\}"],
    "piece": [
        *("‹plain›", "'‹single›'", '"‹double›"', '"‹double›"', "$'‹ansi›'", "‹expansion›"),
        *("\\ ", "\\'", "\\*", "w\\\nw", "{a,b}", "{,c{d,e}}", "{a}", '""'),
    ],
    "word": [
        "‹piece›",
        "‹piece›",
        "‹piece›‹piece›",
        "‹glob›",
        "~",
        "~/w",
        "w‹piece›‹piece›",
    ],
    "words": ["‹word›", "‹word› ‹word›", "‹word› \\\n ‹word›", "‹word›\t‹words›"],
    "line": ["t", "", "Don't :)", '"', " EOF", "EOFX", "\tindented", "# c", "rec no", "(", "1) x"],
    "body": ["‹line›", "‹body›\n‹body›", "`tick", "$x $(", "end\\", "\\$"],
    "open-body": [
        "‹line›",
        "‹open-body›\n‹open-body›",
        "$x ${p%.*}",
        '\\$ \\" \\\\',
        "a\\\nb",
        "$(echo 'i')",
    ],
    "format": ["%s", *words(r"%s\n %s-%s\n %b %%%s a\tb \101%s"), "%s %s"],
    "printer": [
        *(
            "echo ‹words›",
            "echo -n ‹word›",
            "echo -e 'a\\tb\\n\\0101'",
            "printf '‹format›' ‹words›",
        ),
        *("cat ~/work/a.txt ~/work/b.txt", "pwd", "basename $p .gz", "dirname $p"),
        *("{ ‹printer›; ‹printer›; }", "‹printer› | cat", "‹lines› | ‹filter›", "cat <<< ‹quoted›"),
        *("cat <(‹printer›)", "echo hidden >&2"),
    ],
    "lines": [
        "cat ~/work/a.txt",
        "printf 'One two\\n\\nk=v\\n  x: A.b\\n'",
        "printf '%s\\n' 1 2 3",
    ],
    "filter": [
        *("head -1", "head -n 2", "head", "tail -n +2", "tail -1"),
        *("grep -v two", "grep -i '^o'", "grep -E 'k|1+'", "grep -F .", "sed 's/=.*/=/'"),
        *("sed '/^$/d'", "sed -e 's/o/0/g' -e 's|^ *||'", "sed -E 's/[[:space:]]+/_/'"),
    ],
    "quoted": ['"‹double›"', "'‹single›'", "$x"],
    "file": ["out1", "out2", "'out 3'", '"$HOME/work/sub/out4"'],
    "folder": words("sub other ~/work link ~/work/link/.. missing ~/work/sub/deep ./sub/"),
    "test": [
        *("true", "false", "! ‹test-command›", "‹test-command›", "‹test-command›"),
        *("‹test-command› && ‹test-command›", "‹test-command› || ‹test-command›"),
    ],
    "test-command": [
        *("true", "false", '[ -n "$y" ]', '[ "$x" = "a  b" ]', "test -f a.txt"),
        *("[ ! -d sub ]", "[[ $p == w ]]", '[[ $x != "a b" ]]'),
        *("[[ ! -e out1 ]]", "cd ‹folder›"),
    ],
    "call": [
        *("rec ‹words›", "rec ‹words›", "V=‹quoted› rec ‹word›", "‹wrapper› rec ‹words›"),
        *("‹printer› | rec -in", "rec -in <<< ‹quoted›", "rec -in < ~/work/a.txt", "'r'e\\c x"),
        *("rec ‹word› 2>&1 >/dev/null", ">/dev/null rec ‹word›", "rec -in < <(‹printer›)"),
    ],
    "wrapper": [
        *("command", "env", "env W=w", "env -u V", "nice -n 1", "timeout 20", "time", "nohup"),
        *("env -C ~/work/sub", "command ‹external›", "‹external› ‹external›"),
    ],
    "external": ["env", "nice", "timeout -s KILL 20"],
    "here": [
        "rec -in <<'EOF'\n‹body›\nEOF",
        "rec -in <<EOF ‹plain› && rec after\n‹open-body›\nEOF",
        '<<-"E F" rec -in\n\t‹body›\n\tE F',
        "cat <<\\EOF | rec -in # comment\n‹body›\nEOF",
        "cat <<A > ‹file›; rec -in <<'B'\n‹open-body›\nA\n‹body›\nB",
        "cat <<EOF |\n‹open-body›\nEOF\nrec -in",
        "while IFS= read -r l; do rec \"$l\"; done <<'EOF'\n‹body›\nEOF",
        "bash <<'END'\nrec ‹plain› '‹single›'\nEND",
    ],
    "change": [
        *("x=‹piece›", "y+=‹piece›", "list+=(‹words›)", "export V=‹quoted›"),
        *(
            "W=‹piece›",
            "export W",
            "unset V",
            "export -n V",
            "set -- ‹words›",
        ),
        *(
            "cd ‹folder›",
            "pushd ‹folder› >/dev/null",
            "popd >/dev/null",
            "mkdir -p made && cd made",
        ),
        *("‹printer› > ‹file›", "‹printer› >> ‹file›", "‹printer› | tee ‹file› >/dev/null"),
        *("rm -f out1", "cp ~/work/a.txt out2", "touch out1"),
        *("read -r x <<< 'one  two '", "printf -v y '‹format›' ‹word›", '(IFS=:; rec "$*")'),
    ],
    "simple": ["‹call›", "‹call›", "‹change›", "‹change›; ‹call›"],
    "block": ["‹call›\n", "‹simple›;", "‹statement›\n", "‹statement›\n‹statement›\n"],
    "statement": [
        *("‹call›", "‹simple›", "‹simple›", "‹simple› # rec ' comment", "‹here›", "‹here›"),
        *("( ‹block› )", "{ ‹block› }", "‹test› && ‹call›", "‹test› ||\n‹call›"),
        "if ‹test›; then ‹block› elif ‹test›\nthen ‹block› else ‹block› fi",
        "for y in ‹words›; do ‹block› done",
        "for y in 1 2; do for z in 3 4; do ‹test› && break; rec $y$z; done; done",
        "case $p in (*.x | dir*) ‹block› ;; a) ‹block› ;; *) ‹block› esac",
        'f() { ‹simple›; ‹test› && return 1; rec "$@" $x; }; f ‹words› || rec failed',
        "function h {\n‹call›\n}\nh",
        "eval ‹'statement›",
        "bash -c ‹'child› zero ‹words›",
        "echo ‹plain› ‹plain› | xargs -n 1 rec",
        "cat ~/work/a.txt | xargs -I{} rec '<{}>'",
    ],
    "child": [
        'rec "$0" "$@"',
        "cd sub; rec \"$V\" '‹single›'",
        "V=c; export V; rec $1",
        "‹here-child›",
    ],
    "here-child": ["rec -in <<'EOF'\n‹body›\nEOF"],
}

# What zsh does otherwise than bash.
ZSH = {
    "script": [START + "‹call›\n‹call›\n‹call›"],
    "expansion": words("$x $y $g $p $list ${list} ${list[@]} $@ $1 ${u:-$x}"),
    "piece": ["‹expansion›", '"‹expansion›"', "$(echo $x)", "*.txt", "**/*.py", "{a,b}", "'*'"],
    "word": ["‹piece›", "‹piece›", "w/‹expansion›"],
    "printer": ["echo 'a\\nb' $x", "print 'a\\tb'", "print -r -- 'a\\tb' $x", "print -nl a $x"],
    "call": [
        *("rec ‹word›", "rec ‹word› ‹word›", "‹printer› | rec -in", "rec none* || rec failed"),
        *("echo sub | read y; rec $y", 'for y in ‹word›; do rec "$y"; done'),
    ],
}

# Here only the real shell knows which way each test goes. `‹maybe›` is numbered afterwards.
BRANCHING = {
    "script": ["x=0; ‹statement›\n‹statement›\nrec @"],
    "test": [
        *("maybe @", "maybe @", "! maybe @", "{ maybe @ || false; }", "(maybe @ || exit 1)"),
        *("{ maybe @ && maybe @; }", '[ "$(maybe @ && echo y)" = y ]', "[ $x = 0 ]"),
        *('[ "$(maybe @ && echo y || echo n)" = n ]', "bash -ec 'maybe @; true'"),
        *("{ f@() { maybe @ || return 1; true; }; f@; }", "(set -o pipefail; maybe @ | true)"),
    ],
    "action": ["rec @", "rec @", "rec @", "x=1", "exit", "echo text", "true"],
    "statement": [
        *("‹action›", "‹test› && ‹action›", "‹test› || ‹action›", "( ‹statement›; ‹statement› )"),
        *("‹test› && ‹action› || ‹action›", "if ‹test›; then ‹statement›; fi"),
        "if ‹test›; then ‹action›; elif ‹test›; then ‹action›; else ‹statement›; fi",
        "while ‹test›; do ‹action›; break; done",
        "for i in 1; do ‹test› || continue; ‹statement›; done",
        "case $(maybe @ && echo y) in y) ‹action›;; *) ‹action›;; esac",
    ],
}


def numbered(text):
    """Give each `@` a number of its own, but a function's two the same."""
    numbers = iter(range(100, 1000))
    return re.sub("@", lambda _: str(next(numbers)), text.replace("f@", "f"))


# The plain lines of PowerShell, which are followed exactly.
POWERSHELL_START = """$x = 'a  b'; $n = 'three'; $list = @('i', 'j k'); $top = "$PWD"
"""
POWERSHELL = {
    "script": [POWERSHELL_START + "‹statement›\n‹statement›\n‹statement›"],
    "plain": words("w -m --all a.txt é a=b x#y 7 007 a:b --k=v,u src\\a.py HEAD~1 a@b -"),
    "text": ["t", "a b", " ", "#", ";", "&&", "|", "(", ")", "\n", "{a,b}", "é", "<", "\\", "@"],
    "single": ["‹text›", '"', "$x", "`", "''", "‹single›‹single›", "$(", "’’"],
    "double": [
        *("‹text›", "'", '`"', '""', "`$x", "``", "`n", "`t", "$ ", "‹double›‹double›"),
        *("${x}", "$X.", "$list ", "$n-", "$(‹string›)"),
    ],
    "line": ["t", "", "Don't :)", '"q"', " '@", "# c", "rec no", "$x `t", "$($n)"],
    "body": ["‹line›", "‹body›\n‹body›"],
    "string": ["'‹single›'", '"‹double›"', "@'\n‹body›\n'@", '@"\n‹body›\n"@', "“curly”"],
    "word": [
        *("‹plain›", "‹plain›", "‹string›", "‹string›", "$x", "$list", "@list", "(‹string›)"),
        *("w'‹single›'", "$x/w", "w$n", "w`;` w", "@('e', 'f')", "--k=$x", "$env:HOME"),
        *("(Join-Path $top sub)", "(Get-Location).Path"),
    ],
    "words": ["‹word›", "‹word› ‹word›", "‹word› `\n ‹word›", "‹word› <# c #> ‹words›"],
    "printer": [
        *("‹string›", "Write-Output ‹string›", "echo a b", "$list", "Get-Content $top\\a.txt"),
        'gc -Path "$top/c d.md"',
    ],
    "file": ["out1", ".\\out2", "'out 3'", '"$top\\sub\\out4"'],
    "folder": ["$top", "$top\\sub\\deep", "-Path $top/other", "~\\work\\sub"],
    "call": [
        *("rec ‹words›", "rec ‹words›", "& 'rec' ‹words›", "‹printer› | rec -in", "re`c w"),
        *("rec ‹word› 2>&1", "rec ‹word› 2>$null | Out-Null", "$null = rec ‹word›"),
        *("‹printer› |\n rec -in", "rec ‹word› *> $null", "env W=w rec ‹word›"),
    ],
    "write": [
        *("‹printer› > FILE", "‹printer› >> FILE", "‹printer› | Out-File FILE -Encoding utf8"),
        *("Set-Content FILE ‹string›", "Set-Content -Value $list -Path FILE"),
        *("‹string› | Add-Content -LiteralPath FILE", "Copy-Item $top\\a.txt FILE"),
        *("'m' > out5; Move-Item out5 -Destination FILE -Force", "$list | Tee-Object FILE > $null"),
        "'t' > FILE; ri FILE -ErrorAction Ignore",
    ],
    "change": [
        *("$x = ‹string›", "$list = ‹string›, 'l'", "$env:V = 'v'", "Remove-Item Env:V -ea Ignore"),
        *("Set-Location ‹folder›", "cd ‹folder›", "Push-Location ‹folder›; rec; Pop-Location"),
        "New-Item -ItemType Directory -Force made > $null; sl made",
        "‹write›; Get-Content out1, out2, 'out 3', $top/sub/out4 -ea Ignore | rec -in",
    ],
    "simple": ["‹call›", "‹call›", "‹change›", "‹change›; ‹call›"],
    "block": ["{ ‹call› }", "{ ‹simple› }", "{\n‹statement›\n}", "{ ‹statement›\r\n‹statement›\n}"],
    "statement": [
        *("‹call›", "‹simple›", "‹simple›", "‹simple› # rec ' comment", "rec a && rec ‹word›"),
        *("false || rec ‹word›", "rec a; if ($?) ‹block›", "foreach ($y in 'p', 'q') ‹block›"),
        *("try ‹block› finally ‹block›", "Invoke-Expression 'rec ‹plain›'"),
        "$env:V = 'b'; bash -c 'rec \"$V\"'",
    ],
}
POWERSHELL["write"] = [form.replace("FILE", "‹file›") for form in POWERSHELL["write"]]
POWERSHELL_BRANCHING = {
    "script": ["$x = 0; ‹statement›\n‹statement›\nrec @"],
    "action": ["rec @", "rec @", "rec @", "$x = 1", "exit 1", "Write-Host text", "throw 'x'"],
    "statement": [
        *("‹action›", "maybe @ && rec @", "maybe @ || rec @", "maybe @ && rec @ || rec @"),
        *("maybe @; if ($?) { ‹statement› }", "maybe @; if (-not $?) { ‹action› }"),
        "maybe @; if ($LASTEXITCODE -eq 0) { ‹action› } else { ‹statement› }",
        "if ($x -eq 0) { ‹action› } else { ‹action› }",
        "try { ‹statement› } catch { ‹action› } finally { rec @ }",
        "$out = maybe @ || echo failed; if ($out) { ‹action› }",
    ],
}


def some_failing(text, random):
    return " ".join(number for number in re.findall(r"maybe (\d+)", text) if random.random() < 0.5)

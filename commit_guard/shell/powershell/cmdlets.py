"""PowerShell's own commands and .NET's functions for files, as the programs that do the same."""

import binascii
import re

from commit_guard.shell import syntax
from commit_guard.shell.syntax import UNKNOWN, Node, Opaque, Text, Word, call_of, literal

# An argument is a list, because of `a, b`.
Argument = list[Word]

PATH = "literalpath|lp|pspath|filepath|path*"
COMMON = "ea|erroraction= errorvariable= warningaction= encoding= verbose confirm whatif force"
WRITE = f"{PATH} inputobject|value* nonewline append width= passthru"
WEB = """url|uri* proxy= infile= outfile= method= body= headers= contenttype= useragent= form=
    timeoutsec= credential= websession= maximumredirection= token= usebasicparsing"""
# The names of a command or `.method`, its parameters, and its translations. A parameter with `=`
# takes a value, and one with `*` may also get it by its place. The first translation counts whose
# `$parameters` are all given. `$input` and `$text` are what is piped in, as paths and as it is, and
# `$rest` is the arguments that fit no parameter.
CMDLETS = {
    "set-location cd chdir sl": (PATH, "cd -- $path; cd $input"),
    "push-location pushd": (PATH, "pushd $path; pushd ."),
    "pop-location popd": ("", "popd"),
    "get-location gl": ("", "pwd"),
    "join-path .combine": ("path* childpath*", "echo $path/$childpath"),
    "split-path": (f"{PATH} parent leaf", "basename $leaf $path; dirname $path"),
    "resolve-path convert-path": (PATH, "realpath $path"),
    "write-output echo write": ("", r"printf %s\n $rest"),
    "write-host write-warning write-error": ("", "echo $rest >&2"),
    "out-null throw start-sleep set-strictmode set-executionpolicy": ("", "true $rest"),
    "out-string out-host": ("", "cat"),
    "select-object select sort-object where-object where ? format-table ft": ("", "sort"),
    "test-path get-filehash get-command get-date measure-object .exists": ("", "stat $rest"),
    "invoke-expression iex": ("command*", "eval $command; eval $text"),
    "set-alias sal new-alias set-variable sv new-variable": ("", "alias $rest"),
    "get-childitem gci dir ls get-item gi": (
        f"{PATH} include|filter* exclude= depth= name recurse file directory",
        "find $path -name $filter; find -name $filter; ls $path; ls",
    ),
    "get-content gc cat type .readalltext .readalllines .readallbytes .readlines .opentext": (
        f"{PATH} raw tail|first|head|totalcount=",
        "cat -- $path; cat -- $input",
    ),
    "format-hex fhx import-csv ipcsv import-clixml .openread": (PATH, "od $path; od"),
    "compress-archive": (f"{PATH} destination*", "zip $destination $path"),
    "select-string sls": (
        f"pattern* {PATH} quiet simplematch casesensitive notmatch context= include= exclude=",
        "stat $quiet $path; sort $path; sort",
    ),
    "set-content sc out-file set-item si .writealltext .writealllines .writeallbytes": (
        WRITE,
        r"printf %s\n $value | tee -a $append $path >&2; printf %s\n $value | tee $path >&2;"
        " tee -a $append $path >&2; tee $path >&2",
    ),
    "add-content ac .appendalltext .appendalllines": (
        WRITE,
        r"printf %s\n $value | tee -a $path >&2; tee -a $path >&2",
    ),
    "clear-content clc .open .openwrite .create .createtext": (f"{PATH} mode*", "true | tee $path"),
    "tee-object tee": (f"{PATH} append", "tee -a $append $path; tee $path"),
    "new-item ni": (
        "path* name= type|itemtype= value= directory",
        "mkdir -p $directory $path/$name; mkdir -p $directory $path; mkdir -p $directory $name;"
        " printf %s $value | tee $path/$name; printf %s $value | tee $path;"
        " touch $path/$name; true | tee $force $path; tee -a $path; touch $name",
    ),
    "mkdir md": (PATH, "mkdir -p $path"),
    "new-temporaryfile .gettempfilename": ("", "mktemp"),
    "remove-item rm ri del erase rd rmdir .delete": (
        f"{PATH} recurse include|filter=",
        "find $path -name $filter -delete; rm -r $recurse -- $path; rm -- $path; rm -r -- $input",
    ),
    "copy-item cp copy cpi .copy": (
        f"{PATH} destination* recurse",
        "cp -r $recurse -- $path $destination; cp -- $path $destination; cp -- $path .;"
        " cp -- $input $destination",
    ),
    "move-item mv move mi .move": (
        f"{PATH} destination*",
        "mv $force -- $path $destination; mv -n -- $path $destination; mv -- $input $destination",
    ),
    "rename-item ren rni": (f"{PATH} newname*", "mv -- $path $path/../$newname"),
    "invoke-webrequest invoke-restmethod iwr irm": (WEB, "curl $uri"),
    "start-bitstransfer .downloadstring .downloaddata .downloadfile": (
        "source|uri* destination|outfile*",
        "curl $uri",
    ),
    ".uploadfile .uploadstring .uploaddata": ("uri* infile*", "curl $uri"),
    ".getenvironmentvariables": ("", "env"),
    ".getenvironmentvariable": ("name* other*", "printenv $name"),
    ".setenvironmentvariable": ("name* value* other*", "export $name=$value"),
}
BY_NAME = {name: entry for names, entry in CMDLETS.items() for name in names.split()}
CURL_OPTIONS = {"proxy": "--proxy", "infile": "--upload-file", "outfile": "--output"}
PIPED: Argument = [(syntax.Substitution(call_of("cat"), False),)]
PATHS = ("path", "input", "childpath", "destination", "newname", "infile", "outfile")
SWITCHES = ("append", "directory", "force", "leaf", "quiet", "recurse")
# Off Windows these are programs, with options of their own.
ALSO_PROGRAMS = ("cat", "cp", "ls", "mkdir", "mv", "rm", "rmdir", "tee")
# The options of pwsh itself that take a value, and the two after which the script follows.
LAUNCH_OPTIONS = """
    command file ec|encodedcommand ep|executionpolicy wd|workingdirectory windowstyle outputformat
    inputformat configurationname settingsfile version
"""


def translated(name: str, arguments: list[Argument]) -> Node | None:
    """The command in bash's terms, or None if it is not one of PowerShell's own."""
    if name not in BY_NAME:
        return None
    parameters, translations = BY_NAME[name]
    given, rest = _bound(f"{parameters} {COMMON}" if parameters else "", arguments)
    if rest and name in ALSO_PROGRAMS:
        return None
    if given.get("whatif") == []:
        return call_of("true")
    kind = typed_text(given.get("itemtype", [])).lower()
    if kind.startswith("d"):
        given["directory"] = []
    if typed_text(given.get("path", [])).lower().startswith("env:"):
        translations = _for_a_variable(translations, given)
    if "uri" in given:
        translations += "".join(f" {CURL_OPTIONS[it]} ${it}" for it in CURL_OPTIONS if it in given)
    given |= {"rest": rest, "input": PIPED, "text": PIPED}
    for parameter in given.keys() & PATHS:
        given[parameter] = [(syntax.WindowsPath(word),) for word in given[parameter]]
    fitting = (it for it in translations.split(";") if {*re.findall(r"\$(\w+)", it)} <= {*given})
    translation = next(fitting, "")
    node = _filled(translation or "true", given)
    if translation and (not rest or "$rest" in translation) and kind[:1] in "df":
        return node
    return syntax.Sequence([call_of(":", (Opaque(joined(rest), f"this use of `{name}`"),)), node])


def joined(words: list[Word]) -> Word:
    return tuple(part for word in words for part in word)


def _parameter_named(typed: str, known: str) -> str:
    """The entry of `known` that a flag names, in full or by its start."""
    entries = {name: entry for entry in known.split() for name in entry.rstrip("=*").split("|")}
    fitting = (entry for name, entry in entries.items() if name.startswith(typed))
    return entries.get(typed) or next(fitting, "")


def _name_of(entry: str) -> str:
    return entry.rstrip("=*").split("|")[-1]


def _bound(known: str, arguments: list[Argument]) -> tuple[dict[str, Argument], list[Word]]:
    """The value of each parameter that is given, and the words that fit none."""
    given: dict[str, Argument] = {}
    placed, unknown, waiting = [], [], arguments[::-1]
    while waiting:
        argument = waiting.pop()
        start = literal(argument[0][:1]) if argument else None
        flag = re.fullmatch(r"-([a-zA-Z]+)(:(.*))?", start or "")
        entry = _parameter_named(flag[1].lower(), known) if flag else ""
        if not flag:
            placed.append(argument)
        elif not entry:
            unknown += argument
        elif flag[2]:  # as in `-Path:a`
            given[_name_of(entry)] = [(Text(flag[3], True), *argument[0][1:]), *argument[1:]]
        else:
            given[_name_of(entry)] = waiting.pop() if entry[-1] in "=*" and waiting else []
    for entry in known.split():
        if entry.endswith("*") and _name_of(entry) not in given and placed:
            given[_name_of(entry)] = placed.pop(0)
    return given, [word for argument in placed for word in argument] + unknown


def typed_text(argument: Argument) -> str:
    return "".join(part.text if isinstance(part, Text) else UNKNOWN for part in joined(argument))


def _for_a_variable(translations: str, given: dict[str, Argument]) -> str:
    """The translation for a path such as `Env:NAME`, which names a variable."""
    name = typed_text(given["path"])[len("env:") :].lstrip("/\\")
    given["variable"] = [(Text(name, True),)]
    if "rm " in translations:
        return "unset $variable"
    if "value" in given:
        return "export $variable=$value"
    if "name" in given:
        return "compgen -e"
    return "printenv $variable" if name and "*" not in name else "printenv"


def _filled(translation: str, given: dict[str, Argument]) -> Node:
    stages: list[Node] = []
    for stage in translation.removesuffix(">&2").split("|"):
        words: list[Word] = []
        for typed in stage.split():
            pieces = re.split(r"\$(\w+)", typed)
            if typed[1:] in given and typed[0] == "$":
                words += [] if typed[1:] in SWITCHES else given[typed[1:]]
                continue
            values = [given[it] if at % 2 else [(Text(it, False),)] for at, it in enumerate(pieces)]
            words.append(joined([word for value in values for word in value]))
        stages.append(syntax.Simple([], words))
    node = syntax.Pipeline(stages) if stages[1:] else stages[0]
    to_terminal = syntax.Redirect(1, ">&", (Text("2", False),))
    return syntax.Redirected(node, [to_terminal]) if translation.endswith(">&2") else node


def launch_options(arguments: list[str]) -> tuple[dict[str, str], list[str]]:
    """The options of pwsh itself, with an encoded command decoded, and the words after them."""
    given: dict[str, str] = {}
    rest = arguments[::-1]
    while rest and re.match(r"--?\w", rest[-1]) and not {"command", "file"} & {*given}:
        name = _name_of(_parameter_named(rest.pop().lstrip("-").lower(), LAUNCH_OPTIONS))
        given[name] = rest.pop() if rest and name not in ("", "command", "file") else ""
    if encoded := given.get("encodedcommand"):
        try:
            given["encodedcommand"] = binascii.a2b_base64(encoded).decode("utf-16-le", "replace")
        except ValueError:
            given["encodedcommand"] = UNKNOWN
    return given, rest[::-1]

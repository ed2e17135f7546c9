from guard_support import each
from support import TOKEN

from commit_guard.core.verdict import READ

RULE = "dump-environment"


@each(r"""
    env
    /usr/bin/env -0
    env | grep AWS
    env X=1
    env -u HOME
    sudo env
    bash -c printenv
    echo "$(printenv)"
    export
    export -p
    declare -x
    typeset -p
    set
    set | head
    ps auxeww
    cat /proc/self/environ
    strings /proc/$$/environ
    tr '\0' '\n' < /proc/1/environ
    xargs -0 -a /proc/self/environ
    python3 -c "import os; print(os.environ)"
    python3 -c "import os, json; print(json.dumps(dict(os.environ)))"
    python3 -c "from os import environ; print(environ)"
    python3 -c "import os; print(f'{os.environ}')"
    python3 -c "import os; e = os.environ.copy(); print(e)"
    python3 -c "import os; [print(k, v) for k, v in os.environ.items()]"
    python3 - <<E⏎import os⏎for k, v in sorted(os.environ.items()):⏎    print(k, v)⏎E
    python3 - <<E⏎import os⏎for k in os.environ:⏎    print(k, os.environ[k])⏎E
    python3 -c "import os; os.system('env')"
    uv run python -c "print(__import__('os').environ)"
    node -e "console.log(process.env)"
    node -e "console.log(process['env'])"
    node -p process.env
    node -p "JSON.stringify(process.env)"
    node -e 'for (const k in process.env) console.log(k, process.env[k])'
    deno eval "console.log(Deno.env.toObject())"
    ruby -e 'p ENV'
    ruby -e 'ENV.each { |k, v| puts "#{k}=#{v}" }'
    ruby -e 'puts ENV.to_h'
    perl -e 'print "$_=$ENV{$_}\n" for keys %ENV'
    perl -MData::Dumper -e 'print Dumper(\%ENV)'
    php -r 'print_r(getenv());'
    php -r 'var_dump($_ENV);'
    php -r 'phpinfo();'
    awk 'BEGIN { for (k in ENVIRON) print k, ENVIRON[k] }'
    jq -n env
    python3 -c "env = dict(os.environ); print(env)"
    python3 - <<E⏎for k in os.environ:⏎    value = os.environ[k]⏎    print(value)⏎E
    ruby -e 'ENV.each do |k, v|⏎  puts v⏎end'
    node -e 'for (const [k, v] of Object.entries(process.env)) {⏎  console.log(k, v)⏎}'
    cat /proc/*/environ
    docker exec -it web env
    kubectl exec web -c app -- printenv
    python3 -c "from os import environ as e; print(e)"
    python3 -c "import os; print(⏎    os.environ⏎)"
    node -e "const { env } = process; console.log(env)"
    node -e "console.log(require('process').env)"
    perl -e 'print `env`'
    echo "key: $OPENAI_API_KEY"
    echo "${OPENAI_API_KEY:?}"
""")
def test_a_dump_is_stopped(project, line):
    assert project.rules(line) == {RULE}


@each(r"""
    printenv GITHUB_TOKEN
    echo $GITHUB_TOKEN
    printf 'it is %s\n' "${GITHUB_TOKEN}"
    declare -p GITHUB_TOKEN
    python3 -c "import os; print(os.environ['GITHUB_TOKEN'])"
    python3 -c "import os; print('token:', os.getenv('GITHUB_TOKEN'))"
    node -e "console.log(process.env.GITHUB_TOKEN)"
    node -p process.env.GITHUB_TOKEN
    ruby -e 'puts ENV["GITHUB_TOKEN"]'
    perl -e 'print $ENV{GITHUB_TOKEN}'
""")
def test_printing_one_secret_is_stopped_by_its_name(project, line):
    objections = project.objections(line)
    assert "GITHUB_TOKEN" in [objection.place for objection in objections]
    assert all(TOKEN not in objection.place + objection.remedy for objection in objections)


@each(r"""
    env X=1 make
    env -u X python3 app.py
    env -i
    env --help
    env -S 'make all'
    printenv PATH HOME
    printenv SSH_KEY_PATH
    printenv CACHE_KEY
    echo "${OPENAI_API_KEY:+set} ${#OPENAI_API_KEY} $(date)"
    echo '$OPENAI_API_KEY' "$OTHER"
    echo "${OPENAI_API_KEY:0:6}..."
    echo "$OPENAI_API_KEY" | wc -c; echo "$OTHER"
    python3 -c "def app(environ): print(environ)"
    node -e "const { env } = process; console.log(env.HOME)"
    compgen -e
    set -e
    set -euo pipefail
    set -- a b
    export X=1
    export PATH
    declare -a list
    declare -f
    ps -ef
    ps aux
    ps axo user,pid
    echo env
    echo "$HOME $PATH"
    test -n "$GITHUB_TOKEN" && echo set
    echo "$GITHUB_TOKEN" | docker login --password-stdin
    printenv GITHUB_TOKEN | gh auth login --with-token
    python3 -m venv env
    conda env list
    grep -rn os.environ src
    ls /proc/self/environ
    python3 -c 'import os; print(os.environ["HOME"])'
    python3 -c "import os; print(os.environ.get('CI'))"
    python3 -c "import os; print('API_KEY' in os.environ)"
    python3 -c "import os; print(bool(os.environ.get('API_KEY')))"
    python3 -c "import os; print(sorted(os.environ))"
    python3 -c "import os; print([k for k in os.environ if 'AWS' in k])"
    python3 -c "print('os.environ')"
    python3 -c "from os import environ; print(environ['HOME'])"
    python3 -c "print(subprocess.run(['make'], env={**os.environ, 'X': '1'}))"
    python3 -c "env = dict(os.environ, X='1'); print(subprocess.run(['make'], env=env))"
    python3 -c "env = {k: v for k, v in os.environ.items()}; print(run(['make'], env=env))"
    node -e "console.log(process.env.NODE_ENV)"
    node -e "console.log(Object.keys(process.env))"
    node -e "const { HOME } = process.env; console.log(HOME)"
    ruby -e 'puts ENV["HOME"], ENV.fetch("USER")'
    perl -e 'print $ENV{HOME}'
    php -r 'echo getenv("HOME");'
    awk 'BEGIN { print ENVIRON["HOME"] }'
    jq .env package.json
""")
def test_a_look_alike_passes(project, line):
    assert project.rules(line) == set()


def test_a_file_tool_cannot_read_a_process_environment(project):
    assert project.rules(kind=READ, targets=["/proc/self/environ"]) == {RULE}

# What launch.sh does, for Windows without Git Bash. It keeps to the syntax of PowerShell 5.1.
param([string]$Job)

$data = $env:CLAUDE_PLUGIN_DATA
if (-not $data) { $data = Join-Path $HOME '.local/share/commit-guard/plugin' }
$launch = 'import sys; sys.path.append(sys.argv[1]); from commit_guard.cli.plugin.launch import main; main(*sys.argv[1:])'

foreach ($python in Get-Command python, py, python3 -CommandType Application -ErrorAction Ignore) {
    & $python -I -S -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>$null
    if ($LASTEXITCODE -ne 0) { continue }
    & $python -I -S -c $launch $env:CLAUDE_PLUGIN_ROOT $data $Job
    if ($LASTEXITCODE -in 0, 2) { exit $LASTEXITCODE }
    break
}

# On any other status the client would run the command, so refuse what looks like a commit.
$commitEvent = '^$|"(command[_a-z]*|toolArgs)": *(\[.*)?"(([^*"]|\x5c")([^"]|\x5c")*)?(git|jj)(.exe)?[^a-z ]*( +[^a-z ]([^"]|\x5c")*)? +commit[^-_a-z]|name": *"[^"]*((git|create).commit|push.files|ops__[a-z]*_files|create.or.update.file)"'
if ($Job -eq 'guard' -and [Console]::In.ReadToEnd() -match $commitEvent) {
    [Console]::Error.WriteLine('Commit blocked: the commit-guard plugin could not run. It needs Python 3.11+.')
    exit 2
}
exit 0

name: commit-guard
description: Fails if a commit of the pull request or push adds a secret or credits an AI tool.
branding:
  icon: shield
  color: red

inputs:
  base:
    description: Check the commits of HEAD that this ref lacks. By default, the event decides.
    default: ""
  commits-only:
    description: Set to true to leave out the pull request's title and description.
    default: "false"
  sarif:
    description: A file to write a SARIF report to.
    default: ""
  path:
    description: The folder of the checkout, if actions/checkout was given one.
    default: .
  config:
    description: A policy file that overrides the repository's. A tracked one comes from the base.
    default: ""
  require:
    description: A policy file that the repository's cannot loosen. A tracked one comes from the base.
    default: ""

runs:
  using: composite
  # Python's -I keeps the checkout off the import path.
  steps:
    # setup-python has no build for many containers and self-hosted runners.
    - id: found
      name: Look for Python 3.11 or later
      shell: bash
      run: |
        probe='import pip, sys, venv; assert sys.version_info >= (3, 11); print(sys.executable)'
        echo "python=$(python3 -I -c "$probe" 2> /dev/null | tr -d '\r')" >> "$GITHUB_OUTPUT"

    - id: python
      if: steps.found.outputs.python == ''
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: "3.13"
        update-environment: false # later steps keep the Python that they had

    - name: Check the commits
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        FOUND: ${{ steps.found.outputs.python }}
        FETCHED: ${{ steps.python.outputs.python-path }}
        BASE: ${{ inputs.base }}
        COMMITS_ONLY: ${{ inputs.commits-only }}
        CONFIG: ${{ inputs.config }}
        REQUIRE: ${{ inputs.require }}
        SARIF: ${{ inputs.sarif }}
        COMMIT_GUARD_ACTION: ${{ github.action_repository }}@${{ github.action_ref }}
        NoDefaultCurrentDirectoryInExePath: "1" # Windows would run a git.exe in the checkout
      run: |
        # setup-python's build finds its library by itself only on GitHub's own runners.
        if [ -n "$FETCHED" ] && [ "$RUNNER_OS" = Linux ]; then
          export LD_LIBRARY_PATH="${FETCHED%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        fi
        venv="$RUNNER_TEMP/commit-guard"
        python="$venv/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$venv/Scripts/python.exe"; fi
        if [ ! -e "$venv/installed" ]; then
          (
            cd "$RUNNER_TEMP"
            "${FOUND:-$FETCHED}" -I -m venv --without-pip "$venv"
            install=("${FOUND:-$FETCHED}" -I -m pip --python "$python" install --quiet --no-compile
              --constraint "$GITHUB_ACTION_PATH/.github/action-constraints.txt")
            # An isolated build would take the newest setuptools, whatever is pinned.
            "${install[@]}" setuptools
            "${install[@]}" --no-build-isolation "$GITHUB_ACTION_PATH"
            touch "$venv/installed"
          )
        fi

        arguments=(ci)
        if [ -n "$BASE" ]; then arguments+=("--base=$BASE"); fi
        if [ "$COMMITS_ONLY" = true ]; then arguments+=(--commits-only); fi
        if [ -n "$CONFIG" ]; then arguments+=("--config=$CONFIG"); fi
        if [ -n "$REQUIRE" ]; then arguments+=("--require=$REQUIRE"); fi
        if [ -n "$SARIF" ]; then arguments+=(--format=sarif "--output=$SARIF"); fi
        "$python" -I -m commit_guard "${arguments[@]}"

name: promptsize
description: Enforce token budgets for LLM prompts, and show what a change adds and costs.
branding:
  icon: bar-chart-2
  color: blue

inputs:
  strict:
    description: Also fail on warnings, and when no prompt is selected.
    default: "false"
  max-growth:
    description: Fail if a prompt or the total grows by more than this, such as 5% or 200.
    default: ""
  min-growth:
    description: Growth of fewer tokens than this passes, whatever max-growth says.
    default: ""
  base:
    description: The ref to compare with. By default a pull request's base, or the commit before a push.
    default: ""
  working-directory:
    description: The folder whose prompts are checked.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install promptsize
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # Isolated, so that no module in the checked repository can stand in for Python's own.
      run: |
        home=$RUNNER_TEMP/promptsize
        "$PYTHON" -I -m venv "$home"
        if [ -d "$home/Scripts" ]; then bin=$home/Scripts; else bin=$home/bin; fi
        "$bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "command=$bin/promptsize" >> "$GITHUB_OUTPUT"

    - id: review
      name: Check budgets and compare
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PROMPTSIZE: ${{ steps.install.outputs.command }}
        STRICT: ${{ inputs.strict }}
        MAX_GROWTH: ${{ inputs.max-growth }}
        MIN_GROWTH: ${{ inputs.min-growth }}
        BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
      run: |
        failed=0
        check=(check --format github)
        if [ "$STRICT" = true ]; then check+=(--strict); fi
        "$PROMPTSIZE" "${check[@]}" || failed=1

        # A pull request is checked out as a merge, whose first parent can be newer than the event's base.
        if [ "$GITHUB_EVENT_NAME" = pull_request ] && [ "$(git rev-parse HEAD)" = "$GITHUB_SHA" ]; then
          EVENT_BASE=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
        fi
        base=${BASE:-$EVENT_BASE}
        # The first push of a branch comes with a base of zeros.
        if [[ $base =~ ^0*$ ]]; then
          echo "There is no earlier commit to compare with." >> "$GITHUB_STEP_SUMMARY"
          exit "$failed"
        fi

        if ! git rev-parse --quiet --verify --end-of-options "$base^{commit}" > /dev/null; then
          fetch=(fetch --quiet --no-tags)
          if [ "$(git rev-parse --is-shallow-repository)" = true ]; then fetch+=(--depth=1); fi
          if git "${fetch[@]}" -- origin "${base#origin/}"; then
            base=$(git rev-parse --short FETCH_HEAD)
          elif [ -z "$MAX_GROWTH" ]; then
            echo "::warning title=promptsize::The base can't be fetched, so nothing is compared."
            exit "$failed"
          fi
        fi

        compare=(compare --format markdown)
        if [ -n "$MAX_GROWTH" ]; then compare+=("--max-growth=$MAX_GROWTH"); fi
        if [ -n "$MIN_GROWTH" ]; then compare+=("--min-growth=$MIN_GROWTH"); fi
        if ! "$PROMPTSIZE" "${compare[@]}" "$base" >> "$GITHUB_STEP_SUMMARY"; then
          echo "::error title=promptsize::The comparison failed. See the job summary."
          failed=1
        fi
        exit "$failed"

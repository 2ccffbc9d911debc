name: poolwarden
description: Forecasts which runners and nodes a pull request replaces, in the job's summary
inputs:
  base:
    description: The revision to compare with. It is fetched if the checkout lacks it
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  arguments:
    description: More arguments for `poolwarden diff`, separated by spaces or lines
    default: ""
outputs:
  comment-file:
    description: The path of a file with the summary, which fits a comment
    value: ${{ steps.diff.outputs.comment-file }}
runs:
  using: composite
  steps:
    - name: Build poolwarden, unless it is on PATH
      shell: bash
      run: |
        if ! command -v poolwarden >/dev/null; then
          cargo install --locked --path "$GITHUB_ACTION_PATH/cli" --root "$RUNNER_TEMP/poolwarden"
          echo "$RUNNER_TEMP/poolwarden/bin" >>"$GITHUB_PATH"
        fi
    - name: Forecast
      id: diff
      shell: bash
      # As variables, the inputs stay text. Inside the script they would be code.
      env:
        BASE: ${{ inputs.base }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        if ! git rev-parse --verify --quiet --end-of-options "$BASE^{commit}" >/dev/null; then
          git fetch --quiet --no-tags --depth=1 -- origin "${BASE#origin/}"
          BASE=FETCH_HEAD
        fi
        read -r -a arguments <<<"${ARGUMENTS//$'\n'/ }"
        comment=$(mktemp "$RUNNER_TEMP/poolwarden-XXXXXX")
        status=0
        poolwarden diff --base="$BASE" --output=markdown "${arguments[@]}" >"$comment" || status=$?
        tee -a "$GITHUB_STEP_SUMMARY" <"$comment"
        echo "comment-file=$comment" >>"$GITHUB_OUTPUT"
        exit "$status"

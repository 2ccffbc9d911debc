name: poolwarden
description: Forecasts which runners and nodes a pull request replaces, in the job's summary
inputs:
  base:
    description: >-
      The revision to compare with. It is fetched if the checkout lacks it. The default is the
      commit that the pull request, merge group or push builds on
    default: ""
  arguments:
    description: More arguments for `poolwarden diff`, separated by spaces or lines
    default: ""
outputs:
  comment-file:
    description: The path of a file with the summary, which fits a comment and is never empty
    value: ${{ steps.diff.outputs.comment-file }}
runs:
  using: composite
  steps:
    - name: Build poolwarden, unless it is on PATH
      shell: bash
      # In the checkout, the branch's rust-toolchain.toml would choose what `cargo` runs.
      working-directory: ${{ github.action_path }}
      run: |
        if ! command -v poolwarden >/dev/null; then
          cargo install --locked --path cli --root "$RUNNER_TEMP/poolwarden"
          echo "$RUNNER_TEMP/poolwarden/bin" >>"$GITHUB_PATH"
        fi
    - name: Forecast
      id: diff
      shell: bash
      # As variables, the inputs stay text. Inside the script they would be code.
      env:
        BASE: ${{ inputs.base }}
        ARGUMENTS: ${{ inputs.arguments }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        TARGET_BRANCH: ${{ github.event.pull_request.base.ref || github.event.repository.default_branch }}
        BEFORE: ${{ github.event.merge_group.base_sha || github.event.before }}
      run: |
        comment=$(mktemp "$RUNNER_TEMP/poolwarden-XXXXXX")
        # A run that fails also replaces the last forecast, which no longer holds.
        publish() {
          if [[ ! -s $comment ]]; then
            printf '### poolwarden: no forecast\n\nNothing was checked. The log of the job has the error.\n' >"$comment"
          fi
          tee -a "$GITHUB_STEP_SUMMARY" <"$comment"
          echo "comment-file=$comment" >>"$GITHUB_OUTPUT"
        }
        trap publish EXIT
        fail() {
          echo "error: $1; check out the change, or set the input base" >&2
          exit 2
        }

        if [[ -z $BASE ]]; then
          # A shallow clone hides the parents from every command but this one.
          read -r first second _ <<<"$(git cat-file -p HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"
          if [[ -n $PULL_HEAD && $second == "$PULL_HEAD" ]]; then
            # The event's base.sha can be older, and would bring in other people's merges.
            BASE=$first
          elif [[ -z $PULL_HEAD && $BEFORE == *[!0]* ]]; then
            BASE=$BEFORE
          elif [[ -n $PULL_HEAD$BEFORE ]]; then
            # This is a pull request's own head, or a new branch. It is compared with where it began.
            deepen=()
            [[ $(git rev-parse --is-shallow-repository) == false ]] || deepen=(--unshallow)
            git fetch --quiet --no-tags "${deepen[@]}" -- origin "refs/heads/$TARGET_BRANCH" "$(git rev-parse HEAD)" ||
              fail "the history of $TARGET_BRANCH cannot be fetched"
            git merge-base --is-ancestor "${PULL_HEAD:-HEAD}" HEAD || fail "the checkout lacks the pull request"
            BASE=$(git merge-base FETCH_HEAD HEAD) || fail "HEAD shares no history with $TARGET_BRANCH"
          else
            fail "this event names no revision to compare with"
          fi
        fi
        if ! git rev-parse --verify --quiet --end-of-options "$BASE^{commit}" >/dev/null; then
          git fetch --quiet --no-tags --depth=1 -- origin "${BASE#origin/}" || fail "the base cannot be fetched"
          BASE=FETCH_HEAD
        fi
        read -r -a arguments <<<"${ARGUMENTS//$'\n'/ }"
        poolwarden diff --base="$BASE" --output=markdown "${arguments[@]}" >"$comment"

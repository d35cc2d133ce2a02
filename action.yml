name: conform
description: Test an implementation against the conformance suite. Needs Go on PATH. See docs/ci.md.

inputs:
  command:
    description: The adapter and its arguments. Quotes group words; nothing is expanded. Give this or url.
    default: ""
  url:
    description: The HTTP endpoint to test. Give this or command.
    default: ""
  require:
    description: What must be claimed and judged, such as "diff,v3,bytes", or "all".
    default: ""
  known-failures:
    description: A file of the names or globs of cases that are known to fail.
    default: ""
  oneshot:
    description: Whether to start the command anew for each request, "true" or "false".
    default: "false"
  args:
    description: More flags for "conform run", split into words as command is.
    default: ""
  working-directory:
    description: Where the command runs, and where relative paths start.
    default: .
  reports:
    description: The folder that gets junit.xml, report.json and report.md.
    default: conform-reports

runs:
  using: composite
  steps:
    - name: Build conform
      shell: bash
      run: |
        if ! command -v go >/dev/null; then
          echo "::error::conform is built with Go, which is not on PATH; add actions/setup-go before this step"
          exit 2
        fi
        cd "$GITHUB_ACTION_PATH" || exit 2
        # The job's Go settings are meant for its own code.
        GOOS='' GOARCH='' GOWORK=off GOFLAGS=-mod=readonly go build -buildvcs=false -o "$RUNNER_TEMP/conform-bin/" ./cmd/conform

    - name: Run conform
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        CONFORM_COMMAND: ${{ inputs.command }}
        CONFORM_URL: ${{ inputs.url }}
        CONFORM_REQUIRE: ${{ inputs.require }}
        CONFORM_KNOWN_FAILURES: ${{ inputs.known-failures }}
        CONFORM_ONESHOT: ${{ inputs.oneshot }}
        CONFORM_ARGS: ${{ inputs.args }}
        CONFORM_REPORTS: ${{ inputs.reports }}
      run: |
        refuse() {
          echo "::error::conform: $1"
          printf '\n**conform:** %s\n' "$1" >>"$GITHUB_STEP_SUMMARY"
          exit 2
        }
        # add_words INPUT TEXT splits with xargs, which honours quotes and expands nothing.
        add_words() {
          [[ $2 == *[![:space:]]* ]] || return 0
          printf '%s\n' "$2" | xargs printf '%s\0' >"$RUNNER_TEMP/conform-words" || refuse "the input $1 has an unmatched quote"
          while IFS= read -r -d '' word; do words+=("$word"); done <"$RUNNER_TEMP/conform-words"
        }

        [[ $CONFORM_REPORTS ]] || refuse "the input reports is empty"
        junit=$CONFORM_REPORTS/junit.xml json=$CONFORM_REPORTS/report.json markdown=$CONFORM_REPORTS/report.md
        mkdir -p -- "$CONFORM_REPORTS"
        rm -f -- "$junit" "$json" "$markdown"

        # Without a target, conform would test its own reference, and pass.
        [[ $CONFORM_COMMAND$CONFORM_URL == *[![:space:]]* ]] || refuse "no target; set the input command or url"
        words=(run "--report=junit=$junit" "--report=json=$json" "--report=markdown=$markdown")
        [[ -z $CONFORM_URL ]] || words+=("--url=$CONFORM_URL")
        [[ -z $CONFORM_REQUIRE ]] || words+=("--require=$CONFORM_REQUIRE")
        [[ -z $CONFORM_KNOWN_FAILURES ]] || words+=("--known-failures=$CONFORM_KNOWN_FAILURES")
        case $CONFORM_ONESHOT in
          true) words+=(--oneshot) ;;
          false) ;;
          *) refuse "the input oneshot must be true or false" ;;
        esac
        add_words args "$CONFORM_ARGS"
        [[ -z $CONFORM_COMMAND ]] || words+=(--)
        add_words command "$CONFORM_COMMAND"

        # The log quotes the target, whose text must not be taken for workflow commands.
        token=conform-$RANDOM$RANDOM$RANDOM$RANDOM
        echo "::stop-commands::$token"
        status=0
        "$RUNNER_TEMP/conform-bin/conform" "${words[@]}" 2>&1 || status=$?
        echo "::$token::"

        [[ -s $markdown ]] || refuse "there was no run to report; the log says why"
        cat -- "$markdown" >>"$GITHUB_STEP_SUMMARY"
        exit "$status"

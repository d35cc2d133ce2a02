name: conform
description: Test an implementation against the conformance suite. Needs Go 1.26 or later on PATH. See docs/ci.md.

inputs:
  command:
    description: The adapter and its arguments. Quotes group words, and outside them a backslash escapes only white space, a quote or a backslash; nothing is expanded. Give this or url.
    default: ""
  url:
    description: The HTTP endpoint to test. Give this or command.
    default: ""
  require:
    description: What must be claimed and judged, such as "diff,v3,bytes", or "all".
    default: ""
  profile:
    description: The profiles to run and earn, such as "writer-v3,verifier".
    default: ""
  suite:
    description: The version of the suite, such as "1". Without it, the one that the known failures pin, or else the newest.
    default: ""
  known-failures:
    description: The file of the cases that are known to fail.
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
          echo "::error::conform is built with Go 1.26 or later, and no Go is on PATH; add actions/setup-go before this step"
          exit 2
        fi
        cd "$GITHUB_ACTION_PATH" || exit 2
        # The job's Go and C settings are meant for its own code.
        unset GOOS GOARCH GOAMD64 GOARM GOARM64 GOEXPERIMENT CC
        CGO_ENABLED=0 GOWORK=off GOFLAGS=-mod=readonly go build -trimpath -buildvcs=false -o "$RUNNER_TEMP/conform-bin/" ./cmd/conform || {
          echo "::error::conform could not be built; it needs Go 1.26 or later, and this job has $(GOTOOLCHAIN=local go env GOVERSION)"
          exit 2
        }

    - name: Run conform
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        CONFORM_COMMAND: ${{ inputs.command }}
        CONFORM_URL: ${{ inputs.url }}
        CONFORM_REQUIRE: ${{ inputs.require }}
        CONFORM_PROFILE: ${{ inputs.profile }}
        CONFORM_SUITE: ${{ inputs.suite }}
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
        # add_words INPUT TEXT splits at white space, honours quotes and expands nothing. A backslash
        # escapes only a space, a quote or a backslash, and only outside quotes, so Windows paths stay whole.
        add_words() {
          local i c word='' quote='' started=''
          for ((i = 0; i < ${#2}; i++)); do
            c=${2:i:1}
            if [[ $quote ]]; then
              if [[ $c == "$quote" ]]; then quote=''; else word+=$c; fi
            elif [[ $c == [\"\'] ]]; then
              quote=$c started=1
            elif [[ $c == [[:space:]] ]]; then
              [[ -z $started ]] || words+=("$word")
              word='' started=''
            else
              if [[ ${2:i:2} == \\[[:space:]\"\'\\] ]]; then
                i=$((i + 1))
                c=${2:i:1}
              fi
              word+=$c started=1
            fi
          done
          [[ -z $quote ]] || refuse "the input $1 has an unmatched quote"
          [[ -z $started ]] || words+=("$word")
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
        [[ -z $CONFORM_PROFILE ]] || words+=("--profile=$CONFORM_PROFILE")
        [[ -z $CONFORM_SUITE ]] || words+=("--suite=$CONFORM_SUITE")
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

# shellcheck shell=bash
# What tests/run and tests/long share: named parts, what they need, and the closing summary.

passed=() failed=() skipped=()

# need WHAT WHY TEST...: true if the test passes; otherwise notes a skip, or under CI a failure.
need() {
  if "${@:3}" >/dev/null 2>&1; then return 0; fi
  if [ "${CI:-}" = true ]; then failed+=("$1: $2"); else skipped+=("$1: $2"); fi
  return 1
}

need_program() { need "$1" "$2 is not on the PATH" env PATH="$PATH:/usr/sbin" which "$2"; }

need_jdk() {
  local home="JAVA$2_HOME"
  need "$1" "$home names no JDK" test -x "${!home:-unset}/bin/java"
}

# step NAME COMMAND...: a failure does not keep later steps from running.
step() {
  local start=$SECONDS
  echo "== $1"
  if "${@:2}"; then passed+=("$1 ($((SECONDS - start)) s)"); else failed+=("$1"); fi
}

# run_parts "ALL PARTS" [CHOSEN...]: calls part_NAME for each, then sums up.
run_parts() {
  local all=$1 part line
  shift
  # shellcheck disable=SC2086 # The names are words.
  [ $# -gt 0 ] || set -- $all
  for part in "$@"; do
    if [[ " $all " != *" $part "* ]]; then
      echo "No part is named $part. The parts are: $all" >&2
      exit 2
    fi
    "part_$part"
  done
  echo
  for line in ${passed[@]+"${passed[@]}"}; do echo "passed   $line"; done
  for line in ${skipped[@]+"${skipped[@]}"}; do echo "SKIPPED  $line"; done
  for line in ${failed[@]+"${failed[@]}"}; do echo "FAILED   $line"; done
  echo "steps: ${#passed[@]} passed, ${#failed[@]} failed, ${#skipped[@]} skipped"
  [ ${#failed[@]} -eq 0 ]
}

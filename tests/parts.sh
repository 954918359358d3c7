# shellcheck shell=bash
# What tests/run and tests/long share: named parts, what they need, and a line for each step.

passed=0 skipped=0 failed=()
logs=target/test-logs/$(date +%Y%m%d-%H%M%S)-$$

# need WHAT WHY TEST...: true if the test passes; otherwise reports a skip, or under CI a failure.
need() {
  if "${@:3}" >/dev/null 2>&1; then return 0; fi
  if [ "${CI:-}" = true ]; then
    failed+=("$1: $2")
    echo "FAILED   $1: $2"
  else
    skipped=$((skipped + 1))
    echo "SKIPPED  $1: $2"
  fi
  return 1
}

need_program() { need "$1" "$2 is not on the PATH" command -v "$2"; }

jdk_home() { printenv "JAVA$1_HOME"; }

need_jdk() { need "$1" "JAVA$2_HOME names no JDK" test -x "$(jdk_home "$2" || echo unset)/bin/java"; }

# The JDK that runs Maven stands for its own version, unless another is named.
name_default_jdk() {
  local settings name
  settings=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -XshowSettings:properties -version 2>&1)
  name=JAVA$(sed -n 's/^ *java.specification.version = \([0-9]*\)$/\1/p' <<<"$settings")_HOME
  [ -n "${!name:-}" ] || export "$name=$(sed -n 's/^ *java.home = //p' <<<"$settings")"
}

# step NAME COMMAND...: keeps the output in the file $log, and shows it if the command fails.
# A failure does not keep later steps from running.
step() {
  local start=$SECONDS status
  mkdir -p "$logs"
  log=$logs/${1//[^A-Za-z0-9]/-}.log
  if [ -t 1 ]; then printf 'running  %s\r' "$1"; fi
  "${@:2}" >"$log" 2>&1 </dev/null
  status=$?
  if [ $status -eq 0 ]; then
    passed=$((passed + 1))
    echo "passed   $1 ($((SECONDS - start)) s)"
  else
    failed+=("$1: see $log")
    echo "FAILED   $1 ($((SECONDS - start)) s), with this output:"
    cat "$log"
    echo
  fi
  return $status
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
  done
  name_default_jdk
  echo "Each step's output goes to $logs."
  for part in "$@"; do "part_$part"; done
  echo
  for line in ${failed[@]+"${failed[@]}"}; do echo "FAILED   $line"; done
  echo "steps: $passed passed, ${#failed[@]} failed, $skipped skipped"
  [ ${#failed[@]} -eq 0 ]
}

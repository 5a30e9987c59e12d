# shellcheck shell=bash
# shellcheck disable=SC2154 # scripts/compare, which includes this, sets the variables

read_usher_figures() {
  read -ra figures < <(jq -r '[.per_second, .p99_ms, .granted, .granted + .refused] | @tsv' "$work/out")
}

measure_usher() {
  local workload=$1 arguments figures requests
  if [[ $workload == launch ]]; then
    arguments=(launch --rate 100000 --duration "$((200 * scale))ms" --policy concert)
  else
    requests=$(requests_for "$workload")
    arguments=("${workload/memory/grant}" --requests "$requests")
    if [[ $workload == stampede ]]; then arguments+=(--seats $((requests / 10))); fi
  fi
  # A violation fails the command, and with it this script.
  ask_usher load "${arguments[@]}"
  read_usher_figures
  record_run "$workload" "${figures[@]}"
  if [[ $workload == launch ]]; then
    record launch_held "$(jq 'if .rate_held then 1 else 0 end' "$work/out")"
    record launch_changing "$(jq '100 * .lowest_changing_share' "$work/out")"
    ask_usher status
    jq -e '.snapshot_sequence > 0' "$work/out" >/dev/null || fail "the launch saw no snapshot"
  elif [[ $workload == join ]]; then
    record join_memory "$(jq .bytes_per_buyer "$work/out")"
    record join_resident "$(jq '.resident_bytes / .granted' "$work/out")"
    record join_before "$(jq .before_opening.max_ms "$work/out")"
    record join_across "$(jq .across_opening.max_ms "$work/out")"
  fi
}

# Grant on three etcd members and two engines. Redis's grant, unreplicated, is its baseline.
measure_replicated() {
  local figures
  USHER=$usher TMPDIR=$work client "$root/scripts/cluster" \
    "$usher" load grant --requests "$(requests_for grant)" --json
  read_usher_figures
  record_run replicated "${figures[@]}"
  sync -f "$work"
}

# Fails unless the server holds this many orders: a lock that has expired would flatter the figures.
expect_orders() {
  ask_usher status
  [[ $(jq .orders "$work/out") == "$1" ]] || fail "the server does not hold $1 orders"
}

# The first million locks and the tenth, on one server.
measure_growth() {
  local step
  step=$(requests_for grant)
  ask_usher load grant --requests "$step"
  record growth_first "$(jq .per_second "$work/out")"
  record growth_first_memory "$(calc "$(resident_bytes) / $step")"
  ask_usher load grant --requests $((8 * step))
  ask_usher load grant --requests "$step"
  record growth_last "$(jq .per_second "$work/out")"
  record growth_last_memory "$(calc "$(resident_bytes) / (10 * $step)")"
  expect_orders $((10 * step))
}

# Orders a second, from the start of the process until it listens.
time_restart() {
  local figure=$1 orders=$2 began
  stop_signal=KILL end_server
  began=$EPOCHREALTIME
  start_usher --snapshot-bytes-per-second 0
  record "$figure" "$(calc "$orders / ($EPOCHREALTIME - $began)")"
  expect_orders "$orders"
}

measure_recovery() {
  local orders
  orders=$(requests_for memory)
  ask_usher load grant --requests "$orders"
  time_restart replay "$orders"
}

# Each release loads a snapshot that it wrote itself, once for each round.
measure_snapshot() {
  local orders served round
  orders=$(requests_for snapshot)
  # shellcheck disable=SC2034 # start_usher and record read them
  for served in "$usher" ${earlier:+"$earlier"}; do
    start_usher --snapshot-bytes-per-second 0
    ask_usher load grant --requests "$orders"
    ask_usher snapshot --timeout 5m
    for ((round = 0; round < rounds; ++round)); do time_restart snapshot "$orders"; done
    stop_server
    system=earlier
  done
}

# What a million concert orders add to a server that has been busy, when locked and when paid.
measure_footprint() {
  local orders before state
  orders=$(requests_for footprint)
  for state in locked paid; do
    start_usher
    # All but one are refused. They touch the buffers that every server has, whatever it holds.
    ask_usher load stampede --seats 2 --requests $((orders / 5))
    before=$(resident_bytes)
    # The plan is small, since it is no part of an order.
    if [[ $state == locked ]]; then
      ask_usher load concert --seats 10000 --requests "$orders"
    else
      ask_usher load purchase --seats 10000 --requests $((3 * orders))
    fi
    expect_orders $((orders + 1))
    # The allocator takes ten seconds to hand freed pages back to the system.
    client sleep "$(calc "$scale / 10")"
    record_added_bytes "$state" "$before" "$orders"
    stop_server
  done
}

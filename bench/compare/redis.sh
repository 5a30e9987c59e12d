# shellcheck shell=bash
# shellcheck disable=SC2154 # scripts/compare, which includes this, sets the variables
# Valkey has Redis's settings, scripts and clients. $system says which of the two is meant.

start_redis() {
  pick_port
  mkdir "$work/data"
  start_server 'Ready to accept' TERM "$system-server" --bind 127.0.0.1 --port "$port" \
    --requirepass "$password" --dir "$work/data" --save '' \
    --appendonly yes --appendfsync always --auto-aof-rewrite-percentage 0
}

redis() { REDISCLI_AUTH=$password redis-cli -h 127.0.0.1 -p "$port" "$@"; }
load_script() { redis -x SCRIPT LOAD <"$root/bench/compare/$1.lua"; }

measure_redis() {
  local workload=$1 requests shape=(-c 16 -P 64) call keys_each fields before
  if [[ $workload == purchase ]]; then
    measure_redis_purchases
    return
  fi
  requests=$(requests_for "$workload")
  if [[ $workload == single ]]; then shape=(-c 50 -P 1); fi
  if [[ $workload == concert ]]; then
    call=("$(load_script concert)" 4 {seat:,order:,user,tel:}__rand_int__) keys_each=5
  else
    call=("$(load_script lock)" 1 seat:__rand_int__ user__rand_int__) keys_each=2
  fi
  before=$(resident_bytes)
  client redis-benchmark -h 127.0.0.1 -p "$port" -a "$password" --csv "${shape[@]}" \
    -n "$requests" -r "$(pairs_for "$workload" "$requests")" EVALSHA "${call[@]}"
  # test, rps, then latencies in ms: avg, min, p50, p95, p99, max
  IFS=, read -ra fields < <(tail -1 "$work/out" | tr -d '"')
  # It rounds the requests up to whole pipelines, so ask how many there were.
  requests=$(redis INFO commandstats | sed -n 's/^cmdstat_evalsha:calls=\([0-9]*\).*/\1/p')
  record_run "$workload" "${fields[1]}" "${fields[6]}" $(($(redis DBSIZE) / keys_each)) "$requests"
  if [[ $workload == concert ]]; then record_added_bytes locked "$before" "$requests"; fi
}

# redis-benchmark cannot send three steps for one order, so sixteen clients each stream a file.
measure_redis_purchases() {
  local count before began
  count=$(($(requests_for purchase) / 3))
  awk -v count="$count" -v files=16 -v prefix="$work/data/steps." -v lock="$(load_script concert)" \
    -v checkout="$(load_script checkout)" -v pay="$(load_script pay)" \
    -f "$root/bench/compare/purchases.awk"
  sync -f "$work"
  before=$(resident_bytes) began=$EPOCHREALTIME
  # shellcheck disable=SC2016 # sh expands them
  REDISCLI_AUTH=$password client xargs -0 -P 16 -n 1 -a <(printf '%s\0' "$work"/data/steps.*) \
    sh -c 'exec redis-cli -h 127.0.0.1 -p "$0" --pipe <"$1"' "$port"
  record purchase "$(calc "$count / ($EPOCHREALTIME - $began)")"
  record_added_bytes paid "$before" "$count"
  # A paid order leaves six keys, and none has a deadline.
  [[ $(redis INFO keyspace) == *"keys=$((6 * count)),expires=0,"* ]] ||
    fail "$system did not complete every purchase: $(redis INFO keyspace)"
}

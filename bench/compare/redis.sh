# shellcheck shell=bash
# shellcheck disable=SC2154 # scripts/compare, which includes this, sets the variables

start_redis() {
  pick_port
  mkdir "$work/data"
  start_server 'Ready to accept' TERM redis-server --bind 127.0.0.1 --port "$port" \
    --requirepass "$password" --dir "$work/data" --save '' \
    --appendonly yes --appendfsync always --auto-aof-rewrite-percentage 0
}

redis() { REDISCLI_AUTH=$password redis-cli -h 127.0.0.1 -p "$port" "$@"; }

measure_redis() {
  local workload=$1 requests script shape=(-c 16 -P 64) fields
  requests=$(requests_for "$workload")
  if [[ $workload == single ]]; then shape=(-c 50 -P 1); fi
  script=$(redis -x SCRIPT LOAD <"$root/bench/compare/lock.lua")
  client redis-benchmark -h 127.0.0.1 -p "$port" -a "$password" --csv "${shape[@]}" \
    -n "$requests" -r "$(pairs_for "$workload" "$requests")" \
    EVALSHA "$script" 1 seat:__rand_int__ user__rand_int__
  # test, rps, then latencies in ms: avg, min, p50, p95, p99, max
  IFS=, read -ra fields < <(tail -1 "$work/out" | tr -d '"')
  # It rounds the requests up to whole pipelines, so ask how many there were.
  requests=$(redis INFO commandstats | sed -n 's/^cmdstat_evalsha:calls=\([0-9]*\).*/\1/p')
  record_run "$workload" "${fields[1]}" "${fields[6]}" $(($(redis DBSIZE) / 2)) "$requests"
}

# shellcheck shell=bash
# shellcheck disable=SC2154 # scripts/compare, which includes this, sets the variables

sql() { PGPASSWORD=$password "$pg_bin/psql" -XqAt -h 127.0.0.1 -p "$port" -U usher postgres "$@"; }

start_postgres() {
  local as_owner=(env -C "$work")
  pick_port
  mkdir -m 700 "$work/data"
  echo "$password" >"$work/data/password"
  # PostgreSQL refuses to run as root.
  if ((EUID == 0)); then
    chmod 711 "$work"
    chown -R postgres "$work/data"
    as_owner+=(setpriv --reuid postgres --regid postgres --clear-groups)
  fi
  client "${as_owner[@]}" "$pg_bin/initdb" -D "$work/data/cluster" -U usher --no-sync \
    --auth md5 --pwfile "$work/data/password"
  sync -f "$work"
  start_server 'ready to accept' INT "${as_owner[@]}" "$pg_bin/postgres" -D "$work/data/cluster" \
    -h 127.0.0.1 -p "$port" -k '' -c fsync=on -c synchronous_commit=on -c shared_buffers=512MB \
    -c enable_seqscan=off -c plan_cache_mode=force_generic_plan
  sql -v ON_ERROR_STOP=1 -f "$root/bench/compare/schema.sql"
}

measure_postgres() {
  local workload=$1 clients=64 each requests rate p99_ms
  if [[ $workload == single ]]; then clients=50; fi
  each=$(($(requests_for "$workload") / clients))
  requests=$((each * clients))
  PGPASSWORD=$password client "$pg_bin/pgbench" -h 127.0.0.1 -p "$port" -U usher -n -M prepared \
    -c "$clients" -t "$each" -D "pairs=$(pairs_for "$workload" "$requests")" \
    -f "$root/bench/compare/lock.sql" --log --log-prefix "$work/data/latency" postgres
  rate=$(awk '/^tps/ { print $3 }' "$work/out")
  p99_ms=$(cut -d' ' -f3 "$work"/data/latency.* | sort -n |
    awk -v rank=$((requests * 99 / 100)) 'NR == rank { print $1 / 1000 }')
  record_run "$workload" "$rate" "$p99_ms" "$(sql -c 'SELECT count(*) / 2 FROM locks')" "$requests"
}

# shellcheck shell=bash
# shellcheck disable=SC2154 # scripts/compare, which includes this, sets the variables
# The workloads that go through `usher web`, and nginx as their ceiling.

http_buyers=10000

# An engine with tokens, and a gateway with default limits that takes this machine for its proxy.
# The caller declares USHER_TOKEN and USHER_JWT_SECRET as local and exported.
start_shop() {
  local sales
  "$usher" token new admin --role admin --json >"$work/admin.json"
  "$usher" token new web --role sales --json >"$work/web.json"
  jq -r .toml "$work/admin.json" "$work/web.json" >"$work/usher.toml"
  USHER_TOKEN=$(jq -r .secret "$work/admin.json") USHER_JWT_SECRET=$password
  sales=$(jq -r .secret "$work/web.json")
  start_usher --config "$work/usher.toml"
  : >"$work/web.log"
  USHER_TOKEN=$sales "$usher" web --server "127.0.0.1:$port" --listen 127.0.0.1:0 \
    --trusted-proxy 127.0.0.1 "$@" >>"$work/web.log" 2>&1 &
  web_pid=$!
  await_ready "$web_pid" "$work/web.log" 'listening on'
  web=127.0.0.1:$(port_in "$work/web.log")
}

start_nginx() {
  pick_port
  mkdir "$work/data"
  # The size of an order in JSON.
  printf '%600s' '' >"$work/data/order"
  cat >"$work/data/nginx.conf" <<END
daemon off; user $(id -un) $(id -gn); worker_processes auto; pid nginx.pid; error_log stderr notice;
events { worker_connections 2048; }
http {
  access_log off; keepalive_requests 100000000; open_file_cache max=1;
  $(printf '%s_temp_path .; ' client_body proxy fastcgi uwsgi scgi)
  server { listen 127.0.0.1:$port reuseport backlog=2048; root .; }
}
END
  start_server 'start worker process' TERM nginx -e stderr -p "$work/data/" -c nginx.conf
}

fetch() { client curl -sS --fail --fail-early --noproxy '*' --max-time 60 "$@"; }

http_seconds() { echo $(((3 * scale + 99) / 100)); }

# run_wrk CONNECTIONS URL [TOKENS] records the figures, and sets $answered.
run_wrk() {
  local connections=$1 url=$2 rate failed p99_ms
  client wrk -t 1 -c "$connections" -d "$(http_seconds)s" --timeout 10s \
    -s "$root/bench/compare/http.lua" "$url" -- "${@:3}"
  read -r answered rate failed p99_ms < <(tail -1 "$work/out")
  ((failed == 0 && answered > 0)) || fail "$system failed $failed of $answered HTTP requests"
  record "http$connections" "$rate"
  record "http${connections}_p99" "$p99_ms"
}

# Seats for 200,000 locks a second. Past that they would be refused, and the run would fail.
open_halls() {
  local hall
  awk 'BEGIN { print "row,seat"; for (n = 0; n < 100000; ++n) print int(n / 100) + 1 "," n % 100 + 1 }' \
    >"$work/hall.csv"
  ask_usher plan import hall "$work/hall.csv"
  for ((hall = 0; hall < 4 * $(http_seconds); ++hall)); do
    ask_usher showing create "hall-$hall" --plan hall --starts 2099-01-01T20:00Z --price 45 --currency EUR
  done
  # As the first visitor's page would, so that the gateway has the plan before the clock starts.
  fetch -o /dev/null "http://$web/v1/layouts/$(jq .plan_id "$work/out")"
}

# The engine must have an order for each reply, and none but those that wrk asked for.
audit_http() {
  local connections=$1
  client "$usher" report orders --csv --server "127.0.0.1:$port"
  awk -v answered="$answered" -v connections="$connections" -v buyers="$http_buyers" \
    -f "$root/bench/compare/http_audit.awk" "$work/out" >"$work/err" ||
    fail "the audit of http failed: $(head -n 8 "$work/err")"
}

measure_http() {
  local connections answered
  local -x USHER_TOKEN USHER_JWT_SECRET
  for connections in 50 1000; do
    system=usher
    start_shop
    open_halls
    python3 "$root/bench/compare/buyer_tokens.py" "$http_buyers" >"$work/tokens"
    run_wrk "$connections" "http://$web" "$work/tokens"
    # So that no request of wrk's is still on its way.
    end_gateway
    audit_http "$connections"
    stop_server
    system=nginx
    start_nginx
    run_wrk "$connections" "http://127.0.0.1:$port/order"
    stop_server
  done
}

# A gateway that lets buyers down is a figure here, like a rate that was not held.
measure_crowd() {
  local -x USHER_TOKEN USHER_JWT_SECRET
  local people=$((60 * scale)) figure value
  start_shop
  allowed_status=1 ask_usher load crowd --web "$web" --watchers "$people" --waiting "$people" \
    --duration "$((scale < 30 ? 3000 : 100 * scale))ms"
  jq -e .kinds "$work/out" >/dev/null || fail "the crowd did not come: $(cat "$work/out")"
  jq -r '"  " + .first_violations[]' "$work/out" >&2
  while read -r figure value; do record "crowd_$figure" "$value"; done < <(jq -r '
    {violations, watching, bought: .kinds.payment.answered, lock_p99: .kinds.lock.p99_ms,
     lag: .lag_p99_ms, refused, no_reply: ([.kinds[].no_reply] | add)}
    | to_entries[] | "\(.key) \(.value)"' "$work/out")
  record crowd_memory "$(awk '/^VmHWM/ { print $2 / 1024 }' "/proc/$web_pid/status")"
  stop_server
}

# fill_store FACTOR makes that many times 10,000 showings. Half are the slots of ten rooms, which
# get shorter, so that the answers keep their size.
fill_store() {
  local factor=$1 room part
  printf 'row,seat\nA,1\nA,2\n' >"$work/room.csv"
  ask_usher plan import room "$work/room.csv"
  for ((room = 0; room < 10; ++room)); do
    ask_usher slots create "room-$room" --plan room --from "$(date -u -d tomorrow +%F)" --zone UTC \
      --days $(((scale + 3) / 4)) --hours 02:00-22:00 --every "$((60 / factor))m"
  done
  for ((part = 0; part < factor; ++part)); do
    ask_usher load grant --seats 2 --requests $((50 * scale))
  done
  ask_usher showing create swan --plan room --title 'Swan Lake' --starts "$(date -u -d '2 years' +%FT%TZ)"
}

# time_get PATH CHECK sets $ms to the median of seven calls, or of as many as begin within two
# seconds. Each answer must pass jq's check.
time_get() {
  local times=() began=$SECONDS
  while ((${#times[@]} < 7 && SECONDS - began < 2)); do
    fetch -w '%{time_total}' -o "$work/body" "http://$web$1"
    times+=("$(<"$work/out")")
    jq -e "$2" "$work/body" >/dev/null || fail "GET $1 gave the wrong answer"
  done
  ms=$(printf '%s\n' "${times[@]}" | sort -n | awk '{ all[NR] = $1 } END { print 1000 * all[int((NR + 1) / 2)] }')
}

measure_listings() {
  local -x USHER_TOKEN USHER_JWT_SECRET
  local factor round ms rooms_ms session_ms since
  since=$(date -u -d yesterday +%FT%TZ)
  for factor in 1 10; do
    start_shop --rate-limit 0
    fill_store "$factor"
    for ((round = 0; round < rounds; ++round)); do
      time_get /v1/rooms '.rooms | length == 10'
      rooms_ms=$ms
      time_get /v1/session '.kind == "anonymous"'
      session_ms=$ms
      time_get "/v1/showings?no_slots=true&from=$since&limit=100" '.showings | length > 0'
      record "rooms$factor" "$rooms_ms"
      record "home$factor" "$(calc "$rooms_ms + $session_ms + $ms")"
      time_get "/v1/showings?no_slots=true&from=$since&limit=100&title=swan" '.showings | length == 1'
      record "search$factor" "$ms"
    done
    stop_server
  done
}

# shellcheck shell=bash
# At most one server, one gateway and one client at a time, all known by id, in a throwaway folder.

say() { echo "$*" >&2; }
fail() { say "${0##*/}: $1"; exit "${2:-1}"; }

server_pid='' web_pid='' client_pid='' stop_signal=TERM work='' port='' usher=''

end_gateway() {
  if [[ -n $web_pid ]]; then
    kill "$web_pid" 2>/dev/null || true
    wait "$web_pid" 2>/dev/null || true
  fi
  web_pid=
}

end_server() {
  end_gateway
  if [[ -n $server_pid ]]; then
    kill -"$stop_signal" "$server_pid" 2>/dev/null || true
    wait "$server_pid" 2>/dev/null || true
  fi
  server_pid=
}

stop_server() {
  end_server
  rm -rf "$work/data"
  # So that freeing these files does not slow the syncs of the next system.
  sync -f "$work"
}

clean_up() {
  trap '' INT TERM HUP PIPE
  if [[ -n $client_pid ]]; then
    kill "$client_pid" 2>/dev/null || true
    wait "$client_pid" 2>/dev/null || true
  fi
  stop_server
  rm -rf "$work"
}

# Makes $work inside the given folder.
make_work_folder() {
  [[ -d $1 && -w $1 ]] || fail "$1 is not a folder that you can write to" 2
  case $(stat -f -c %T "$1") in
    tmpfs | ramfs) fail "$1 is in memory, where a sync costs nothing; choose another folder" 2 ;;
  esac
  work=$(mktemp -d "$(realpath "$1")/usher-bench.XXXXXX")
  trap clean_up EXIT
  trap 'exit 130' INT TERM HUP PIPE
}

# Runs a command into $work/out. It is waited for in the background so that a signal acts at once.
client() {
  local status=0
  "$@" >"$work/out" 2>"$work/err" &
  client_pid=$!
  wait "$client_pid" || status=$?
  client_pid=
  ((status == 0 || status == ${allowed_status:-0})) || fail "$1 failed: $(tail -n 8 "$work/err" "$work/out")"
}

# await_ready PID LOG TEXT waits for the log to have that text.
await_ready() {
  local tries
  for ((tries = 0; tries < 12000; ++tries)); do
    if grep -q "$3" "$2"; then return; fi
    kill -0 "$1" 2>/dev/null || break
    sleep 0.01
  done
  fail "the server did not start: $(tail -n 8 "$2")"
}

# Starts a server, and waits for its log to say that it is ready.
start_server() {
  local ready=$1
  stop_signal=$2
  shift 2
  : >"$work/server.log"
  "$@" >>"$work/server.log" 2>&1 &
  server_pid=$!
  await_ready "$server_pid" "$work/server.log" "$ready"
}

# No baseline can be asked to pick a port. These lie below the range for outgoing connections.
pick_port() {
  local tries
  for ((tries = 0; tries < 100; ++tries)); do
    port=$((20000 + RANDOM % 10000))
    grep -qs ":$(printf %04X "$port") " /proc/net/tcp /proc/net/tcp6 || return 0
  done
  fail "found no free port"
}

resident_bytes() { awk '/^VmRSS/ { printf "%.0f", $2 * 1024 }' "/proc/$server_pid/status"; }
cpu_ns() { cat "/proc/$server_pid"/task/*/schedstat | awk '{ sum += $1 } END { printf "%.0f", sum }'; }

port_in() { sed -n 's/.*listening on 127\.0\.0\.1:\([0-9]*\).*/\1/p' "$1" | head -1; }

# $served, if set, is another executable to run as the server.
start_usher() {
  # By default it has no limit, like the others. One would count 2,000 bytes for each unpaid lock.
  start_server 'listening on' TERM "${served:-$usher}" serve --data "$work/data" --listen 127.0.0.1:0 \
    --memory-limit "${memory_limit:-0}" "$@"
  port=$(port_in "$work/server.log")
}

ask_usher() { client "$usher" "$@" --server "127.0.0.1:$port" --json; }

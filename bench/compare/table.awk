# Turns the lines "SYSTEM FIGURE VALUE" of scripts/compare into a Markdown table of medians.

# Keeps each figure's values sorted.
{
  measured[$1] = 1
  key = $1 " " $2
  for (at = ++count[key]; at > 1 && value[key, at - 1] > $3 + 0; --at) {
    value[key, at] = value[key, at - 1]
  }
  value[key, at] = $3 + 0
}

function median(name,    n) {
  n = count[name]
  return (value[name, int((n + 1) / 2)] + value[name, int(n / 2) + 1]) / 2
}

function cell(name, format,    text) {
  if (!count[name]) return ""
  text = sprintf(format, median(name))
  while (match(text, /[0-9][0-9][0-9][0-9]($|[,.])/)) {
    text = substr(text, 1, RSTART) "," substr(text, RSTART + 1)
  }
  return text
}

function ratio(ours, theirs) {
  return count[ours] && count[theirs] && median(theirs) > 0 ? \
    sprintf("%.2f×", median(ours) / median(theirs)) : ""
}

# Prints a line from `cells`, which has an entry for each system and "to SYSTEM", and empties it.
function line(label, rest,    at, text) {
  text = "| " label
  for (at = 1; at <= columns; ++at) text = text " | " (column[at] in cells ? cells[column[at]] : rest)
  print text " |"
  split("", cells)
}

function add_column(name, title) {
  column[++columns] = name
  cells[name] = title
}

# Usher's figure is divided by the `baseline` figure of Redis and of Valkey, if one is named.
function row(label, figure, format, baseline,    at, name, is_known) {
  for (at = 1; at <= columns; ++at) {
    name = column[at]
    if (name ~ /^to /) {
      cells[name] = ratio("usher " figure, substr(name, 4) " " baseline)
    } else if ((cells[name] = cell(name " " figure, format)) != "") {
      is_known = 1
    }
  }
  if (is_known) line(label)
  split("", cells)
}

function own_row(label, text) {
  if (text == "") return
  cells["usher"] = text
  line(label)
}

function own_ratio(label, figure, baseline) { own_row(label, ratio("usher " figure, "usher " baseline)) }

# Sets a figure against another one of the baselines.
function against(label, figure, baseline) {
  cells["to redis"] = ratio("usher " figure, "redis " baseline)
  cells["to valkey"] = ratio("usher " figure, "valkey " baseline)
  if (cells["to redis"] cells["to valkey"] != "") line(label)
  split("", cells)
}

# Sets a figure against that of a program that has no column.
function beside(label, figure, other) {
  if (count[other " " figure]) {
    own_row(label, ratio("usher " figure, other " " figure) " of " cell(other " " figure, "%.0f"))
  }
}

function closed_loop(name) {
  row(name ", requests/s", name, "%.0f", name)
  row(name ", p99 in ms", name "_p99", "%.2f", name "_p99")
}

function http(connections, figure,    label) {
  label = "http on " connections " connections"
  row(label ", locks/s", figure, "%.0f")
  against(label ", to the rate of single", figure, "single")
  beside(label ", to nginx's small files/s", figure, "nginx")
  row(label ", p99 in ms", figure "_p99", "%.2f")
}

function listing(label, figure) {
  row(label ", ms with 10,000 showings", figure "1", "%.2f")
  row(label ", ms with 100,000", figure "10", "%.2f")
  own_ratio(label ", the second to the first", figure "10", figure "1")
}

function total(name,    at, sum) {
  for (at = 1; at <= count[name]; ++at) sum += value[name, at]
  return sum + 0
}

function largest(name, format) { return count[name] ? sprintf(format, value[name, count[name]]) : "" }

END {
  add_column("usher", "Usher")
  if (measured["redis"]) add_column("redis", "Redis")
  if (measured["valkey"]) add_column("valkey", "Valkey")
  if (measured["postgres"]) add_column("postgres", "PostgreSQL")
  if (measured["redis"]) add_column("to redis", "Usher to Redis")
  if (measured["valkey"]) add_column("to valkey", "Usher to Valkey")
  line("")
  line("---", "--:")
  closed_loop("concert")
  against("concert, to the rate of a bare grant", "concert", "grant")
  row("purchase, purchases/s", "purchase", "%.0f", "purchase")
  http("50", "http50")
  http("1,000", "http1000")
  closed_loop("grant")
  closed_loop("single")
  closed_loop("stampede")
  row("replicated grant, requests/s", "replicated", "%.0f")
  against("replicated grant, to the rate of grant", "replicated", "grant")
  row("replicated grant, p99 in ms", "replicated_p99", "%.2f")
  row("launch, requests/s", "launch", "%.0f")
  row("launch, p99 in ms", "launch_p99", "%.2f")
  against("launch, p99 to that of single", "launch_p99", "single_p99")
  row("launch, least share of changes in a second", "launch_changing", "%.0f%%")
  if (launches = count["usher launch_held"]) {
    own_row("launch, rounds that held the rate", total("usher launch_held") " of " launches)
  }
  own_row("crowd, violations in the worst round", largest("usher crowd_violations", "%.0f"))
  own_row("crowd, the gateway's peak MiB in the worst round", largest("usher crowd_memory", "%.0f"))
  row("crowd, purchases", "crowd_bought", "%.0f")
  row("crowd, p99 of locks in ms", "crowd_lock_p99", "%.2f")
  row("crowd, watchers served at the end", "crowd_watching", "%.0f")
  row("crowd, p99 of a map's lag in ms", "crowd_lag", "%.0f")
  row("crowd, requests refused", "crowd_refused", "%.0f")
  row("crowd, requests with no reply", "crowd_no_reply", "%.0f")
  listing("/v1/rooms", "rooms")
  listing("the home page", "home")
  listing("a search", "search")
  row("join, requests/s", "join", "%.0f")
  own_ratio("join, to the rate of grant", "join", "grant")
  row("join, resident bytes added per buyer", "join_memory", "%.0f")
  row("join, all resident bytes per buyer", "join_resident", "%.0f")
  row("join, slowest other lock before the opening, in ms", "join_before", "%.2f")
  row("join, slowest other lock across the opening, in ms", "join_across", "%.2f")
  own_ratio("growth, rate of the tenth million to the first", "growth_last", "growth_first")
  row("growth, resident bytes per order at one million", "growth_first_memory", "%.0f")
  row("growth, resident bytes per order at ten million", "growth_last_memory", "%.0f")
  row("recovery from the journal, orders/s", "replay", "%.0f")
  own_ratio("recovery from the journal, to the rate of grant", "replay", "grant")
  row("recovery from a snapshot, orders/s", "snapshot", "%.0f")
  own_ratio("recovery from a snapshot, to the rate of grant", "snapshot", "grant")
  beside("recovery from a snapshot, to the earlier release's orders/s", "snapshot", "earlier")
  row("resident bytes added by a locked concert order", "bytes_locked", "%.0f", "bytes_locked")
  row("resident bytes added by a paid concert order", "bytes_paid", "%.0f", "bytes_paid")
  row("resident bytes per live two-seat order", "memory", "%.0f", "memory")
  row("idle, share of a core", "idle", "%.2f%%")
}

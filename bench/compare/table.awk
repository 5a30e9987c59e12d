# Turns the lines "SYSTEM FIGURE VALUE" of scripts/compare into a Markdown table of medians.

# Keeps each figure's values sorted.
{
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

# `baseline` is the figure of Redis that Usher's is divided by, if any.
function row(label, figure, format, baseline,    ours, theirs, ratio) {
  ours = "usher " figure
  theirs = "redis " baseline
  if (!count[ours] && !count["redis " figure] && !count["postgres " figure]) return
  if (count[ours] && count[theirs] && median(theirs) > 0) {
    ratio = sprintf("%.2f×", median(ours) / median(theirs))
    if (baseline != figure) ratio = ratio " its " (baseline == "grant" ? "grant" : "p99 on single")
  }
  printf "| %s | %s | %s | %s | %s |\n", label, cell(ours, format), cell("redis " figure, format),
    cell("postgres " figure, format), ratio
}

function own_ratio(label, figure, baseline) {
  if (!count["usher " figure] || !count["usher " baseline]) return
  printf "| %s | %.2f× |  |  |  |\n", label, median("usher " figure) / median("usher " baseline)
}

END {
  print "| | Usher | Redis | PostgreSQL | Usher to Redis |"
  print "|---|--:|--:|--:|--:|"
  split("grant single stampede", closed_loop)
  for (i = 1; i <= 3; ++i) {
    row(closed_loop[i] ", requests/s", closed_loop[i], "%.0f", closed_loop[i])
    row(closed_loop[i] ", p99 in ms", closed_loop[i] "_p99", "%.2f", closed_loop[i] "_p99")
  }
  row("replicated grant, requests/s", "replicated", "%.0f", "grant")
  row("replicated grant, p99 in ms", "replicated_p99", "%.2f")
  row("launch, requests/s", "launch", "%.0f")
  row("launch, p99 in ms", "launch_p99", "%.2f", "single_p99")
  row("launch, least share of changes in a second", "launch_changing", "%.0f%%")
  if (launches = count["usher launch_held"]) {
    for (i = 1; i <= launches; ++i) held += value["usher launch_held", i]
    printf "| launch, rounds that held the rate | %d of %d |  |  |  |\n", held, launches
  }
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
  row("resident bytes per live two-seat order", "memory", "%.0f", "memory")
  row("idle, share of a core", "idle", "%.2f%%")
}

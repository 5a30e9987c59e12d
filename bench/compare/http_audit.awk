# Reads `usher report orders --csv` after a run of http.lua, prints what is wrong, and fails if any is.
# wrk had `answered` replies, and up to `connections` more requests on their way when it stopped.

function wrong(what) { print what; failed = 1 }

BEGIN { FS = "," }

NR > 1 {
  # The items are like "hall-0=7-3,7-4", quotes included, so they fill two fields.
  split($6, place, /[-=]/)
  pair = place[2] * 50000 + (place[3] - 1) * 50 + (place[4] - 1) / 2
  if (pair != int(pair) || pair > answered + connections || $7 != place[3] "-" (place[4] + 1) "\"") {
    wrong("nobody asked for the seats of order " $1)
  } else if (held[pair]++) {
    wrong("the seats of order " $1 " were granted twice")
  } else if ($2 != "locked" || $5 != "buyer-" (pair % buyers) || $9 != "90.00") {
    wrong("order " $1 " has another state, buyer or total")
  }
}

END {
  if (NR - 1 < answered) wrong(answered " locks were confirmed, but there are " (NR - 1) " orders")
  exit failed
}

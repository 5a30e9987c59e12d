-- For wrk, with one thread: each request locks the next two seats of a plan with rows of 100.
-- Its arguments are the showings' prefix, the plan's seats, and a file with a token on each line.
-- A buyer's token names its buyer; with a sales token the request does.
local prefix, seats, tokens, sent = "", 0, {}, 0

function init(args)
  prefix, seats = args[1], tonumber(args[2])
  for token in io.lines(args[3]) do tokens[#tokens + 1] = token end
end

function request()
  local showing, seat = math.floor(2 * sent / seats), 2 * sent % seats
  local row, number = math.floor(seat / 100) + 1, seat % 100 + 1
  local buyer = #tokens == 1 and string.format(',"buyer":"buyer-%010d"', sent) or ""
  local body = string.format('{"showings":["%s-%d"],"seats":["%d-%d","%d-%d"]%s}',
    prefix, showing, row, number, row, number + 1, buyer)
  sent = sent + 1
  return wrk.format("POST", "/v1/orders", {
    ["Authorization"] = "Bearer " .. tokens[sent % #tokens + 1],
    ["Content-Type"] = "application/json",
  }, body)
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"requests":%d,"per_second":%d,"failed":%d,"p50_ms":%f,"p99_ms":%f}',
    summary.requests, summary.requests / summary.duration * 1e6,
    errors.status + errors.connect + errors.read + errors.write + errors.timeout,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000))
end

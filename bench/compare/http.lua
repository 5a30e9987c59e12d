-- For wrk, with one thread. Given a file with a buyer's token on each line, request n locks pair n
-- of the showings hall-0, hall-1 and so on, for the next buyer in turn. Given none, it is a GET.
local pairs_in_row, pairs_in_hall = 50, 50000
local format, floor = string.format, math.floor

function init(args)
  if not args[1] then return end
  local heads, sent = {}, 0
  for token in io.lines(args[1]) do
    heads[#heads + 1] = format("POST /v1/orders HTTP/1.1\r\nHost: usher\r\n" ..
      "X-Forwarded-For: 198.18.%d.%d\r\nAuthorization: Bearer %s\r\n" ..
      "Content-Type: application/json\r\n", floor(#heads / 256), #heads % 256, token)
  end
  request = function()
    local n = sent
    sent = n + 1
    local row, seat = floor(n % pairs_in_hall / pairs_in_row) + 1, n % pairs_in_row * 2 + 1
    local body = format('{"showings":["hall-%d"],"seats":["%d-%d","%d-%d"]}',
      floor(n / pairs_in_hall), row, seat, row, seat + 1)
    return format("%sIdempotency-Key: basket-%d\r\nContent-Length: %d\r\n\r\n%s",
      heads[n % #heads + 1], n, #body, body)
  end
end

-- Replies, those a second, failures, and p99 in ms.
function done(summary, latency)
  local errors = summary.errors
  print(format("%d %f %d %f", summary.requests, summary.requests / summary.duration * 1e6,
    errors.status + errors.connect + errors.read + errors.write + errors.timeout,
    latency:percentile(99) / 1000))
end

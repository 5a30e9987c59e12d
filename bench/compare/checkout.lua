local order = redis.call('GET', KEYS[1])
if not order then return 0 end
local state, rest, buyer = string.match(order, '^(%S+)( %S+ (%S+) .*)')
if buyer ~= ARGV[1] then return 0 end
if state == 'locked' then redis.call('SET', KEYS[1], 'awaiting' .. rest, 'PX', 900000) end
return 1

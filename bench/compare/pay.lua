local order, paid_for = unpack(redis.call('MGET', KEYS[1], KEYS[2]))
if paid_for then return paid_for == KEYS[1] and 1 or 0 end
if not order then return 0 end
local state, rest, total = string.match(order, '^(%S+)( (%S+) .*)')
if state == 'sold' or total ~= ARGV[1] then return 0 end
redis.call('MSET', KEYS[1], 'sold' .. rest .. ' ' .. KEYS[2], KEYS[2], KEYS[1])
return 1

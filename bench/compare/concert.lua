-- Only an order has a deadline. A seat, a buyer and a device name orders, and the live ones count.
local left, right = KEYS[1] .. ':0', KEYS[1] .. ':1'
local order, buyer, device = KEYS[2], KEYS[3], KEYS[4]
local found = redis.call('MGET', order, left, right, buyer, device)
local function seats_of(orders)
  if not orders then return 0 end
  local seats = 0
  for one in string.gmatch(orders, '%S+') do seats = seats + 2 * redis.call('EXISTS', one) end
  return seats
end
local function with_order(orders) return orders and orders .. ' ' .. order or order end
if found[1] then return 1 end
if seats_of(found[2]) + seats_of(found[3]) > 0 then return 0 end
if seats_of(found[4]) + 2 > 4 or seats_of(found[5]) + 2 > 8 then return 0 end
redis.call('SET', order, 'locked 9000 ' .. buyer .. ' ' .. KEYS[1], 'PX', 300000)
redis.call('MSET', left, order, right, order,
  buyer, with_order(found[4]), device, with_order(found[5]))
return 1

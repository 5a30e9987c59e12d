local left, right = KEYS[1] .. ':0', KEYS[1] .. ':1'
if redis.call('EXISTS', left, right) > 0 then return 0 end
redis.call('SET', left, ARGV[1], 'PX', 300000)
redis.call('SET', right, ARGV[1], 'PX', 300000)
return 1

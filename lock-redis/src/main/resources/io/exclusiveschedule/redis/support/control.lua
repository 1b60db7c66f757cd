-- What operators and start-up write. One record, with the arguments below. Answers whether it applied.
local action, name, job, idle = unpack(ARGV)
local record = KEYS[1]
local first_job, locked_until, not_before, outcome, paused, tick, catch_up_after = unpack(redis.call('HMGET', record,
  'job', 'locked_until', 'not_before', 'outcome', 'paused', 'tick', 'catch_up_after'))

local function set(...)
  redis.call('HSET', record, 'name', name, 'job', first_job or job, ...)
end

local function keep_if_dynamic(expiry)
  if (first_job or job) ~= name then
    keep(record, name, job, expiry)
    write_indexes()
  end
end

if action == 'pause' then
  set('paused', '1')
  keep_if_dynamic(nil)
elseif action == 'resume' and has(paused) then
  set('paused', '', 'catch_up_after', text(now))
  keep_if_dynamic(not tick and math.max(now, locked_until or 0, not_before or 0) + idle)
elseif action == 'stop' and is_held(locked_until, outcome) then
  set('stop_requested', '1')
elseif action == 'enable-catch-up' and not has(catch_up_after) then
  set('catch_up_after', text(now))
else
  return {'false'}
end
return {'true'}

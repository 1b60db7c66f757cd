-- KEYS: the record. ARGV: the outcome, whether it finishes the tick, and the owner; with no owner, whoever holds it.
local ending, finishes_tick, owner = unpack(ARGV)
local record = KEYS[1]
local token, holder, locked_until, outcome, tick_token = unpack(redis.call('HMGET', record,
  'token', 'owner', 'locked_until', 'outcome', 'tick_token'))

if owner and (holder ~= owner or has(outcome)) or not owner and not is_held(locked_until, outcome) then
  return {tostring(holder == owner and outcome == ending)}
end

local at = text(now)
if tonumber(locked_until) > now then
  locked_until = at
end
if ending == 'SUCCEEDED' then
  redis.call('HSET', record, 'locked_until', locked_until, 'finished_at', at, 'outcome', ending, 'succeeded_at', at)
else
  redis.call('HSET', record, 'locked_until', locked_until, 'finished_at', at, 'outcome', ending)
end

if ending == 'NOT_STARTED' then
  local started_at, attempt = unpack(redis.call('HMGET', record, 'started_at', 'attempt'))
  redis.call('HSET', record, 'not_before', started_at)
  if tick_token == token then
    redis.call('HSET', record, 'attempt', text(attempt - 1))
  end
elseif tick_token == token and finishes_tick == 'true' then
  redis.call('HSET', record, 'tick_finished_at', at, 'catch_up_after', at)
end
return {'true'}

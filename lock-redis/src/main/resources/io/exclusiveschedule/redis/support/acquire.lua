-- One record, with the arguments below.
-- Answers {'GRANTED', token[, tick, attempt]}, {a reason to skip} or {'CLOCK_SKEW', now}.
local name, job, owner, node, at_most, at_least, idle, kind, millis, max_skew = unpack(ARGV)
local record = KEYS[1]
millis = tonumber(millis)

if (kind == 'CRON' or kind == 'CATCH_UP') and millis - now > tonumber(max_skew) then
  return {'CLOCK_SKEW', text(now)}
end

local first_job, token, holder, started_at, locked_until, not_before, outcome, paused, tick = unpack(redis.call('HMGET',
  record, 'job', 'token', 'owner', 'started_at', 'locked_until', 'not_before', 'outcome', 'paused', 'tick'))
local held = is_held(locked_until, outcome)

if held and holder == owner then
  local tick_token, attempt = unpack(redis.call('HMGET', record, 'tick_token', 'attempt'))
  return tick_token == token and {'GRANTED', token, tick, attempt} or {'GRANTED', token}
elseif has(paused) then
  return {'PAUSED'}
elseif held then
  return {'HELD'}
elseif is_too_soon(not_before, started_at) then
  return {'TOO_SOON'}
end

local attempt
if kind ~= 'DIRECT' then
  local last = redis.call('HMGET', record,
    'attempt', 'tick_node', 'tick_started_at', 'tick_finished_at', 'catch_up_after')
  local last_tick, attempts, ran_here = tonumber(tick) or -1, tonumber(last[1]) or 0, last[2] == node
  local started, finished, catch_up_after = tonumber(last[3]), tonumber(last[4]), tonumber(last[5])
  local unserved = millis > last_tick or (millis == last_tick and attempts == 0)
  local due
  tick, attempt = millis, 1
  if kind == 'CRON' then
    due = unserved
  elseif kind == 'CATCH_UP' then
    due = unserved and catch_up_after and millis > catch_up_after
  elseif kind == 'RERUN' then
    due = millis == last_tick and not finished and attempts < MAX_ATTEMPTS
    attempt = attempts + 1
  else
    tick = math.max(last_tick + 1, now)
    if kind == 'FIXED_RATE' then
      due = attempts == 0 or ran_here or now - started >= millis
    else
      due = not finished or ran_here or now - finished >= millis
    end
  end
  if not due then
    return {'TICK_SERVED'}
  end
end

if not first_job then
  redis.call('HSET', record, 'name', name, 'job', job)
end
if attempt then
  tick, attempt = text(tick), text(attempt)
end
token = grant(record, token, owner, node, at_most, at_least, tick, attempt)

if (first_job or job) ~= name then
  keep(record, name, job, not tick and now + math.max(at_most, at_least) + idle)
  write_indexes()
end
return attempt and {'GRANTED', token, tick, attempt} or {'GRANTED', token}

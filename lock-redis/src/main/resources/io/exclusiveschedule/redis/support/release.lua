-- The outcome and whether it finishes the tick; then for each record the owner, or '' for whoever holds it.
-- Answers one text with a letter for each: Yes, it is released with this outcome, or No.
local ending, finishes_tick, at = ARGV[1], ARGV[2] == 'true', text(now)

local function release(record, owner)
  local token, holder, locked_until, outcome, tick_token = unpack(redis.call('HMGET', record,
    'token', 'owner', 'locked_until', 'outcome', 'tick_token'))
  if owner == '' then
    if not is_held(locked_until, outcome) then
      return false
    end
  elseif holder ~= owner or has(outcome) then
    return holder == owner and outcome == ending
  end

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
  elseif tick_token == token and finishes_tick then
    redis.call('HSET', record, 'tick_finished_at', at, 'catch_up_after', at)
  end
  return true
end

local answers = ''
for i = 1, #KEYS do
  answers = answers .. (release(KEYS[i], ARGV[i + 2]) and 'Y' or 'N')
end
return {answers}

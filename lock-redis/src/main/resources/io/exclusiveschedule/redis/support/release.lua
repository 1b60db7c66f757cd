-- Does what Release.applyTo says. For each record: the owner, the outcome, whether that finishes a tick, the state
-- expected after a '=' or else '' to leave the state alone, and the state to write.
-- Answers one text with a letter for each: Yes, it is released with this outcome, or No.
local at = text(now)

local function release(record, owner, ending, finishes_tick, expected_state, new_state)
  local token, holder, locked_until, outcome, tick_token, state = unpack(redis.call('HMGET', record,
    'token', 'owner', 'locked_until', 'outcome', 'tick_token', 'state'))
  if holder ~= owner or has(outcome) then
    return holder == owner and outcome == ending
  elseif expected_state ~= '' and expected_state ~= '=' .. (state or '') then
    return false
  end

  local writes = {'locked_until', tonumber(locked_until) > now and at or locked_until, 'finished_at', at, 'outcome', ending}
  local function set(field, value)
    writes[#writes + 1] = field
    writes[#writes + 1] = value
  end
  if ending == 'SUCCEEDED' then
    set('succeeded_at', at)
  elseif ending == 'NOT_STARTED' then
    local started_at, attempt = unpack(redis.call('HMGET', record, 'started_at', 'attempt'))
    set('not_before', started_at)
    if tick_token == token then
      set('attempt', text(attempt - 1))
    end
  end
  if tick_token == token then
    set('tick_finished_at', finishes_tick == 'true' and at or '')
  end
  if expected_state ~= '' then
    set('state', new_state)
  end
  redis.call('HSET', record, unpack(writes))
  return true
end

local answers = {}
for i, record in ipairs(KEYS) do
  answers[i] = release(record, unpack(ARGV, 5 * i - 4, 5 * i)) and 'Y' or 'N'
end
return {table.concat(answers)}

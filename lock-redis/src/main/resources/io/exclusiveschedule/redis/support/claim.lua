-- Does what Claim.applyTo says.
-- The idle time, or '' for no expiry; then for each record its name, job, owner, node, two lengths, and the tick or ''. A tick is
-- followed by its attempt, the token, outcome and state expected, and the state to write. Last comes the time at which
-- the caller gives up.
-- Answers {'LATE', now}, or the time and then for each claim one of:
--   'GRANTED', the token, and the state that a direct claim found
--   the reason for which a direct claim is refused
--   'RECORD' and its fields, for a refused tick or a repeated claim
local at = text(now)
if now > tonumber(ARGV[#ARGV]) then
  return {'LATE', at}
end

local idle, reply = ARGV[1], {at}
local i, position = 0, 2
while position < #ARGV do
  i = i + 1
  local record = KEYS[i]
  local name, job, owner, node, at_most, at_least, tick, attempt, expected_token, expected_outcome, expected_state, state =
    unpack(ARGV, position, position + 11)
  local direct = tick == ''
  position = position + (direct and 7 or 12)

  local first_job, token, holder, started_at, locked_until, not_before, outcome, paused, last_tick, last_state =
    unpack(redis.call('HMGET', record,
      'job', 'token', 'owner', 'started_at', 'locked_until', 'not_before', 'outcome', 'paused', 'tick', 'state'))
  local held = is_held(locked_until, outcome)
  -- A run without lockAtLeastFor binds nobody, even if the clock has stepped back.
  local obstacle = has(paused) and 'PAUSED' or held and 'HELD'
    or not_before ~= started_at and tonumber(not_before) > now and 'TOO_SOON'
  local as_expected = direct
    or (token or '0') == expected_token and (outcome or '') == expected_outcome and (last_state or '') == expected_state

  local size = #reply
  if as_expected and not obstacle then
    if not first_job then
      redis.call('HSET', record, 'name', name, 'job', job)
    end
    token = text(math.max((tonumber(token) or 0) + 1, micros))
    redis.call('HSET', record, 'token', token, 'owner', owner, 'node', node, 'started_at', at,
      'locked_until', text(now + at_most), 'not_before', at_least == '0' and at or text(now + at_least),
      'finished_at', '', 'outcome', '', 'stop_requested', '')
    if not direct then
      redis.call('HSET', record, 'tick', tick, 'tick_token', token, 'tick_node', node, 'tick_started_at', at,
        'tick_finished_at', '', 'attempt', attempt, 'state', state)
    end
    if (first_job or job) ~= name then
      keep(record, name, job, direct and not last_tick and has(idle) and now + math.max(at_most, at_least) + idle)
    end
    reply[size + 1], reply[size + 2], reply[size + 3] = 'GRANTED', token, direct and last_state or ''
  elseif direct and not (held and holder == owner) then
    reply[size + 1] = obstacle
  else
    reply[size + 1] = 'RECORD'
    append(reply, values_of(record))
  end
end

write_indexes()
return reply

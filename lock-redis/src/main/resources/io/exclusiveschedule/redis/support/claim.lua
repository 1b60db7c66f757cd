-- For each record: its name, job, owner, node, two lengths, tick, attempt, and the token and outcome expected.
-- Answers a snapshot of the records after the step.
local WIDTH = 10
local count = (#ARGV - 1) / WIDTH

for i = 1, count do
  local name, job, owner, node, at_most, at_least, tick, attempt, expected_token, expected_outcome =
    unpack(ARGV, (i - 1) * WIDTH + 1, i * WIDTH)
  local record = KEYS[i]
  local first_job, token, outcome, paused, locked_until, not_before, started_at = unpack(redis.call('HMGET', record,
    'job', 'token', 'outcome', 'paused', 'locked_until', 'not_before', 'started_at'))
  if (token or '0') == expected_token and (outcome or '') == expected_outcome
      and not (has(paused) or is_held(locked_until, outcome) or is_too_soon(not_before, started_at)) then
    if not first_job then
      redis.call('HSET', record, 'name', name, 'job', job)
    end
    grant(record, token, owner, node, at_most, at_least, tick, attempt)
    if (first_job or job) ~= name then
      keep(record, name, job, nil)
    end
  end
end

write_indexes()
return snapshot(count)

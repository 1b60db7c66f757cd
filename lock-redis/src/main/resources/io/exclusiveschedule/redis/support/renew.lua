-- Does what LockRequest.renew says.
-- The idle time, or '' for no expiry; then for each record the owner, and the lease's length with any progress after a
-- blank.
-- Answers one text with a letter for each lease: Renewed, Stop requested or Lost.
local idle = tonumber(ARGV[1])
local answers = {}

-- Moving a record's expiry costs more than the renewal, so it is done once in each hundredth of the idle time.
local function start_of_period(time)
  return idle and time - time % math.ceil(idle / 100) or 0
end

local function move_expiry(record, lease_end)
  local name, job, not_before, paused, tick = unpack(redis.call('HMGET',
    record, 'name', 'job', 'not_before', 'paused', 'tick'))
  if name ~= job and not tick and not has(paused) then
    keep(record, name, job, math.max(lease_end, not_before) + idle)
  end
end

-- Worked out anew only when what is asked changes, which takes a tenth off a batch's time.
local last_asked, progress, lease_end, end_text, period_start

for i = 1, (#ARGV - 1) / 2 do
  local record, owner, asked = KEYS[i], ARGV[2 * i], ARGV[2 * i + 1]
  if last_asked ~= asked then
    local length
    last_asked, length, progress = asked, string.match(asked, '^(%d+) ?(.*)')
    lease_end = now + length
    end_text, period_start = text(lease_end), start_of_period(lease_end)
  end
  local holder, locked_until, outcome, stop_requested = unpack(redis.call('HMGET',
    record, 'owner', 'locked_until', 'outcome', 'stop_requested'))
  locked_until = tonumber(locked_until)
  if holder == owner and is_held(locked_until, outcome) then
    if locked_until <= lease_end then
      redis.call('HSET', record, 'locked_until', end_text)
    end
    if progress ~= '' then
      redis.call('HSET', record, 'progress', progress)
    end
    if locked_until < period_start then
      move_expiry(record, lease_end)
    end
    answers[i] = has(stop_requested) and 'S' or 'R'
  else
    answers[i] = 'L'
  end
end

write_indexes()
return {table.concat(answers)}

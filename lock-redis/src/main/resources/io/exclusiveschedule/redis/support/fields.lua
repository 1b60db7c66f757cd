-- Put in front of the scripts that handle whole records. The order is that of RecordFormat.
-- A function, since a table would be built on every call, even by a claim that does not need it.
local function fields()
  return 'name', 'job', 'token', 'owner', 'node', 'started_at', 'locked_until', 'not_before', 'finished_at',
    'outcome', 'succeeded_at', 'tick', 'tick_token', 'tick_node', 'tick_started_at', 'tick_finished_at', 'attempt',
    'paused', 'stop_requested', 'catch_up_after', 'state', 'progress'
end

local function values_of(record)
  return redis.call('HMGET', record, fields())
end

local function append(reply, values)
  local size = #reply
  for f = 1, #values do
    reply[size + f] = values[f] or ''
  end
end

-- Whether the values are the arguments from that position on. A record that is absent has none but empty ones.
local function are_arguments(values, first)
  for f = 1, #values do
    if (values[f] or '') ~= ARGV[first + f - 1] then
      return false
    end
  end
  return true
end


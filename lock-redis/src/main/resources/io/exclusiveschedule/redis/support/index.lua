-- Put in front of the scripts that change when a record expires.

local declared

-- The key of the job's index, unless the caller has left it out of KEYS, as it does while a Cluster moves the slot.
local function index_of(record, name, job)
  if not declared then
    declared = {}
    for _, key in ipairs(KEYS) do
      declared[key] = true
    end
  end
  local index = string.sub(record, 1, #record - #('record:' .. name)) .. 'names:' .. job
  return declared[index] and index
end

-- For each index, the scores and names that it is still to be told.
local entries = {}

-- Keeps a dynamic record, and its entry in the job's index, until the given time; for ever if there is none.
local function keep(record, name, job, expiry)
  expiry = expiry and text(expiry)
  if expiry then
    redis.call('PEXPIREAT', record, expiry)
  else
    redis.call('PERSIST', record)
  end
  local index = index_of(record, name, job)
  if index then
    local scored = entries[index] or {}
    scored[#scored + 1] = expiry or '+inf'
    scored[#scored + 1] = name
    entries[index] = scored
  end
end

-- Must follow keep. Also drops the entries of expired records, and lets each index expire with its last one.
local function write_indexes()
  for index, scored in pairs(entries) do
    redis.call('ZADD', index, unpack(scored))
    redis.call('ZREMRANGEBYSCORE', index, '-inf', text(now))
    local last = redis.call('ZRANGE', index, -1, -1, 'WITHSCORES')[2]
    if last == 'inf' then
      redis.call('PERSIST', index)
    elseif last then
      redis.call('PEXPIREAT', index, text(tonumber(last)))
    end
  end
end

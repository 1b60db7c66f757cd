-- One record: the idle time or '', the values expected, and those to write. Answers whether it applied.
local record, idle, names = KEYS[1], ARGV[1], {fields()}
local stored = values_of(record)
if not are_arguments(stored, 2) then
  return {'false'}
end

local old, new = {}, {}
for f, field in ipairs(names) do
  local value = ARGV[1 + #names + f]
  old[field], new[field] = stored[f], has(value) and value
end

-- The other scripts need the fields of a missing part to be absent, not empty, and the ACL has no HDEL.
if old.token and not new.token or old.tick and not new.tick then
  redis.call('PEXPIREAT', record, '1')
  old = {}
end

local writes = {}
for _, field in ipairs(names) do
  if new[field] or old[field] then
    writes[#writes + 1] = field
    writes[#writes + 1] = new[field] or ''
  end
end
redis.call('HSET', record, unpack(writes))

local expires = has(idle) and new.job ~= new.name and not new.tick and not new.paused
keep(record, new.name, new.job, expires and math.max(now, new.locked_until or 0, new.not_before or 0) + idle)
write_indexes()
return {'true'}

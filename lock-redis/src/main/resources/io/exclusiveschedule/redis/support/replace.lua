-- One record: the idle time, whether it loses a whole part, the values expected, and those to write.
-- Answers whether it applied.
local record, idle, loses_part = KEYS[1], ARGV[1], ARGV[2] == 'true'
local stored = if_as_expected(record, 3)
if not stored then
  return {'false'}
end

-- The other scripts need the fields of a missing part to be absent, not empty, and the ACL has no HDEL.
if loses_part then
  redis.call('PEXPIREAT', record, '1')
  stored = {}
end

local new, writes = {}, {}
for f, field in ipairs(FIELDS) do
  local value = ARGV[2 + #FIELDS + f]
  new[field] = has(value) and value
  if new[field] or stored[f] then
    writes[#writes + 1] = field
    writes[#writes + 1] = value
  end
end
redis.call('HSET', record, unpack(writes))

local expires = new.job ~= new.name and not new.tick and not new.paused
keep(record, new.name, new.job, expires and math.max(now, new.locked_until or 0, new.not_before or 0) + idle)
write_indexes()
return {'true'}

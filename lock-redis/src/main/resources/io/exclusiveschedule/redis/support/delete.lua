-- One record: the values expected. Answers whether it applied.
local record, name, job = KEYS[1], ARGV[1], ARGV[2]
if not are_arguments(values_of(record), 1) then
  return {'false'}
end

-- By a time in the past, since the ACL has neither DEL nor ZREM.
keep(record, name, job, 1)
write_indexes()
return {'true'}

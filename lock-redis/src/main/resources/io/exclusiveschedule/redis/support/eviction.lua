-- KEYS: any record, which leads to the right server of a Cluster. Answers the policy in force, if it may be read.
local info = redis.pcall('INFO', 'memory')
if type(info) ~= 'string' or string.match(info, '\nmaxmemory:(%d+)') == '0' then
  return {'noeviction'}
end
return {string.match(info, '\nmaxmemory_policy:([%w-]+)') or 'noeviction'}

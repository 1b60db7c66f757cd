-- KEYS: the history of each entry. ARGV: the age limit, then for each entry ADD, REPLACE or REMOVE, and its member.
local function is_stored(key, id)
  for _, group in ipairs(GROUPS) do
    if newest(key, group, past(id), id, 0, 1)[1] then
      return true
    end
  end
  return false
end

for i, key in ipairs(KEYS) do
  local effect, member = ARGV[2 * i], ARGV[2 * i + 1]
  local id = id_of(member)
  if effect ~= 'ADD' then
    for _, group in ipairs(GROUPS) do
      remove(key, group, id, past(id))
    end
  end
  if effect == 'REPLACE' or (effect == 'ADD' and not is_stored(key, id)) then
    redis.call('ZADD', key, 0, member)
    redis.call('PEXPIREAT', key, text(now + ARGV[1]))
  end
end
return {'true'}

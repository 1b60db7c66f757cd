-- KEYS: records. ARGV: fields. Answers the time, then those fields of each record that exists.
local reply = {text(now)}
for _, record in ipairs(KEYS) do
  local values = redis.call('HMGET', record, unpack(ARGV))
  if values[1] then
    for i = 1, #ARGV do
      reply[#reply + 1] = values[i] or ''
    end
  end
end
return reply

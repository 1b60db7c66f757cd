-- Answers the time, then the fields of each record that exists.
local reply = {text(now)}
for _, record in ipairs(KEYS) do
  local values = values_of(record)
  if values[1] then
    append(reply, values)
  end
end
return reply

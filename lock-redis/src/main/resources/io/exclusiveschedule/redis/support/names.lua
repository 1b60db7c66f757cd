-- KEYS: a job's index. ARGV: a cursor and a page size. Answers the next cursor, then names.
local page = redis.call('ZSCAN', KEYS[1], ARGV[1], 'COUNT', ARGV[2])
local reply = {page[1]}
for i = 1, #page[2], 2 do
  reply[#reply + 1] = page[2][i]
end
return reply

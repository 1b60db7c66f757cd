-- KEYS: a history. ARGV: the id to read below, a limit, the groups' letters, then the wanted outcomes, with an empty one
-- for none. Answers up to that many members of each group.
local limit = tonumber(ARGV[2])
local wanted = {}
for i = 4, #ARGV do
  wanted[ARGV[i]] = true
end

local reply = {'entries'}
for group in string.gmatch(ARGV[3], '.') do
  local below, found = ARGV[1], 0
  repeat
    local members = newest(KEYS[1], group, below, '', 0, 100)
    for _, member in ipairs(members) do
      if found < limit and wanted[string.match(member, '^[%u_]*', ID_END + 1)] then
        found = found + 1
        reply[#reply + 1] = member
      end
      below = id_of(member)
    end
  until #members < 100 or found == limit
end
return reply

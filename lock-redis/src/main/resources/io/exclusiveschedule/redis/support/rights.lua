-- KEYS: any one. ARGV: commands that change nothing there, each with what follows the key.
-- Answers the error of each, or an empty text.
local errors = {}
for i, line in ipairs(ARGV) do
  local words = {}
  for word in string.gmatch(line, '%S+') do
    words[#words + 1] = word
  end
  local answer = redis.pcall(words[1], KEYS[1], unpack(words, 2))
  errors[i] = type(answer) == 'table' and answer.err or ''
end
return errors

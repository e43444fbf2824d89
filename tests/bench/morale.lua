-- `morale(2d6 + 4) with flanked` from problems.rules, by hand. Prints the four counts, lowest first.
local random, min, max = math.random, math.min, math.max

local function morale_factors(strength, flanked)
  local total = 0
  if flanked then total = total - 4 end
  if strength < 8 then total = total - 1 end
  return total
end

local function morale(strength, shift, flanked)
  local target = strength + morale_factors(strength, flanked)
  local die = random(20)
  local result
  if die <= target then result = 4
  elseif die <= 2 * target then result = 3
  elseif die <= 3 * target then result = 2
  else result = 1 end
  if die == 20 then shift = shift - 1 end
  return max(1, min(4, result + shift))
end

local counts = { 0, 0, 0, 0 }
for _ = 1, tonumber(arg[1]) do
  local result = morale(random(6) + random(6) + 4, 0, true)
  counts[result] = counts[result] + 1
end
print(table.concat(counts, " "))

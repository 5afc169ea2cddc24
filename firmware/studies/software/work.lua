-- Tables, strings, closures, errors and coroutines.
local words, counts = {}, {}
for i = 1, 1500 do words[i] = ("w%03d"):format(i * 7919 % 211) end
for word in table.concat(words, " "):gmatch("%w+") do counts[word] = (counts[word] or 0) + 1 end
table.sort(words, function(a, b) return a > b end)
print(words[1], counts[words[1]], (words[9]:gsub("%d", function(d) return d + 1 end)))

local function tree(depth) return depth == 0 and {} or {tree(depth - 1), tree(depth - 1)} end
local function walk(node)
  coroutine.yield(node)
  for _, child in ipairs(node) do walk(child) end
end
local nodes, sum = 0, 0
for node in coroutine.wrap(function() walk(tree(8)) end) do
  nodes, sum = nodes + 1, sum + math.sqrt(#node + nodes)
end
print(nodes, ("%.6f"):format(sum), pcall(error, "caught"))

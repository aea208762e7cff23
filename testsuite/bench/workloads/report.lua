-- Load a package index, link the dependencies, index the descriptions, and print three rankings.
local packages, named, fields = {}, {}, {}
for line in io.lines((...)) do
  local key, value = line:match("^([^:]+): (.*)")
  if key then
    fields[key] = value
  elseif fields.Package then
    fields.needs, fields.users = {}, {}
    table.insert(packages, fields)
    named[fields.Package] = fields
    fields = {}
  end
end

local index = {}
for _, package in ipairs(packages) do
  for clause in (package.Depends or ""):gmatch("[^,|]+") do
    local name, relation, version = clause:match("([^%s:(]+)%S*%s*%(?([<>=]*)%s*([^)]*)")
    if named[name] then
      local edge = {from = package, to = named[name], relation = relation, version = version}
      table.insert(package.needs, edge)
      table.insert(edge.to.users, edge)
    end
  end
  for word in (package.Description .. " " .. (package.Tag or "")):lower():gmatch("%w+") do
    index[word] = index[word] or {}
    table.insert(index[word], package)
  end
end

local function installed_size(package, seen)
  if seen[package] then return 0 end
  seen[package] = true
  local size = tonumber(package["Installed-Size"]) or 0
  for _, edge in ipairs(package.needs) do size = size + installed_size(edge.to, seen) end
  return size
end

local function rank(items, score)
  local rows = {}
  for name, item in pairs(items) do table.insert(rows, {name = name, score = score(item)}) end
  table.sort(rows, function (a, b) return a.score > b.score or a.score == b.score and a.name < b.name end)
  for place = 1, math.min(20, #rows) do print(rows[place].name, rows[place].score) end
end

rank(named, function (package) return installed_size(package, {}) end)
rank(named, function (package) return #package.users end)
rank(index, function (users) return #users end)

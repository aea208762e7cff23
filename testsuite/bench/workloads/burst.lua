-- Load a package index, keep the records of one section, and drop the others.
local packages, fields = {}, {}
for line in io.lines((...)) do
  local key, value = line:match("^([^:]+): (.*)")
  if key then
    fields[key] = value
  else
    table.insert(packages, fields)
    fields = {}
  end
end

kept = {}
for _, package in ipairs(packages) do
  if package.Section == "utils" then table.insert(kept, package) end
end
packages = nil
collectgarbage()
os.exit(#kept > 0)

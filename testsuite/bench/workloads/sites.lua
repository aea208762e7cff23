-- For wrk: ask the sites that the file "sites" lists for three kinds of page.
local paths = { "/", "/api/item", "/old/page" }
local sites, made, count = {}, {}, 0
for site in io.lines("sites") do sites[#sites + 1] = site end

function request()
  count = count + 1
  local site, path = sites[count % #sites + 1], paths[math.random(#paths)]
  made[site .. path] = made[site .. path] or wrk.format("GET", path, { Host = "s" .. site .. ".test" })
  return made[site .. path]
end

function done(summary, latency)
  print(summary.requests / summary.duration * 1e6, latency:percentile(99), summary.errors.status + summary.errors.timeout)
end

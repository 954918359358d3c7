-- Sends one request again and again, each time with a new id, and counts only right replies.
-- Arguments: request file, first id, expected status, text that a reply holds, where to look from.
local parts, id, status, marker, from = {}, nil, nil, nil, nil
local threads = {}
right, wrong, example = 0, 0, ""

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  local placeholder = string.rep("@", 12)
  for part in (io.open(args[1], "rb"):read("*a") .. placeholder):gmatch("(.-)" .. placeholder) do
    table.insert(parts, part)
  end
  id, status, marker, from = tonumber(args[2]), tonumber(args[3]), args[4], tonumber(args[5])
end

function request()
  id = id + 1
  return table.concat(parts, string.format("%d", id))
end

function response(got, _, body)
  if got == status and body:find(marker, from, true) then
    right = right + 1
  else
    wrong, example = wrong + 1, got .. " " .. body:sub(1, 300)
  end
end

function done(summary, latency)
  local errors, thread = summary.errors, threads[1]
  local lost = errors.connect + errors.read + errors.write + errors.timeout
  print(string.format("RESULT %d %d %d %d %d %s", thread:get("right"), thread:get("wrong") + lost,
    summary.duration, latency:percentile(50), latency:percentile(99), thread:get("example")))
end

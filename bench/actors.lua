-- actors.lua ACTORS TICKS: the crowd of actors_bench.py as coroutines. It prints the seconds of the
-- ticks, the bytes that the actors take, and the sum of everyone's x.
local count, ticks = tonumber(arg[1]), tonumber(arg[2])
local create, resume, yield = coroutine.create, coroutine.resume, coroutine.yield

local function pace(body)
    while true do
        for _ = 1, 30 do
            body.x, body.z = body.x + 0.02, body.z + 0.01
            yield()
        end
        for _ = 1, 20 do
            body.x, body.z = body.x - 0.02, body.z - 0.01
            yield()
        end
    end
end

collectgarbage()
local before = collectgarbage("count")
local bodies, tasks = {}, {}
for i = 1, count do
    bodies[i], tasks[i] = { x = 0.0, y = 0.0, z = 0.0 }, create(pace)
end
local start = os.clock()
for _ = 1, ticks do
    for i = 1, count do
        resume(tasks[i], bodies[i])
    end
end
local seconds, sum = os.clock() - start, 0
for i = 1, count do
    sum = sum + bodies[i].x
end
collectgarbage()
print(string.format("%.6f\n%.0f\n%.3f", seconds, (collectgarbage("count") - before) * 1024, sum))

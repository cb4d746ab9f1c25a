-- `crowd` of signals.kis, as one loop over tables. A new object reuses the table of the old,
-- which is much faster in Lua than making another.
local TOP, OBJECTS, TICKS = 13.4, 10000, 2000

local objects, made = {}, OBJECTS
for i = 0, OBJECTS - 1 do
  local part = (i % 100 + 1) / 100
  objects[i + 1] = { height = TOP * part * part, speed = 0.0, drop = 0.0 }
end

local dt, push = 1 / 60, 0.0
-- The first tick moves nothing, and what the last one spawns is never seen.
for _ = 2, TICKS - 1 do
  for i = 1, #objects do
    local object = objects[i]
    object.drop = object.drop + dt * object.speed
    object.speed = object.speed + dt * (push - 9.8)
    if object.height + object.drop < 0 then
      object.height, object.speed, object.drop = TOP, 0.0, 0.0
      made = made + 1
    end
  end
end
print(made)

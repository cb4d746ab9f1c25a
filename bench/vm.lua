-- The workloads of vm.kis, as a Lua programmer would write them. Usage: lua5.4 vm.lua NAME
local workloads = {}

local function fib(n)
  if n < 2 then return n else return fib(n - 1) + fib(n - 2) end
end

function workloads.fibonacci() return fib(35) end

local function tak(x, y, z)
  if y < x then return tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)) else return z end
end

function workloads.takeuchi() return tak(30, 20, 10) end

function workloads.array_sum()
  local values, total = {}, 0
  for i = 1, 1000 do values[i] = 0 end
  for round = 0, 19999 do
    for i = 1, 1000 do
      values[i] = values[i] + round
      total = total + values[i]
    end
  end
  return total
end

function workloads.sieve()
  local count = 0
  for _ = 1, 10 do
    local composite, size = {}, 1000000
    for i = 1, size do composite[i] = false end
    for n = 2, size - 1 do
      if not composite[n] then
        count = count + 1
        local multiple = n * 2
        while multiple < size do
          composite[multiple] = true
          multiple = multiple + n
        end
      end
    end
  end
  return count
end

function workloads.matrix_product()
  local a, product = {}, {}
  for i = 1, 300 do
    a[i], product[i] = {}, {}
    for j = 1, 300 do a[i][j], product[i][j] = ((i - 1) * (j - 1) + 1) % 7, 0 end
  end
  for i = 1, 300 do
    for j = 1, 300 do
      for k = 1, 300 do product[i][j] = product[i][j] + a[i][k] * a[k][j] end
    end
  end
  return product[18][43]
end

local function insertion_sort(items)
  for last = 2, #items do
    local item, at = items[last], last
    while at > 1 and items[at - 1] > item do
      items[at] = items[at - 1]
      at = at - 1
    end
    items[at] = item
  end
end

function workloads.sort_by_reference()
  local items, seed = {}, 1
  for i = 1, 8000 do
    seed = seed * 48271 % 2147483647
    items[i] = seed
  end
  insertion_sort(items)
  return items[4001]
end

print(workloads[arg[1]]())

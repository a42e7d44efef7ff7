-- The helpers of `rw` that are plain Lua: blending, easing and keyframes.
local host = ...
local fail, rw = host.fail, rw
local ipairs, pairs, rawset, tonumber, tostring, type = ipairs, pairs, rawset, tonumber, tostring, type
local min, max, match = math.min, math.max, string.match
local setmetatable = setmetatable
local _ENV = nil

local function bounce(s)
  -- A fall, and three hops of which each lasts half as long as the one before.
  local time, hop = 2.75 * s - 1, 1
  if time < 0 then return (time + 1) ^ 2 end
  while time > hop and hop > 0.25 do time, hop = time - hop, hop / 2 end
  return 1 - time * (hop - time)
end

local curves = {
  linear = function(s) return s end,
  smooth = function(s) return s * s * (3 - 2 * s) end,
  accelerate = function(s) return s ^ 3 end,
  decelerate = function(s) return 1 - (1 - s) ^ 3 end,
  overshoot = function(s) return 1 + (s - 1) ^ 2 * (2.7 * s - 1) end,
  bounce = bounce,
  step = function(s) return s < 1 and 0 or 1 end,
}

local ease = setmetatable({}, {
  __index = function(_, name)
    fail("there is no easing '" .. tostring(name)
      .. "'; known are linear, smooth, accelerate, decelerate, overshoot, bounce, step")
  end,
})
for name, curve in pairs(curves) do
  ease[name] = function(s)
    if type(s) ~= "number" then fail("rw.ease." .. name .. " takes a number from 0 to 1") end
    return curve(min(max(s, 0), 1))
  end
end

local function linear_light(digits)
  local level = tonumber(digits, 16) / 255
  return level <= 0.04045 and level / 12.92 or ((level + 0.055) / 1.055) ^ 2.4
end

local function blendable(value)
  if type(value) == "number" or type(value) == "table" then return value end
  local r, g, b = match(tostring(value), "^#(%x%x)(%x%x)(%x%x)$")
  if not r then fail("only numbers, lists of them and \"#rrggbb\" can be blended, not " .. tostring(value)) end
  return { linear_light(r), linear_light(g), linear_light(b) }
end

local function mix(a, b, share)
  if type(share) ~= "number" then fail("rw.mix takes two values and a number") end
  a, b = blendable(a), blendable(b)
  if type(a) == "number" and type(b) == "number" then return a * (1 - share) + b * share end
  if type(a) == type(b) and #a ~= #b then fail("lists of " .. #a .. " and " .. #b .. " cannot be blended") end
  local function item(value, key) return type(value) == "number" and value or value[key] end
  local blend = {}
  for key in pairs(type(a) == "table" and a or b) do blend[key] = mix(item(a, key), item(b, key), share) end
  return blend
end

local function check_keys(owner, table, name)
  for key in pairs(table) do
    if type(key) ~= "number" and key ~= "ease" then
      fail("rw.keyframes: " .. owner .. " has an unknown key '" .. tostring(key) .. "'; did you mean 'ease'?")
    end
  end
  name = table.ease or name
  return type(name) == "function" and name or ease[name]
end

local function keyframes(list)
  if type(list) ~= "table" or #list == 0 then fail("rw.keyframes takes a list of { time, value }") end
  local usual, keys = check_keys("the list", list, "linear"), {}
  for i, key in ipairs(list) do
    if type(key) ~= "table" or type(key[1]) ~= "number" or #key ~= 2 then
      fail("rw.keyframes: item " .. i .. " must be { time, value }")
    end
    if i > 1 and key[1] <= list[i - 1][1] then fail("rw.keyframes: item " .. i .. " is no later than the one before") end
    keys[i] = { time = key[1], value = blendable(key[2]), ease = check_keys("item " .. i, key, usual) }
  end
  return function(time)
    if type(time) ~= "number" then fail("keyframes take a time, in seconds") end
    if time <= keys[1].time then return keys[1].value end
    for i = 2, #keys do
      local from, to = keys[i - 1], keys[i]
      if time < to.time then return mix(from.value, to.value, to.ease((time - from.time) / (to.time - from.time))) end
    end
    return keys[#keys].value
  end
end

rawset(rw, "ease", ease)
rawset(rw, "mix", mix)
rawset(rw, "keyframes", keyframes)

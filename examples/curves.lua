-- Curves are round tubes of any thickness: a glass knot, a brass spring and a ball of 30,000 hairs.
local sin, cos, pi = math.sin, math.cos, math.pi

-- A uniform B-spline through samples of f, from 0 to 1. It closes if f does.
local function wire(samples, radius, f)
  local points = {}
  for i = -1, samples + 1 do points[#points + 1] = f(i / samples) end
  return rw.curve{ basis = "bspline", points = points, radius = radius }
end

local knot = wire(48, 0.17, function(t)
  local a = 2 * pi * t
  return { 0.33 * (sin(a) + 2 * sin(2 * a)), 0.33 * (cos(a) - 2 * cos(2 * a)), 0.3 * sin(3 * a) }
end)

local spring = wire(112, 0.06, function(t)
  local a, width = 14 * pi * t, 0.3 + 0.3 * sin(pi * t)
  return { width * cos(a), 0.06 + 1.9 * t * t * (3 - 2 * t), width * sin(a) }
end)

local hairs, count = {}, 30000
for i = 1, count do
  local y, a = 1 - 2 * (i - 0.5) / count, i * pi * (3 - math.sqrt(5))
  local x, z = math.sqrt(1 - y * y) * cos(a), math.sqrt(1 - y * y) * sin(a)
  local points = {}
  for j = 0, 3 do
    local reach, droop = 0.5 + 0.12 * j, 0.015 * j * j
    local function stray() return droop * (math.random() - 0.5) end
    points[j + 1] = { x * reach + stray(), y * reach - droop + stray(), z * reach + stray() }
  end
  hairs[i] = rw.curve{ points = points, radius = {0.004, 0.003, 0.002, 0} }
end

return rw.studio{
  rw.group{ knot, rotate = {0, 30, 180}, translate = {-2.1, 0.86, 0}, material = rw.glass{ absorption = {2.5, 0.5, 0.3} } },
  rw.group{ spring, material = rw.metal{ color = "#e8c070", roughness = 0.2 } },
  rw.group{ rw.sphere{ radius = 0.5 }, hairs, translate = {1.8, 0.95, 0}, material = rw.pbr{ color = "#f07838" } },
}

-- A plume of puffs in a grid of voxels, which glows where it leaves the bowl.
local side, height = 64, 96
local density, heat = {}, {}
for i = 1, side * height * side do density[i], heat[i] = 0, 0 end

--- Adds a soft ball, in voxels, and smaller ones over its surface.
local function puff(x, y, z, radius)
  for k = math.max(0, math.ceil(z - radius)), math.min(side - 1, math.floor(z + radius)) do
    for j = math.max(0, math.ceil(y - radius)), math.min(height - 1, math.floor(y + radius)) do
      for i = math.max(0, math.ceil(x - radius)), math.min(side - 1, math.floor(x + radius)) do
        local depth = radius - math.sqrt((i - x) ^ 2 + (j - y) ^ 2 + (k - z) ^ 2)
        local at = 1 + i + side * (j + height * k)
        density[at] = math.max(density[at], math.min(depth / 1.5, 1))
        heat[at] = math.exp(-j / 4)
      end
    end
  end
  for _ = 1, radius > 3 and 7 or 0 do
    local up, around = 2 * math.random() - 1, 2 * math.pi * math.random()
    local out = math.sqrt(1 - up * up) * radius
    puff(x + out * math.cos(around), y + up * radius, z + out * math.sin(around), 0.48 * radius)
  end
end
for step = 0, 13 do
  local t = step / 13
  puff(32 + 9 * t * math.sin(6 * t), 4 + 70 * t, 32 + 5 * t * math.cos(9 * t), 5 + 6 * t)
end

local min, max = {-1, 0.3, -1}, {1, 3.3, 1}
local function volume(values) return rw.volume{ values = values, size = {side, height, side}, min = min, max = max } end

return rw.scene{
  camera = rw.camera{ from = {0, 2.2, 8}, to = {0, 1.6, 0}, fov = 27 },
  rw.sun{ direction = {1, -0.8, -0.4}, irradiance = {3, 2.8, 2.5}, angle = 3 },
  rw.environment{ color = {0.07, 0.1, 0.16} },
  rw.disk{ radius = 400, material = rw.diffuse{ color = 0.1 } },
  rw.cone{ from = {0, 0, 0}, to = {0, 0.34, 0}, radius = 0.25, top_radius = 0.5, material = rw.metal{ color = "#c08552" } },
  rw.box{ min = min, max = max, interior = rw.medium{
    scattering = 16, absorption = 2, anisotropy = 0.3, emission = {60, 14, 1.5}, density = volume(density), glow = volume(heat),
  } },
}

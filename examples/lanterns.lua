-- 300 paper lanterns on still water. Each has a flame inside, which lights the paper from behind.
local bars = { rw.box{ min = {-0.28, 0, -0.28}, max = {0.28, 0.05, 0.28} } }
local sheets = {}
for side = 1, 4 do
  local rotate = {0, 90 * side, 0}
  table.insert(bars, rw.box{ min = {0.19, 0, 0.19}, max = {0.22, 0.62, 0.22}, rotate = rotate })
  table.insert(bars, rw.box{ min = {-0.2, 0.55, 0.19}, max = {0.2, 0.575, 0.215}, rotate = rotate })
  table.insert(sheets, rw.quad{ corner = {-0.2, 0.05, 0.2}, u = {0.4, 0, 0}, v = {0, 0.5, 0}, rotate = rotate })
end

local kinds = {}
for i, paper in ipairs{ "#f0c080", "#e89048", "#e05030" } do
  kinds[i] = rw.group{
    rw.group{ bars, material = rw.diffuse{ color = "#3a2417" } },
    rw.group{ sheets, material = rw.translucent{ color = 0.1, transmit = paper } },
    rw.point_light{ position = {0, 0.2, 0}, intensity = {0.36, 0.28, 0.14} },
  }
end

local lanterns = {}
for row = 0, 24 do
  for column = -6, 5 do
    local x, z = (1.8 + row / 12) * (column + 0.6 * math.random()), -1.9 * (row + 0.6 * math.random())
    table.insert(lanterns, rw.group{
      kinds[math.random(#kinds)], rotate = {0, 90 * math.random(), 0}, translate = {x, 0, z},
    })
  end
end

return rw.scene{
  camera = rw.camera{ from = {0, 1.7, 5.5}, to = {0, 0.1, -2}, fov = 26, aperture = 0.1, focus = 6.3 },
  rw.environment{ color = {0.03, 0.06, 0.14} },
  rw.disk{ radius = 500, material = rw.metal{ color = 0.25, roughness = 0.16 } },
  lanterns,
}

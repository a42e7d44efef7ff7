-- Constructive solid geometry. A cut face has the material of the solid that cut it.
local function paint(color) return rw.pbr{ color = color, roughness = 0.35 } end
local teal, red, ivory = paint "#1d6f8b", paint "#d8572a", paint "#f1e9dc"
local brass = rw.metal{ color = "#e6bd72", roughness = 0.25 }

local rounded_cube = rw.intersection{ rw.box{ min = {-1, -1, -1}, max = {1, 1, 1} }, rw.sphere{ radius = 1.38 } }

local drill = rw.cylinder{ from = {0, -2, 0}, to = {0, 2, 0}, radius = 0.62, material = brass }
local drilled = rw.difference{
  rounded_cube, drill, rw.group{ drill, rotate = {90, 0, 0} }, rw.group{ drill, rotate = {0, 0, 90} },
  material = teal,
}

local pips = {}
local faces = {
  { rotate = {0, 0, 0}, {-1, -1}, {0, 0}, {1, 1} },
  { rotate = {90, 0, 0}, {-1, -1}, {-1, 1}, {0, 0}, {1, -1}, {1, 1} },
  { rotate = {0, 0, -90}, {0, 0} },
  { rotate = {0, 0, 90}, {-1, -1}, {-1, 0}, {-1, 1}, {1, -1}, {1, 0}, {1, 1} },
}
for _, face in ipairs(faces) do
  for _, at in ipairs(face) do
    local center = { 0.46 * at[1], 1.08, 0.46 * at[2] }
    table.insert(pips, rw.sphere{ center = center, radius = 0.2, rotate = face.rotate, material = ivory })
  end
end

-- Each shell loses the same corner, to show the next.
local shells = {}
for i, material in ipairs{ ivory, teal, red } do
  local radius = 1.22 - 0.22 * i
  shells[i] = rw.difference{
    rw.sphere{ radius = radius }, rw.sphere{ radius = radius - 0.15 }, rw.box{ min = {0, 0, 0}, max = {2, 2, 2} },
    material = material,
  }
end

return rw.studio{
  rw.difference{ rounded_cube, pips, material = red, scale = 0.75, translate = {-2, 0.75, 1.5} },
  rw.group{ drilled, translate = {0, 1, 0} },
  rw.group{ shells, rw.sphere{ radius = 0.3, material = brass }, translate = {2.3, 1, -1.2} },
}

-- Ten materials on one shape.
local materials = {
  rw.diffuse{ color = "#d9c7a8" },
  rw.pbr{ color = "#c8232c", roughness = 0.5, metallic = 0.6, clear_coat = 1 }, -- car paint
  rw.pbr{ color = "#2a1458", roughness = 1, sheen = "#d8a8ff", sheen_roughness = 0.4 }, -- velvet
  rw.pbr{ color = rw.checker{ "#f1e9dc", "#1d6f8b", scale = {8, 4} }, roughness = 0.15 },
  rw.mirror{ color = 0.85 },
  rw.metal{ color = "#f3cf86", roughness = 0.12 },
  rw.metal{ color = "#f0a888", roughness = 0.45 },
  rw.glass{},
  rw.glass{ roughness = 0.3, absorption = {1.2, 0.3, 0.1} },
  rw.glass{ absorption = {2.5, 0.4, 1.4}, scattering = 3 }, -- jade
}

local ball = rw.difference{
  rw.sphere{},
  rw.sphere{ center = {0, 1.2, 0}, radius = 0.6 },
  rotate = {35, 0, -30},
}

local balls = {}
for i, material in ipairs(materials) do
  local row, column = (i - 1) // 5, (i - 1) % 5
  balls[i] = rw.group{ ball, translate = {2.4 * column + 1.2 * row - 5.25, 1, 3.6 * row}, material = material }
end
return rw.studio{ camera = rw.camera{ from = {0.3, 17, 24}, to = {0.3, 0.7, 1.9}, fov = 17.5 }, balls }

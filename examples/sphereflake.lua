-- Eric Haines's sphereflake: 7,381 spheres. Each level is nine instances of the one below.
local gold = rw.metal{ color = "#f8dc9c", roughness = 0.1 }
local lacquer = rw.pbr{ color = "#0d6478", roughness = 0.15, clear_coat = 1 }

local function flake(levels)
  local ball = rw.sphere{ material = levels % 2 == 0 and lacquer or gold }
  if levels == 0 then return ball end
  local bud = rw.group{ flake(levels - 1), scale = 1 / 3, translate = {0, 4 / 3, 0} }
  local buds = {}
  for i = 1, 6 do table.insert(buds, rw.group{ bud, rotate = {90, 60 * i, 0} }) end
  for i = 1, 3 do table.insert(buds, rw.group{ bud, rotate = {35, 120 * i + 30, 0} }) end
  return rw.group{ ball, buds }
end

local tiles = rw.checker{ "#e9dfd0", "#c4b49c", scale = 100 }
local lamp = rw.diffuse{ color = 0, emission = {16, 13.5, 10} }

return rw.scene{
  camera = rw.camera{ from = {1.2, 4.6, 8.4}, to = {0, 1.28, 0}, fov = 22, aperture = 0.25, focus = 8.5 },
  rw.group{ flake(4), rotate = {0, 35, 0}, translate = {0, 1, 0} },
  rw.disk{ radius = 100, rotate = {0, 35, 0}, material = rw.pbr{ color = tiles, roughness = 0.3 } },
  rw.sphere{ center = {-8, 9, 5}, radius = 3, material = lamp },
  rw.environment{ color = {0.4, 0.5, 0.65} },
}

-- A ball falls, and breaks where it lands. It is a mesh, whose fragments render much faster than an exact sphere's.
local mesh = { vertices = {}, faces = {}, smooth = true, material = rw.pbr{ color = "#2f6fb5", roughness = 0.25 } }
local rings, sides = 24, 48
for ring = 0, rings do
  for side = 1, sides do
    local down, around = math.pi * ring / rings, 2 * math.pi * side / sides
    local radius = ring % rings == 0 and 0 or math.sin(down)
    table.insert(mesh.vertices, { radius * math.cos(around), 1 + math.cos(down), radius * math.sin(around) })
    local here, beside = ring * sides + side, ring * sides + side % sides + 1
    if ring > 0 then table.insert(mesh.faces, { here, beside, beside - sides, here - sides }) end
  end
end
local ball = rw.mesh(mesh)
local chalk = rw.diffuse{ color = "#efe6d6" }

local height = rw.keyframes{ { 0, 1.2 }, { 0.6, 0, ease = function(s) return s * s end } }
local apart = rw.keyframes{ { 0.6, 0 }, { 2.4, 1, ease = "decelerate" } }

return rw.animation{ seconds = 3, fps = 30, function(t)
  local flight = math.max(t - 0.6, 0)
  return rw.studio{
    camera = rw.camera{ from = { 0, 4.5, 11 }, to = { 0, 1.1, 0 }, fov = 26 },
    flight == 0 and rw.group{ ball, translate = { 0, height(t), 0 } } or rw.shatter{
      ball,
      pieces = 48,
      inside = chalk,
      from = { 0, 0.4, 0 },
      spread = 2.4 * apart(t),
      spin = 140 * apart(t),
      drop = 4 * flight ^ 2,
      floor = 0,
    },
  }
end }

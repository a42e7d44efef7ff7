-- A break at pool, while the shutter is open.
local radius = 0.5

--- It rolls as far as it moves.
local function ball(x, z, color, dx, dz)
  local paint = rw.checker{ color, "#f4efe0", scale = {2, 1} }
  local degrees = 180 / math.pi / radius
  return rw.sphere{ radius = radius, translate = {x, radius, z}, rotate = {40 * x, 0, 70 * z},
    move = {dx, 0, dz}, turn = {dz * degrees, 0, -dx * degrees}, material = rw.plastic{ color = paint } }
end

return rw.scene{
  camera = rw.camera{ from = {0, 4.2, 8}, to = {0, 0.3, 0}, fov = 24 },
  rw.environment{ color = 0.25 },
  rw.quad{ corner = {-3, 7, 0}, u = {4, 0, 0}, v = {0, 0, 3}, material = rw.diffuse{ emission = 14 } },
  rw.disk{ radius = 40, material = rw.diffuse{ color = "#14603c" } },
  ball(-2.4, 0.9, "#f4efe0", 0.7, -0.15),
  ball(-0.5, 0.4, "#c81e1e", 0, 0),
  ball(0.2, -0.9, "#f0b400", 0.06, -0.12),
  ball(0.8, 1.1, "#1e46b4", 0.2, 0.12),
  ball(1.9, -0.3, "#141414", 0.35, -0.05),
}

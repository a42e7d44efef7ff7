-- The Cornell box, in millimetres, as the Cornell University Program of Computer Graphics measured it.
-- Try --method path, light, photon and radiosity.
local white = rw.diffuse{ color = {0.74, 0.74, 0.74} }
local green = rw.diffuse{ color = {0.09, 0.40, 0.08} }
local red = rw.diffuse{ color = {0.47, 0.05, 0.05} }

local function wall(material, corners)
  return rw.mesh{ vertices = corners, faces = { {1, 2, 3, 4} }, material = material }
end

local function block(height, footprint)
  local vertices = {}
  for i, corner in ipairs(footprint) do
    vertices[i], vertices[i + 4] = {corner[1], 0, corner[2]}, {corner[1], height, corner[2]}
  end
  local faces = { {5, 6, 7, 8}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 4, 8, 7}, {4, 1, 5, 8} }
  return rw.mesh{ vertices = vertices, faces = faces, material = white }
end

return rw.scene{
  size = {512, 512},
  camera = rw.camera{ from = {278, 273, -800}, to = {278, 273, 0}, fov = 39.3077 },
  wall(white, { {552.8, 0, 0}, {0, 0, 0}, {0, 0, 559.2}, {549.6, 0, 559.2} }),
  wall(white, { {556, 548.8, 0}, {556, 548.8, 559.2}, {0, 548.8, 559.2}, {0, 548.8, 0} }),
  wall(white, { {549.6, 0, 559.2}, {0, 0, 559.2}, {0, 548.8, 559.2}, {556, 548.8, 559.2} }),
  wall(green, { {0, 0, 559.2}, {0, 0, 0}, {0, 548.8, 0}, {0, 548.8, 559.2} }),
  wall(red, { {552.8, 0, 0}, {549.6, 0, 559.2}, {556, 548.8, 559.2}, {556, 548.8, 0} }),
  block(165, { {130, 65}, {82, 225}, {240, 272}, {290, 114} }),
  block(330, { {423, 247}, {265, 296}, {314, 456}, {472, 406} }),
  rw.quad{
    corner = {213, 548.3, 227}, u = {130, 0, 0}, v = {0, 0, 105},
    material = rw.diffuse{ color = 0.78, emission = {44, 41, 35} },
  },
}

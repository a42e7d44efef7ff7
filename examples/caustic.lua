-- Light focused by glass and by a ring of gold. Render it with --method photon.
local function marble(x, z, radius, absorption)
  return rw.sphere{ center = {x, radius, z}, radius = radius, material = rw.glass{ absorption = absorption } }
end

return rw.scene{
  camera = rw.camera{ from = {0, 5, 6.4}, to = {0, 0, 0}, fov = 24 },
  rw.environment{ color = {0.1, 0.13, 0.2} },
  rw.spot_light{ position = {-6, 3.6, -3}, to = {0, 0, 0}, angle = 30, softness = 0.6, intensity = {210, 185, 150} },
  rw.disk{ radius = 40, material = rw.diffuse{ color = 0.7 } },
  marble(-1.9, -0.1, 0.6, {1.2, 0.25, 0.08}),
  marble(-1.75, 1.2, 0.27, {0.1, 2.2, 3.5}),
  marble(-0.9, -1.6, 0.3, {1.6, 0.15, 1.4}),
  rw.difference{
    rw.cylinder{ from = {1.35, 0, -0.2}, to = {1.35, 0.36, -0.2}, radius = 1.1 },
    rw.cylinder{ from = {1.35, 0, -0.2}, to = {1.35, 0.36, -0.2}, radius = 1.04 },
    material = rw.metal{ color = "#ffe2a8", roughness = 0 },
  },
}

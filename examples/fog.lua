-- Sun through a colonnade, in a haze.
local stone = rw.diffuse{ color = rw.noise{ "#8c8478", "#b0a898", size = 0.6 } }
local hall = { material = stone }
for i = -4, 3 do
  for _, x in ipairs{ -2.4, 2.4 } do
    local z = 1.7 * i
    hall[#hall + 1] = rw.cylinder{ from = {x, 0.2, z}, to = {x, 3.6, z}, radius = 0.36 }
    hall[#hall + 1] = rw.box{ min = {x - 0.52, 0, z - 0.52}, max = {x + 0.52, 0.2, z + 0.52} }
  end
end

return rw.scene{
  camera = rw.camera{ from = {1.3, 1.2, 6.6}, to = {-1.6, 1.6, -1}, fov = 40 },
  rw.sun{ direction = {1, -0.8, -0.1}, irradiance = {12, 9.5, 6.5} },
  rw.environment{ color = {0.08, 0.14, 0.3} },
  rw.group(hall),
  rw.box{ min = {-3.1, 3.6, -8}, max = {3.1, 4, 9}, material = stone },
  rw.box{ min = {-3.1, 0, -8.4}, max = {3.1, 4, -8}, material = stone },
  rw.disk{ radius = 60, material = rw.plastic{ color = 0.08, roughness = 0.3 } },
  rw.box{ min = {-3, -0.1, -8.1}, max = {3, 3.7, 8.9}, interior = rw.medium{ scattering = 0.04, anisotropy = 0.3 } },
}

-- Light focused by glass and by a ring of gold. Render it with --method photon.
return rw.scene{
  camera = rw.camera{ from = {0, 4.2, 6.4}, to = {0.1, 0.1, 0}, fov = 26 },
  rw.environment{ color = {0.04, 0.05, 0.07} },
  rw.spot_light{ position = {-6, 5, -4}, to = {0, 0, 0}, angle = 21, softness = 0.3, intensity = {170, 155, 130} },
  rw.disk{ radius = 40, material = rw.diffuse{ color = 0.6 } },
  rw.sphere{ center = {-1.4, 0.7, -0.1}, radius = 0.7, material = rw.glass{ absorption = {0.35, 0.08, 0.04} } },
  rw.difference{
    rw.cylinder{ from = {1.2, 0, 0}, to = {1.2, 0.45, 0}, radius = 1.05 },
    rw.cylinder{ from = {1.2, 0, 0}, to = {1.2, 0.45, 0}, radius = 1 },
    material = rw.metal{ color = "#f3d48b", roughness = 0 },
  },
}

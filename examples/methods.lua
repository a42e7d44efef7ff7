-- A little of everything, to see what each --method makes of it.
local tiles = rw.diffuse{ color = rw.checker{ 0.7, 0.35, scale = 5 } }
return rw.scene{
  camera = rw.camera{ from = {0, 3.2, 8}, to = {0, 0.55, 0}, fov = 25 },
  rw.environment{ color = {0.22, 0.26, 0.33} },
  rw.sphere{ center = {-4, 6, 3}, radius = 0.7, material = rw.diffuse{ color = 0, emission = {105, 98, 85} } },
  rw.quad{ corner = {-5, 0, 5}, u = {10, 0, 0}, v = {0, 0, -10}, material = tiles },
  rw.sphere{ center = {-1.7, 0.8, -0.6}, radius = 0.8, material = rw.mirror{ color = 0.85 } },
  rw.sphere{ center = {-0.2, 0.55, 1.2}, radius = 0.55, material = rw.glass{} },
  rw.torus{
    major = 0.7, minor = 0.25, rotate = {90, -25, 0}, translate = {0.4, 0.95, -1},
    material = rw.pbr{ color = "#d9502b", roughness = 0.3 },
  },
  rw.box{
    min = {-0.45, 0, -0.45}, max = {0.45, 0.9, 0.45}, rotate = {0, 25, 0}, translate = {1.9, 0, 0.4},
    material = rw.diffuse{ color = "#2f9e8a" },
  },
}

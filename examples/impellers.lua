-- One model, three materials, and the studio that any model gets.
local function impeller(x, material)
  return rw.model{ "impeller.stl", rotate = {-90, 0, 0}, translate = {x, 0, 0}, material = material }
end

return rw.studio{
  size = {1280, 400},
  camera = rw.camera{ from = {0, 215, 520}, to = {0, 15, 0}, fov = 10.2 },
  impeller(-98, rw.pbr{ color = "#5590cc", roughness = 0.33 }),
  impeller(0, rw.metal{ color = "#c3c6ca", roughness = 0.27 }),
  impeller(98, rw.glass{ absorption = {0.004, 0.016, 0.05} }),
}

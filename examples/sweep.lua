-- The camera sweeps round three shapes on a smooth loop, while a ball bounces.
local height = rw.keyframes{ { 0, 2.6 }, { 2.4, 0.4, ease = "bounce" }, { 3, 0.4 }, { 5, 2.6, ease = "smooth" } }

local still_life = rw.group{
  rw.torus{ major = 0.9, minor = 0.25, translate = { 0, 0.25, 0 }, material = rw.metal{ color = "#f3d48b", roughness = 0.2 } },
  rw.box{ min = { -2.9, 0, -0.5 }, max = { -1.9, 1, 0.5 }, material = rw.pbr{ color = "#5590cc", roughness = 0.35 } },
  rw.cone{ from = { 2.3, 0, 0 }, to = { 2.3, 1.6, 0 }, radius = 0.65, material = rw.pbr{ color = "#e8e2d4", roughness = 0.5 } },
}

return rw.animation{ seconds = 5, fps = 30, function(t)
  return rw.studio{
    camera = rw.camera_path{
      points = { { 0, 3, 10 }, { 8, 2, 3 }, { 2, 6, -8 }, { -8, 2.5, 0 }, { 0, 3, 10 } },
      to = { 0, 1, 0 },
      at = t / 5,
    },
    still_life,
    rw.sphere{ center = { 0, height(t), 0 }, radius = 0.4, material = rw.pbr{ color = "#e8641b", roughness = 0.3 } },
  }
end }

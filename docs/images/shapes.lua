-- One of each shape, by the name of its picture. render-all draws them.
local blue, yellow = rw.pbr{ color = "#2f7fc1", roughness = 0.35 }, rw.pbr{ color = "#f0b429", roughness = 0.35 }
local block = rw.box{ min = {-1, -1, -1}, max = {1, 1, 1}, material = blue }
local ball = rw.sphere{ radius = 1.3, material = yellow }
local cage = rw.mesh{
  vertices = { {-1,-1,-1}, {-1,-1,1}, {-1,1,-1}, {-1,1,1}, {1,-1,-1}, {1,-1,1}, {1,1,-1}, {1,1,1} },
  faces = { {1,2,4,3}, {5,7,8,6}, {1,5,6,2}, {3,4,8,7}, {1,3,7,5}, {2,6,8,4} },
}

local star = { vertices = { {0, 0, 0.35}, {0, 0, -0.35} }, faces = {} }
for i = 0, 9 do
  local radius, angle = i % 2 == 0 and 1 or 0.42, i * math.pi / 5
  table.insert(star.vertices, { radius * math.sin(angle), radius * math.cos(angle), 0 })
  for tip = 1, 2 do table.insert(star.faces, { tip, 3 + i, 3 + (i + 1) % 10 }) end
end

local coil = { basis = "bspline", points = {}, radius = {} }
for i = 0, 26 do
  local reach = 1 - i / 32
  coil.points[i + 1] = { reach * math.cos(i), i / 15, reach * math.sin(i) }
  coil.radius[i + 1] = 0.16 * reach
end

local hills = {}
for i = 0, 15 do hills[i + 1] = { i // 4, (i == 3 or i == 12) and 1 or (i == 5 or i == 10) and 2.5 or 0, i % 4 } end

local shapes = {
  sphere = rw.sphere{},
  ellipsoid = rw.ellipsoid{ radii = {1.6, 0.8, 1} },
  box = rw.box{ min = {0, 0, 0}, max = {1.5, 1, 1} },
  cylinder = rw.cylinder{ from = {0, 0, 0}, to = {0, 2, 0}, radius = 0.9 },
  cone = rw.cone{ from = {0, 0, 0}, to = {0, 2, 0}, radius = 1, top_radius = 0.2 },
  disk = rw.disk{ normal = {0, 0.5, 1}, radius = 1, inner_radius = 0.4 },
  quad = rw.quad{ corner = {0, 0, 0}, u = {1.4, 0, 0}, v = {0, 1, -0.4} },
  torus = rw.torus{ major = 1, minor = 0.35, rotate = {20, 0, 0} },
  paraboloid = rw.paraboloid{ from = {0, 0, 0}, to = {0, 1.4, 0}, radius = 1, caps = false },
  hyperboloid = rw.group{
    rw.hyperboloid{ from = {-1, 0, 0}, to = {-1, 2.2, 0}, radius = 0.8, waist = 0.35 },
    rw.hyperboloid{ from = {1, 0, 0}, to = {1, 2.2, 0}, radius = 0.8, gap = 0.5 },
  },
  quadric = rw.quadric{ xx = -0.6, zz = 0.6, y = 1, min = {-1, -0.9, -1}, max = {1, 1, 1} },
  implicit = rw.implicit{
    "x^4 - 5*x^2 + y^4 - 5*y^2 + z^4 - 5*z^2 + 11.8", min = {-2.4, -2.4, -2.4}, max = {2.4, 2.4, 2.4},
  },
  curve = rw.curve(coil),
  nurbs_surface = rw.nurbs_surface{
    points = { { {0,1,0}, {0,0,1}, {0,1,2} }, { {1,2,0}, {1,1,1}, {1,2,2} }, { {2,1,0}, {2,0,1}, {2,1,2} } },
    u_degree = 2, v_degree = 2,
  },
  bezier_patches = rw.bezier_patches{ points = hills },
  mesh = rw.mesh(star),
  model = rw.model{ "../../examples/impeller.stl", rotate = {-90, 0, 0} },
  subdivision = rw.subdivision{ cage, creases = { {1, 5, 6, 2, 1}, {3, 4, 8, 7, 3, sharpness = 1.5} } },
  union = rw.union{ block, ball },
  intersection = rw.intersection{ block, ball },
  difference = rw.difference{ block, ball },
}

return function(name) return rw.studio{ shapes[name], material = blue } end

-- Free-form surfaces: a shell and a glass vase of one NURBS surface each, and a leaf of two Bézier patches.
local sin, cos, pi = math.sin, math.cos, math.pi

-- A net of controls from f(u, v), with both from 0 to 1.
local function net(rows, columns, f)
  local points = {}
  for i = 1, rows do
    points[i] = {}
    for j = 1, columns do points[i][j] = f((i - 1) / (rows - 1), (j - 1) / (columns - 1)) end
  end
  return points
end

-- A ribbed tube that grows as it winds.
local shell = rw.nurbs_surface{
  points = net(361, 14, function(u, v)
    local turn, around = 9 * pi * u, 2 * pi * v + pi
    local size = 0.62 * math.exp(3.4 * (u - 1))
    local radius = size * (1 + 0.04 * cos(240 * pi * u))
    local reach = 0.9 * size + radius * cos(around)
    return { reach * cos(turn), 1.15 * radius * sin(around) - 3.2 * size, reach * sin(turn) }
  end),
  rotate = {0, 190, 0}, translate = {-1.2, 2.7, 0.5},
  material = rw.pbr{ color = "#e9a178", roughness = 0.25, clear_coat = 1 },
}

-- Nine weighted controls make an exact circle. The profile starts and ends on the axis, so the vase is a solid.
local circle = { {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0} }
local profile = { {0, 0}, {0.5, 0}, {0.55, 0}, {1, 0.9}, {0.2, 1.8}, {0.3, 2.4}, {0.55, 2.75}, {0.48, 2.75},
                  {0.22, 2.4}, {0.13, 1.8}, {0.9, 0.9}, {0.45, 0.15}, {0, 0.15} }
local vase = { points = {}, weights = {}, u_degree = 2, u_knots = {0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4} }
for i, way in ipairs(circle) do
  vase.points[i], vase.weights[i] = {}, {}
  for j, p in ipairs(profile) do
    vase.points[i][j] = { p[1] * way[1], p[2], p[1] * way[2] }
    vase.weights[i][j] = i % 2 == 0 and math.sqrt(0.5) or 1
  end
end
vase.material, vase.translate = rw.glass{ absorption = {3, 0.8, 0.4} }, {1.5, 0, -0.9}

-- Each half runs from the stalk to the tip, and from the midrib to the rim.
local leaf = {}
for _, side in ipairs{ 1, -1 } do
  for i, rib in ipairs{ {0, 0.25, 0}, {0.5, -0.15, 1.2}, {1.6, -0.1, 0.6}, {2.4, 0.6, 0} } do
    for j, lift in ipairs{ 0, 0.3, 0.35, 0.1 } do
      leaf[#leaf + 1] = { rib[1], rib[2] + lift * rib[3], side * rib[3] * (j - 1) / 3 }
    end
  end
end

return rw.studio{
  shell, rw.nurbs_surface(vase),
  rw.bezier_patches{
    points = leaf, rotate = {0, 25, 0}, translate = {0.7, 0, 1.9},
    material = rw.pbr{ color = "#3f8f3a", roughness = 0.3 },
  },
}

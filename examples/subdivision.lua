-- Subdivision surfaces: a few polygons each, and smooth however close the camera comes.

-- Rings of `sides` vertices, each ring {radius, height, ripple}. The bottom is closed and the top left open.
local function turned(sides, rings)
  local vertices, faces, base = {}, {}, {}
  for r, ring in ipairs(rings) do
    for s = 1, sides do
      local angle, radius = 2 * math.pi * (s + r / 2) / sides, ring[1] * (1 + (ring[3] or 0) * (s % 2))
      vertices[#vertices + 1] = { radius * math.cos(angle), ring[2], radius * math.sin(angle) }
      local here, beside = #vertices, (r - 1) * sides + s % sides + 1
      if r == 1 then base[s] = s else faces[#faces + 1] = { here, beside, beside - sides, here - sides } end
    end
  end
  faces[#faces + 1] = base
  return rw.mesh{ vertices = vertices, faces = faces }
end

-- The lip is a boundary, and the foot a crease.
local vase = rw.subdivision{
  turned(14, { {0.55, 0}, {0.6, 0.3, 0.4}, {0.85, 1.2, 0.5}, {0.25, 2.1, 0.5}, {0.3, 2.7, 0.3}, {0.5, 3, 0.9} }),
  creases = { {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 1} },
  material = rw.pbr{ color = "#1f7a80", roughness = 0.12, metallic = 0 },
}

-- One cube, with its edges ever sharper.
local cube = rw.mesh{
  vertices = { {-1,0,-1}, {1,0,-1}, {1,0,1}, {-1,0,1}, {-1,2,-1}, {1,2,-1}, {1,2,1}, {-1,2,1} },
  faces = { {1,2,3,4}, {8,7,6,5}, {5,6,2,1}, {6,7,3,2}, {7,8,4,3}, {8,5,1,4} },
}
local function block(sharpness, color, place)
  return rw.subdivision{
    cube, creases = { {1,2,3,4,1,5,6,7,8,5, sharpness = sharpness}, {2,6, sharpness = sharpness},
                      {3,7, sharpness = sharpness}, {4,8, sharpness = sharpness} },
    scale = 0.42, rotate = {0, 25, 0}, translate = place,
    material = rw.pbr{ color = color, roughness = 0.3, metallic = 0 },
  }
end

-- Loop's scheme on twenty triangles. A crease of one vertex keeps a point sharp.
local star = { vertices = { {0, 0, 0.6}, {0, 0, -0.6} }, faces = {} }
for i = 0, 9 do
  local angle, radius = math.pi * i / 5, i % 2 == 0 and 1 or 0.3
  table.insert(star.vertices, { radius * math.sin(angle), radius * math.cos(angle), 0 })
  table.insert(star.faces, { 1, (i + 1) % 10 + 3, i + 3 })
  table.insert(star.faces, { 2, i + 3, (i + 1) % 10 + 3 })
end

return rw.studio{
  vase,
  block(0, "#f2d0a4", {0.9, -0.067, 1.7}), block(1.5, "#e8975a", {1.8, 0, 1}), block(3, "#c4502f", {2.5, 0, 0}),
  rw.subdivision{
    rw.mesh(star), scheme = "loop", creases = { {3}, {5}, {7}, {9}, {11} },
    rotate = {0, 20, 0}, translate = {-1.2, 0.81, 1.7}, material = rw.metal{ color = "#f5c860", roughness = 0.2 },
  },
}

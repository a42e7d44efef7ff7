-- Meshes made by a script: a vase shaded three ways, and a star that is one concave polygon.
local function vase(sides, rings, smooth)
  local mesh = { vertices = {}, faces = {}, colors = {}, smooth = smooth }
  for ring = 0, rings do
    local t = ring / rings
    for side = 0, sides - 1 do
      local around = 2 * math.pi * side / sides
      local radius = (0.62 + 0.26 * math.sin(6.4 * t)) * (1 + 0.09 * math.cos(6 * around))
      local angle = around + 1.6 * t
      table.insert(mesh.vertices, { radius * math.cos(angle), 2.6 * t, radius * math.sin(angle) })
      table.insert(mesh.colors, { 0.02 + 0.8 * t^2, 0.16 + 0.14 * t, 0.32 - 0.26 * t })
      if ring > 0 then
        local here, beside = ring * sides + side + 1, ring * sides + (side + 1) % sides + 1
        table.insert(mesh.faces, { here, beside, beside - sides })
        table.insert(mesh.faces, { here, beside - sides, here - sides })
      end
    end
  end
  return rw.mesh(mesh)
end

local star = { vertices = {}, faces = { {}, {} }, material = rw.metal{ color = "#e6bd72", roughness = 0.3 } }
for i = 1, 10 do
  local radius, angle, next = i % 2 == 0 and 0.6 or 0.26, i * math.pi / 5, i % 10 + 1
  for layer = 0, 1 do
    star.vertices[10 * layer + i] = { radius * math.cos(angle), 0.16 * layer, radius * math.sin(angle) }
    star.faces[layer + 1][i] = 10 * layer + i
  end
  table.insert(star.faces, { i, next, next + 10, i + 10 })
end

return rw.studio{
  rw.group{ vase(12, 7, false), translate = {-1.8, 0, 1.1} },
  vase(36, 20, false),
  rw.group{ vase(120, 60, true), translate = {1.8, 0, -1.1} },
  rw.group{ rw.mesh(star), translate = {1.6, 0, 0.7} },
}

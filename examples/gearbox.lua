-- An assembly with named parts, in millimetres. `--set teeth=30` gives it another wheel.
local module, pinion_teeth, wheel_teeth = 2, 12, rw.params.teeth or 22
local pinion, wheel = module * pinion_teeth / 2, module * wheel_teeth / 2
local wall, depth = 3, 16
local steel, brass = rw.preset{ "steel" }, rw.preset{ "gold", color = "#e2c27a" }

local function post(x, z, radius, bottom, top)
  return rw.cylinder{ from = {x, bottom, z}, to = {x, top, z}, radius = radius }
end

local function gear(name, x, teeth, phase, material)
  local radius, solids = module * teeth / 2, {}
  for i = 1, teeth do
    local tooth = rw.intersection{ rw.ellipsoid{ center = {radius - 1.2, 9, 0}, radii = {3.4, 99, 1.55} },
                                   rw.box{ min = {0, 5, -2}, max = {radius + 1.8, 13, 2} } }
    solids[i] = rw.group{ tooth, rotate = {0, 360 * (i + phase) / teeth, 0} }
  end
  return rw.difference{ name = name, material = material, translate = {x, 0, 0},
                        rw.union{ post(0, 0, radius - 2.3, 5, 13), solids }, post(0, 0, 3, 0, 20) }
end

-- The outline of the case, grown by a margin.
local left, right, half = -2 * wheel - 3, 2 * pinion + 3, wheel + 3
local function block(margin, bottom, top)
  return rw.box{ min = {left - margin, bottom, -half - margin}, max = {right + margin, top, half + margin} }
end

local screws, bosses, holes = {}, {}, { post(-wheel, 0, 3, -1, 30), post(pinion, 0, 3, -1, 30) }
for _, x in ipairs{ left, right } do
  for _, z in ipairs{ -half, half } do
    bosses[#bosses + 1] = post(x, z, 5.5, 0, depth)
    holes[#holes + 1] = post(x, z, 1.6, 4, 30)
    screws[#screws + 1] = rw.difference{
      name = "screw", material = steel,
      rw.union{ post(x, z, 1.5, 6, depth + 4), post(x, z, 3, depth + wall, depth + wall + 2.4) },
      rw.box{ min = {x - 4, depth + wall + 1.2, z - 0.45}, max = {x + 4, 30, z + 0.45} } }
  end
end
local lid_corners = {}
for i, boss in ipairs(bosses) do
  lid_corners[i] = rw.group{ boss, scale = {1, wall / depth, 1}, translate = {0, depth, 0} }
end

return rw.studio{
  rw.difference{ name = "case", material = rw.preset{ "plastic", color = "#3f4b5c" },
                 rw.union{ rw.difference{ block(wall, 0, depth), block(0, wall, 99) }, bosses }, holes },
  rw.difference{ name = "lid", material = rw.preset{ "plastic" },
                 rw.union{ block(wall, depth, depth + wall), lid_corners }, holes },
  gear("wheel", -wheel, wheel_teeth, 0, rw.preset{ "plastic", color = "#e8641b" }),
  gear("pinion", pinion, pinion_teeth, 0.5, brass),
  rw.group{ name = "shaft", material = steel, post(-wheel, 0, 2.95, 0, 27), post(pinion, 0, 2.95, 0, 23) },
  screws,
}

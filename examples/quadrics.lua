-- A still life of exact second-degree surfaces, with no triangle in it.
local function glaze(color) return rw.pbr{ color = color, roughness = 0.3, clear_coat = 1 } end
local brass = rw.metal{ color = "#e6bd72", roughness = 0.22 }

local function vase(inset)
  return rw.hyperboloid{ from = {0, inset, 0}, to = {0, 3 + inset, 0}, radius = 0.95 - inset, waist = 0.45 - inset }
end

local function bowl(inset)
  return rw.paraboloid{ from = {0, inset, 0}, to = {0, 0.9 + inset, 0}, radius = 1.3 }
end

return rw.studio{
  rw.difference{ vase(0), vase(0.07), material = glaze "#1d6f8b", translate = {-1.1, 0, -0.6} },
  rw.group{
    rw.difference{ bowl(0), bowl(0.12), material = glaze "#f1e9dc" },
    rw.torus{ major = 0.45, minor = 0.07, translate = {0, 0.07, 0}, material = brass },
    rw.ellipsoid{ center = {0, 0.78, 0}, radii = {0.45, 0.6, 0.45}, material = brass },
    translate = {1.7, 0, -1.2},
  },
  rw.cone{ from = {-2.5, 0, 0.9}, to = {-2.5, 2, 0.9}, radius = 0.75, material = glaze "#d8572a" },
  rw.cylinder{ from = {-0.3, 0, 1.7}, to = {-0.3, 0.35, 1.7}, radius = 0.65, material = glaze "#2b2d33" },
  rw.sphere{ center = {-0.3, 0.85, 1.7}, radius = 0.5, material = rw.glass{} },
  -- A saddle: the solid under y = 0.45 + 0.9 (x² - z²).
  rw.quadric{
    xx = -0.9, zz = 0.9, y = 1, c = -0.45, min = {-0.55, 0, -0.55}, max = {0.55, 1, 0.55},
    material = glaze "#e9b02e", translate = {1.5, 0, 1.1},
  },
}

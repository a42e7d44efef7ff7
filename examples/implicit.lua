-- Three solids, each given by one formula.
local function solid(formula, reach, material, x)
  local shape = rw.implicit{ formula, min = {-reach, -reach, -reach}, max = {reach, reach, reach} }
  return rw.group{ shape, scale = 1 / reach, translate = {x, 1, -0.6 * x}, material = material }
end

local gyroid = "sin(x)*cos(y) + sin(y)*cos(z) + sin(z)*cos(x)"

return rw.studio{
  solid("x^4 - 5*x^2 + y^4 - 5*y^2 + z^4 - 5*z^2 + 11.8", 2.27,
        rw.pbr{ color = "#1d6f8b", roughness = 0.3, clear_coat = 1 }, -2.3),
  -- A sheet around the gyroid, cut to a ball.
  solid("max(abs(" .. gyroid .. ") - 0.25, sqrt(x^2 + y^2 + z^2) - 7)", 7,
        rw.metal{ color = "#e6bd72", roughness = 0.35 }, 0),
  -- Taubin's heart.
  solid("(x^2 + 9/4*z^2 + (y + 0.2)^2 - 1)^3 - (x^2 + 9/80*z^2)*(y + 0.2)^3", 1.2,
        rw.pbr{ color = "#c8232c", roughness = 0.25, clear_coat = 1 }, 2),
}

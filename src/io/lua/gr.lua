-- The scene format of the CS488 course, on top of `rw`. docs/course.md describes it.
local host = ...
local fail = host.fail
local globals, ipairs, getmetatable, setmetatable, select = _G, ipairs, getmetatable, setmetatable, select
local tonumber, tostring, type, table, string = tonumber, tostring, type, table, string
local abs, cos, floor, max, min, pi, sin = math.abs, math.cos, math.floor, math.max, math.min, math.pi, math.sin
local format, gmatch, lower, unpack = string.format, string.gmatch, string.lower, table.unpack
local rw = {}
for name, constructor in pairs(globals.rw) do rw[name] = constructor end
local _ENV = nil -- from here on, a scene's own globals cannot get in the way

local warned = {}

local function warn_once(kind, message)
  if not warned[kind] then host.warn(message) end
  warned[kind] = true
end

-- Dialects

local clues = {}

local function noting(clue, call)
  return function(...)
    clues[clue] = true
    return call(...)
  end
end

-- A scene that mentions both is written for either version of Lua.
globals.unpack = host.mentions_table_unpack and unpack or noting("old_lua", unpack)
string.gfind = noting("old_lua", gmatch)
table.unpack = noting("new_lua", unpack)

-- How a mesh is given tells of the course's own code, and so outweighs the version of Lua.
local function dialect()
  return host.dialect
    or clues.mesh_file and "new" or clues.inline_mesh and "old"
    or clues.old_lua and "old" or clues.new_lua and "new"
    or host.has_readobj and "old" or "new"
end

-- Arguments

local call_name -- of the call whose arguments are being read

local function refuse(what, expected, value)
  local shown = type(value) == "table" and "a list of " .. #value or value ~= value and "NaN" or tostring(value)
  fail(format("%s: %s must be %s, not %s", call_name, what, expected, shown))
end

local function warn_of_surplus()
  warn_once("surplus", call_name .. ": surplus arguments are ignored, here and in later calls")
end

local function number(value, what)
  local result = tonumber(value or false)
  if not (result and abs(result + 0.0) <= 1e18) then refuse(what, "a finite number", value) end
  return result + 0.0
end

local function vector(value, what)
  if type(value) ~= "table" or #value < 3 then refuse(what, "a list of 3 numbers", value) end
  if #value > 3 then warn_of_surplus() end
  return { number(value[1], what), number(value[2], what), number(value[3], what) }
end

local function color(value, what, factor)
  local result = vector(value, what)
  for i = 1, 3 do result[i] = max(result[i], 0) * (factor or 1) end
  return result
end

local function list(value, what)
  if type(value) ~= "table" then refuse(what, "a list", value) end
  return value
end

local function made_by_rw(value, kind, what)
  if type(value) ~= "userdata" or tostring(value) ~= kind then refuse(what, kind, value) end
  return value
end

-- Makes a table of calls, and a function that adds one with so many arguments.
local function library(prefix)
  local calls = setmetatable({}, {
    __index = function(_, name) fail(prefix .. tostring(name) .. " is not part of the course's scene format") end,
  })
  return calls, function(name, arity, body)
    local full_name = prefix .. name
    calls[name] = host.keeping_caller(function(...)
      call_name = full_name
      if select("#", ...) > arity then warn_of_surplus() end
      return body(...)
    end)
  end
end

local gr, define = library("gr.")
local methods, define_method = library("node:")
globals.gr = gr

-- Nodes

local Node = { __index = methods, __tostring = function(node) return "the node '" .. node.name .. "'" end }

-- `shape` is a value of rw's, or a function from a material to one. A node's transforms are composed both ways,
-- since the dialect may not be known yet.
local function new_node(name, shape)
  local node = { name = tostring(name), shape = shape or false, children = {}, material = false }
  node.old, node.new, node.is_flat = false, false, false
  return setmetatable(node, Node)
end

local function checked_node(value, what)
  if getmetatable(value) ~= Node then refuse(what or "what stands before the colon", "a node", value) end
  return value
end

local function product(a, b)
  if not (a and b) then return a or b end
  local result = {}
  for i, row in ipairs(a) do
    local x, y, z = row[1], row[2], row[3]
    result[i] = { 0, 0, 0, row[4] }
    for j = 1, 4 do result[i][j] = result[i][j] + x * b[1][j] + y * b[2][j] + z * b[3][j] end
  end
  return result
end

local function transform(node, matrix)
  node.old, node.new = product(node.old, matrix), product(matrix, node.new)
end

define_method("translate", 4, function(node, x, y, z)
  checked_node(node)
  transform(node, { { 1, 0, 0, number(x, "x") }, { 0, 1, 0, number(y, "y") }, { 0, 0, 1, number(z, "z") } })
end)

local function warn_of_zero_size()
  warn_once("flat", call_name .. ": this and anything else of zero size is left out")
end

define_method("scale", 4, function(node, x, y, z)
  checked_node(node)
  x, y, z = number(x, "x"), number(y, "y"), number(z, "z")
  transform(node, { { x, 0, 0, 0 }, { 0, y, 0, 0 }, { 0, 0, z, 0 } })
  if x * y * z == 0 then
    node.is_flat = true
    warn_of_zero_size()
  end
end)

define_method("rotate", 3, function(node, axis, degrees)
  checked_node(node)
  local plane = type(axis) == "string" and ({ x = { 2, 3 }, y = { 3, 1 }, z = { 1, 2 } })[lower(axis)]
  if not plane then refuse("the axis", "'x', 'y' or 'z'", axis) end
  degrees = number(degrees, "the angle") % 360
  local c, s = cos(degrees * pi / 180), sin(degrees * pi / 180)
  if degrees % 90 == 0 then c, s = floor(c + 0.5), floor(s + 0.5) end
  local matrix, i, j = { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 } }, plane[1], plane[2]
  matrix[i][i], matrix[i][j], matrix[j][i], matrix[j][j] = c, -s, s, c
  transform(node, matrix)
end)

define_method("add_child", 2, function(node, child)
  local children = checked_node(node).children
  children[#children + 1] = checked_node(child, "the child")
end)

define_method("set_material", 2, function(node, material)
  checked_node(node).material = made_by_rw(material, "a material", "the material")
end)

define("node", 1, function(name) return new_node(name) end)
define("joint", 3, function(name) return new_node(name) end)

for kind, shape in globals.pairs {
  sphere = rw.sphere {},
  cube = rw.box { min = { 0, 0, 0 }, max = { 1, 1, 1 } },
  cylinder = rw.cylinder { from = { 0, -1, 0 }, to = { 0, 1, 0 }, radius = 1 },
  cone = rw.cone { from = { 0, 0, 0 }, to = { 0, 1, 0 }, radius = 1 },
} do
  define(kind, 1, function(name) return new_node(name, shape) end)
end

define("nh_sphere", 3, function(name, center, radius)
  center, radius = vector(center, "the centre"), abs(number(radius, "the radius"))
  return new_node(name, radius > 0 and rw.sphere { center = center, radius = radius } or warn_of_zero_size())
end)

define("nh_box", 3, function(name, corner, size)
  corner, size = vector(corner, "the corner"), number(size, "the size")
  local box = { min = {}, max = {} }
  for i, start in ipairs(corner) do
    box.min[i], box.max[i] = min(start, start + size), max(start, start + size)
    if box.min[i] == box.max[i] then return new_node(name, warn_of_zero_size()) end
  end
  return new_node(name, rw.box(box))
end)

local function inline_mesh(vertices, faces)
  local mesh = { vertices = {}, faces = {} }
  for i, vertex in ipairs(list(vertices, "the vertices")) do mesh.vertices[i] = vector(vertex, "a vertex") end
  local count = #mesh.vertices
  for _, face in ipairs(list(faces, "the faces")) do
    local corners = {}
    for i, index in ipairs(list(face, "a face")) do
      corners[i] = floor(number(index, "an index")) + 1
      if corners[i] < 1 or corners[i] > count then refuse("an index", "from 0 to " .. count - 1, index) end
    end
    if #corners >= 3 then mesh.faces[#mesh.faces + 1] = corners end
  end
  return count >= 3 and #mesh.faces > 0 and rw.mesh(mesh)
end

define("mesh", 3, function(name, source, faces)
  if type(source) ~= "string" then
    clues.inline_mesh = true
    return new_node(name, inline_mesh(source, faces))
  end
  if faces ~= nil then warn_of_surplus() end
  clues.mesh_file = true
  local path = host.find_mesh(source)
  local function model(material) return rw.model { path, smooth = false, material = material } end
  model() -- so that a fault in the file is reported at this line
  return new_node(name, model)
end)

-- Materials and lights

define("material", 3, function(diffuse, specular, shininess)
  return rw.phong {
    diffuse = color(diffuse, "kd"),
    specular = color(specular, "ks"),
    shininess = max(number(shininess, "the shininess"), 0),
  }
end)

define("light", 3, function(position, intensity, falloff)
  falloff = color(falloff, "the falloff")
  if falloff[1] + falloff[2] + falloff[3] == 0 then
    warn_once("falloff", "gr.light: a falloff of {0, 0, 0} would divide by zero, so {1, 0, 0} is used")
    falloff[1] = 1
  end
  -- A diffuse surface sends back 1/pi of the light for each steradian, a factor that the course leaves out.
  intensity = color(intensity, "the colour", pi)
  return rw.point_light { position = vector(position, "the position"), intensity = intensity, falloff = falloff }
end)

-- Rendering

local grey = rw.phong { diffuse = 0.5 }
local scenes = {}

local function build(root)
  local order, built, on_path = dialect(), {}, {}
  local function group_of(node, depth)
    if built[node] or node.is_flat then return built[node] or false end
    if on_path[node] then fail("gr.render: " .. tostring(node) .. " is inside itself, in a cycle") end
    if depth >= host.max_depth then fail("gr.render: nodes nest deeper than the limit of " .. host.max_depth) end
    on_path[node] = true
    -- Every shape gets a material here, so none inherits one.
    local material, shape = node.material or grey, node.shape
    if type(shape) == "function" then shape = shape(material) end
    local group = { shape, name = node.name, material = material, matrix = node[order] or nil }
    for i, child in ipairs(node.children) do group[i + 1] = group_of(child, depth + 1) end
    built[node] = rw.group(group)
    return built[node]
  end
  return group_of(root, 1)
end

local function pixels(value, what)
  local count = floor(number(value, what))
  if count < 1 then refuse(what, "at least 1", value) end
  return count
end

local function camera(eye, view, up, fov)
  local longest = max(abs(view[1]), abs(view[2]), abs(view[3]))
  if longest == 0 then fail(call_name .. ": the view has zero length, so it gives no direction") end
  -- The target lies far enough away for rounding to leave the direction alone.
  local reach = max(1, abs(eye[1]), abs(eye[2]), abs(eye[3])) / longest
  local target = { eye[1] + reach * view[1], eye[2] + reach * view[2], eye[3] + reach * view[3] }
  return rw.camera { from = eye, to = target, up = up, fov = fov }
end

local function render(root, file, width, height, eye, view, up, fov, ambient, lights)
  checked_node(root, "the root")
  if type(file) ~= "string" then refuse("the picture's name", "a string", file) end
  local scene = {
    size = { pixels(width, "the width"), pixels(height, "the height") },
    camera = camera(vector(eye, "the eye"), vector(view, "the view"), vector(up, "up"), number(fov, "the fov")),
    ambient = color(ambient, "the ambient light"),
  }
  for i = 1, #list(lights, "the lights") do scene[i] = made_by_rw(lights[i], "a light", "light " .. i) end
  scene[#scene + 1] = build(root)
  scenes[#scenes + 1] = host.course_scene(rw.scene(scene), file)
end

define("render", 10, render)
define_method("render", 10, render)

return scenes

-- A round temple in the scene format of the CS488 course. One column is instanced ten times.
local marble = gr.material({0.85, 0.82, 0.74}, {0.15, 0.15, 0.15}, 20)
local copper = gr.material({0.25, 0.6, 0.52}, {0.4, 0.5, 0.45}, 30)
local gold = gr.material({0.9, 0.62, 0.12}, {0.9, 0.8, 0.5}, 40)
local sand = gr.material({0.86, 0.72, 0.52}, {0, 0, 0}, 0)

local function add(parent, node, material, size, position)
  node:scale(table.unpack(size))
  node:translate(table.unpack(position))
  node:set_material(material)
  parent:add_child(node)
end

local column = gr.node('column')
add(column, gr.cube('base'), marble, {0.7, 0.2, 0.7}, {-0.35, 0, -0.35})
add(column, gr.cylinder('shaft'), marble, {0.23, 1.6, 0.23}, {0, 1.6, 0})
add(column, gr.sphere('cushion'), marble, {0.35, 0.14, 0.35}, {0, 3.02, 0})
add(column, gr.cube('capital'), marble, {0.7, 0.15, 0.7}, {-0.35, 3.05, -0.35})

local scene = gr.node('scene')
for i = 1, 10 do
  local place = gr.node('column ' .. i)
  place:add_child(column)
  place:translate(0, 0, 2.6)
  place:rotate('y', 36 * i + 18)
  scene:add_child(place)
end
for step = 0, 2 do
  local radius = 3.2 + 0.4 * step
  add(scene, gr.cylinder('step'), marble, {radius, 0.1, radius}, {0, -0.1 - 0.2 * step, 0})
end
add(scene, gr.cylinder('lintel'), marble, {3.05, 0.2, 3.05}, {0, 3.4, 0})
add(scene, gr.cone('roof'), copper, {3.4, 1.4, 3.4}, {0, 3.6, 0})
add(scene, gr.sphere('finial'), gold, {0.2, 0.2, 0.2}, {0, 5.1, 0})
add(scene, gr.cube('plinth'), marble, {0.9, 0.7, 0.9}, {-0.45, 0, -0.45})
add(scene, gr.sphere('orb'), gold, {0.65, 0.65, 0.65}, {0, 1.35, 0})
add(scene, gr.cube('ground'), sand, {4000, 1, 4000}, {-2000, -1.6, -2000})

local sun = gr.light({-400, 380, 420}, {0.85, 0.78, 0.66}, {1, 0, 0})
local sky = gr.light({400, 300, 200}, {0.12, 0.16, 0.26}, {1, 0, 0})
gr.render(scene, 'temple.png', 800, 600, {0, 7.2, 19}, {0, -5.3, -19}, {0, 1, 0}, 26, {0.3, 0.31, 0.37}, {sun, sky})

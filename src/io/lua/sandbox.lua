-- Replaces the parts of Lua's library that reach outside the scene or differ from run to run.
local host = ...
local fail = host.fail
local globals, ipairs, load, pcall, rawget, select = _G, ipairs, load, pcall, rawget, select
local setmetatable, tostring, type = setmetatable, tostring, type
local concat, pack, floor, randomseed = table.concat, table.pack, math.floor, math.randomseed
local find, gmatch, gsub, match, sub = string.find, string.gmatch, string.gsub, string.match, string.sub
local loaded = { _G = _G, coroutine = coroutine, math = math, string = string, table = table, utf8 = utf8 }

getmetatable(host.stdout).__metatable = false
string.dump = nil
local _ENV = nil -- from here on, a scene's own globals cannot get in the way

local function confined(name, library)
  loaded[name] = setmetatable(library, {
    __index = function(_, key) fail(name .. "." .. tostring(key) .. " is not available to a scene") end,
  })
  globals[name] = library
end

-- Output

local LONGEST_LINE <const> = 4096
local unfinished_line = ""

local function write(...)
  local text = unfinished_line .. concat(pack(...))
  local start = 1
  while true do
    local line_end = find(text, "\n", start, true)
    if not line_end then break end
    host.print(sub(text, start, line_end - 1))
    start = line_end + 1
  end
  unfinished_line = sub(text, start)
  if #unfinished_line > LONGEST_LINE then write("\n") end
end

function globals.print(...)
  local values = pack(...)
  for i = 1, values.n do values[i] = tostring(values[i]) end
  write(concat(values, "\t"), "\n")
end

local console = {}
function console.write(_, ...) write(...) return console end
function console.flush() return console end

-- Files

local function missing(name) return "'" .. name .. "' is missing" end

local function open(name, mode)
  if mode and not match(mode, "^r[bt]?$") then fail("a scene cannot write files, only read them") end
  local path = host.find(name)
  if not path then return nil, missing(name), 2 end
  return host.open_copy(path, mode == "rb")
end

local function must_find(name) return host.find(name) or fail(missing(name)) end

confined("io", {
  open = open,
  lines = function(name, ...) return host.open_copy(must_find(name)):lines(...) end,
  close = function(file) return file:close() end,
  type = host.type,
  write = function(...) return console:write(...) end,
  flush = console.flush,
  stdout = console,
  stderr = console,
})

function globals.load(chunk, name, _, ...) return load(chunk, name, "t", ...) end

function globals.loadfile(name, _, ...)
  local path = host.find(name)
  if not path then return nil, missing(name) end
  local compiled, result = pcall(host.compile, path, ...)
  if compiled then return result end
  return nil, result
end

function globals.dofile(name) return host.compile(must_find(name))() end

local package = { loaded = loaded, preload = {}, path = "?.lua;?/init.lua" }
confined("package", package)

local function find_module(name)
  local stem = gsub(name, "([^./])%.", "%1/")
  local files = {}
  for template in gmatch(package.path, "[^;]+") do
    files[#files + 1] = gsub(template, "%?", { ["?"] = stem })
    local path = host.find(files[#files], true)
    if path then return path end
  end
  for _, file in ipairs(files) do host.find(file) end -- which refuses those that are out of bounds
  fail("module " .. missing(name) .. ": there is no " .. concat(files, " or "))
end

local loading = {}

function globals.require(name)
  if type(name) ~= "string" then fail("require takes a module's name") end
  if loaded[name] then return loaded[name] end
  if loading[name] then fail("module '" .. name .. "' requires itself, in a cycle") end
  local chunk = package.preload[name] or host.compile(find_module(name))
  loading[name] = true
  local _ <close> = setmetatable({}, { __close = function() loading[name] = nil end })
  loaded[name] = chunk(name) or loaded[name] or true
  return loaded[name]
end

-- These start from the folder of the file that calls them.
for _, name in ipairs { "dofile", "loadfile", "require" } do globals[name] = host.keeping_caller(globals[name]) end
for _, name in ipairs { "lines", "open" } do loaded.io[name] = host.keeping_caller(loaded.io[name]) end

-- The same in every run

confined("os", { time = function() return 0 end, clock = function() return 0 end })

function loaded.math.randomseed(seed, ...) return randomseed(floor(seed or 0), ...) end
randomseed(0)

-- Lua runs finalisers where the time limit cannot reach them.
function globals.setmetatable(value, ...)
  if select("#", ...) > 0 and type(...) == "table" and rawget(..., "__gc") ~= nil then
    fail("__gc is not available to a scene")
  end
  return setmetatable(value, ...)
end

return function()
  if unfinished_line ~= "" then write("\n") end
end

---@meta
-- Raywright's scene API, for the Lua language server. scenes.md and animation.md are the reference.

rw = {}

---@alias rw.Vector number[] x, y and z.
---@alias rw.Color number|number[]|string A grey, linear {r, g, b}, or sRGB "#rrggbb".
---@alias rw.Contents rw.Item|rw.Contents[]|false

---@class rw.Item
---@class rw.Material
---@class rw.Texture
---@class rw.Camera
---@class rw.Environment
---@class rw.Scene
---@class rw.Animation

---@class rw.Placement
---@field matrix? number[][] Three rows of four numbers, applied first.
---@field scale? number|rw.Vector
---@field rotate? rw.Vector Degrees about x, then y, then z.
---@field translate? rw.Vector
---@field material? rw.Material Inherited by whatever inside has none.
---@field name? string

---@class rw.Surface
---@field emission? rw.Color|rw.Texture Radiance from the front.
---@field two_sided? boolean Whether the back emits too.
---@field normal_map? rw.Texture
---@field normal_scale? number

---@class rw.Inside
---@field absorption? rw.Color For each unit of length.
---@field scattering? rw.Color For each unit of length.
---@field priority? integer Where solids overlap, the higher one has the space.

---@class rw.Layout
---@field scale? number|number[] Multiplies (u, v).
---@field offset? number|number[] Is then added.

---@class rw.SceneKeys
---@field [integer] rw.Contents|rw.Camera|rw.Environment
---@field camera? rw.Camera Without one, the scene is framed automatically.
---@field size? integer[] Width and height.
---@field ambient? rw.Color For the classic methods.
---@field material? rw.Material

---Shapes, lights, an environment and a camera.
---@param keys rw.SceneKeys
---@return rw.Scene
function rw.scene(keys) end

---@class rw.StudioKeys: rw.SceneKeys
---@field up? "x"|"y"|"z"

---A scene in the studio that a model gets.
---@param keys rw.StudioKeys
---@return rw.Scene
function rw.studio(keys) end

---@class rw.GroupKeys: rw.Placement
---@field [integer] rw.Contents

---Places shapes, groups and lights together.
---@param keys rw.GroupKeys
---@return rw.Item
function rw.group(keys) end

---@class rw.UnionKeys: rw.Placement
---@field [integer] rw.Contents

---All that is in any of the solids.
---@param keys rw.UnionKeys
---@return rw.Item
function rw.union(keys) end

---@class rw.IntersectionKeys: rw.Placement
---@field [integer] rw.Contents

---All that is in each of the solids.
---@param keys rw.IntersectionKeys
---@return rw.Item
function rw.intersection(keys) end

---@class rw.DifferenceKeys: rw.Placement
---@field [integer] rw.Contents

---The first solid, less all the others.
---@param keys rw.DifferenceKeys
---@return rw.Item
function rw.difference(keys) end

---@class rw.SphereKeys: rw.Placement
---@field center? rw.Vector
---@field radius? number

---@param keys rw.SphereKeys
---@return rw.Item
function rw.sphere(keys) end

---@class rw.EllipsoidKeys: rw.Placement
---@field center? rw.Vector
---@field radii rw.Vector

---@param keys rw.EllipsoidKeys
---@return rw.Item
function rw.ellipsoid(keys) end

---@class rw.BoxKeys: rw.Placement
---@field min rw.Vector
---@field max rw.Vector

---@param keys rw.BoxKeys
---@return rw.Item
function rw.box(keys) end

---@class rw.CylinderKeys: rw.Placement
---@field from rw.Vector
---@field to rw.Vector
---@field radius number
---@field caps? boolean Whether the ends are closed; true by default.

---@param keys rw.CylinderKeys
---@return rw.Item
function rw.cylinder(keys) end

---@class rw.ConeKeys: rw.Placement
---@field from rw.Vector
---@field to rw.Vector
---@field radius number At `from`.
---@field top_radius? number At `to`.
---@field caps? boolean Whether the ends are closed; true by default.

---@param keys rw.ConeKeys
---@return rw.Item
function rw.cone(keys) end

---@class rw.DiskKeys: rw.Placement
---@field center? rw.Vector
---@field normal? rw.Vector
---@field radius number
---@field inner_radius? number

---@param keys rw.DiskKeys
---@return rw.Item
function rw.disk(keys) end

---@class rw.QuadKeys: rw.Placement
---@field corner rw.Vector
---@field u rw.Vector
---@field v rw.Vector

---A parallelogram, whose front faces cross(u, v).
---@param keys rw.QuadKeys
---@return rw.Item
function rw.quad(keys) end

---@class rw.TorusKeys: rw.Placement
---@field major number
---@field minor number

---Around the y axis.
---@param keys rw.TorusKeys
---@return rw.Item
function rw.torus(keys) end

---@class rw.ParaboloidKeys: rw.Placement
---@field from rw.Vector
---@field to rw.Vector
---@field radius number At `to`.
---@field caps? boolean Whether the ends are closed; true by default.

---With its tip at `from`.
---@param keys rw.ParaboloidKeys
---@return rw.Item
function rw.paraboloid(keys) end

---@class rw.HyperboloidKeys: rw.Placement
---@field from rw.Vector
---@field to rw.Vector
---@field radius number At both ends.
---@field waist? number The least radius.
---@field gap? number The distance between the tips.
---@field caps? boolean Whether the ends are closed; true by default.

---Of one sheet, with `waist`, or of two, with `gap`.
---@param keys rw.HyperboloidKeys
---@return rw.Item
function rw.hyperboloid(keys) end

---@class rw.QuadricKeys: rw.Placement
---@field xx? number
---@field yy? number
---@field zz? number
---@field xy? number
---@field xz? number
---@field yz? number
---@field x? number
---@field y? number
---@field z? number
---@field c? number
---@field min rw.Vector
---@field max rw.Vector
---@field caps? boolean Whether the ends are closed; true by default.

---The solid where a polynomial is at most 0, cut to a box.
---@param keys rw.QuadricKeys
---@return rw.Item
function rw.quadric(keys) end

---@class rw.ImplicitKeys: rw.Placement
---@field [1] string
---@field min rw.Vector
---@field max rw.Vector

---The solid where a formula in x, y and z is at most 0, cut to a box.
---@param keys rw.ImplicitKeys
---@return rw.Item
function rw.implicit(keys) end

---@class rw.CurveKeys: rw.Placement
---@field points rw.Vector[]
---@field radius number|number[] One, or one for each point.
---@field basis? "bezier"|"bspline"|"nurbs"
---@field degree? integer 3 by default.
---@field knots? number[]
---@field weights? number[]

---All that lies within a radius of a curve.
---@param keys rw.CurveKeys
---@return rw.Item
function rw.curve(keys) end

---@class rw.MeshKeys: rw.Placement
---@field vertices rw.Vector[]
---@field faces integer[][] Polygons, with indices from 1.
---@field smooth? boolean|number Or the angle below which edges are smooth.
---@field uvs? number[][] For each vertex, or for each corner.
---@field colors? rw.Color[] For each vertex, or for each corner.

---@param keys rw.MeshKeys
---@return rw.Item
function rw.mesh(keys) end

---@class rw.ModelKeys: rw.Placement
---@field [1] string
---@field smooth? boolean|number Or the angle below which edges are smooth.

---A model file. Its `material` replaces the file's own.
---@param keys rw.ModelKeys
---@return rw.Item
function rw.model(keys) end

---@class rw.SubdivisionKeys: rw.Placement
---@field [1] rw.Item
---@field scheme? "catmull-clark"|"loop"
---@field levels? integer Refines ahead of time.
---@field creases? { [integer]: integer, sharpness: number? }[] Paths of vertices.

---The limit surface of a mesh or model.
---@param keys rw.SubdivisionKeys
---@return rw.Item
function rw.subdivision(keys) end

---@class rw.DiffuseKeys: rw.Surface
---@field color? rw.Color|rw.Texture
---@field catches_shadows? boolean The camera sees only the shadows on it.

---@param keys rw.DiffuseKeys
---@return rw.Material
function rw.diffuse(keys) end

---@class rw.MirrorKeys: rw.Surface
---@field color? rw.Color|rw.Texture

---@param keys rw.MirrorKeys
---@return rw.Material
function rw.mirror(keys) end

---@class rw.MetalKeys: rw.Surface
---@field color? rw.Color|rw.Texture
---@field roughness? number|rw.Texture

---@param keys rw.MetalKeys
---@return rw.Material
function rw.metal(keys) end

---@class rw.GlassKeys: rw.Surface, rw.Inside
---@field ior? number
---@field roughness? number|rw.Texture

---@param keys rw.GlassKeys
---@return rw.Material
function rw.glass(keys) end

---@class rw.TranslucentKeys: rw.Surface
---@field color? rw.Color|rw.Texture
---@field transmit? rw.Color

---A thin sheet that lets diffuse light through.
---@param keys rw.TranslucentKeys
---@return rw.Material
function rw.translucent(keys) end

---@class rw.PbrKeys: rw.Surface, rw.Inside
---@field color? rw.Color|rw.Texture
---@field metallic? number|rw.Texture
---@field roughness? number|rw.Texture
---@field ior? number
---@field transmission? number|rw.Texture
---@field solid? boolean Whether it refracts, or is a thin wall.
---@field specular? number|rw.Texture
---@field specular_color? rw.Color|rw.Texture
---@field sheen? rw.Color|rw.Texture
---@field sheen_roughness? number|rw.Texture
---@field clear_coat? number|rw.Texture
---@field clear_coat_roughness? number|rw.Texture
---@field clear_coat_normal_map? rw.Texture
---@field alpha? number
---@field alpha_cutoff? number

---glTF's metallic-roughness model, with its extensions.
---@param keys rw.PbrKeys
---@return rw.Material
function rw.pbr(keys) end

---@class rw.PhongKeys: rw.Surface
---@field diffuse? rw.Color|rw.Texture
---@field specular? rw.Color
---@field shininess? number
---@field mirror? rw.Color
---@field transmit? rw.Color
---@field ior? number

---@param keys rw.PhongKeys
---@return rw.Material
function rw.phong(keys) end

---@class rw.ImageKeys: rw.Layout
---@field [1] string
---@field wrap? "repeat"|"clamp"|"mirror"
---@field nearest? boolean Whether pixels are squares.

---A picture file.
---@param keys rw.ImageKeys
---@return rw.Texture
function rw.image(keys) end

---@class rw.CheckerKeys: rw.Layout
---@field [1] rw.Color?
---@field [2] rw.Color?

---Two by two squares of two colours.
---@param keys rw.CheckerKeys
---@return rw.Texture
function rw.checker(keys) end

---@class rw.PointLightKeys
---@field position rw.Vector
---@field intensity rw.Color For each steradian.
---@field falloff? rw.Vector Constant, linear and quadratic terms.

---@param keys rw.PointLightKeys
---@return rw.Item
function rw.point_light(keys) end

---@class rw.SpotLightKeys: rw.PointLightKeys
---@field to? rw.Vector
---@field angle? number From the axis to the edge.
---@field softness? number The share of the angle that fades.

---@param keys rw.SpotLightKeys
---@return rw.Item
function rw.spot_light(keys) end

---@class rw.SunKeys
---@field direction rw.Vector That the light travels.
---@field irradiance rw.Color
---@field angle? number Across its disk.

---@param keys rw.SunKeys
---@return rw.Item
function rw.sun(keys) end

---@class rw.EnvironmentKeys
---@field color? rw.Color Multiplies the image, if there is one.
---@field image? string An equirectangular picture.
---@field rotate? number Degrees about y.

---@param keys rw.EnvironmentKeys
---@return rw.Environment
function rw.environment(keys) end

---@class rw.LensKeys
---@field to? rw.Vector
---@field up? rw.Vector
---@field fov? number Vertical.
---@field height? number Makes it orthographic.
---@field aperture? number The lens's diameter.
---@field focus? number The distance that is sharp.

---@class rw.CameraKeys: rw.LensKeys
---@field from rw.Vector

---@param keys rw.CameraKeys
---@return rw.Camera
function rw.camera(keys) end

---@class rw.AnimationKeys
---@field [1] fun(t: number): rw.Scene From the time, in seconds.
---@field seconds number
---@field fps? number

---@param keys rw.AnimationKeys
---@return rw.Animation
function rw.animation(keys) end

---@class rw.CameraPathKeys: rw.LensKeys
---@field points rw.Vector[]
---@field at number The share of the way, from 0 to 1.
---@field targets? rw.Vector[] One for each point, in place of `to`.
---@field linear? boolean

---@param keys rw.CameraPathKeys
---@return rw.Camera
function rw.camera_path(keys) end

---@class rw.ShatterKeys: rw.Placement
---@field [1] rw.Item
---@field pieces? integer|"parts"
---@field seed? integer
---@field inside? rw.Material Of the new faces.
---@field from? rw.Vector What the pieces move away from.
---@field spread? number By this many times their distance.
---@field spin? number Degrees.
---@field drop? number
---@field floor? number The y that none sinks below.

---@param keys rw.ShatterKeys
---@return rw.Item
function rw.shatter(keys) end

---@alias rw.Blendable number|number[]|string
---@alias rw.EaseName "linear"|"smooth"|"accelerate"|"decelerate"|"overshoot"|"bounce"|"step"
---@alias rw.Ease rw.EaseName|fun(share: number): number

---@type table<rw.EaseName, fun(share: number): number>
rw.ease = {}

---@param a rw.Blendable
---@param b rw.Blendable
---@param share number Of b.
---@return any
function rw.mix(a, b, share) end

---@param frames { [integer]: { [1]: number, [2]: rw.Blendable, ease?: rw.Ease }, ease?: rw.Ease }
---@return fun(t: number): any
function rw.keyframes(frames) end

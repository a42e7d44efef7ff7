---@meta
-- Raywright's scene API, for the Lua language server. scenes.md and animation.md are the reference.

rw = {}

---What `--set NAME=VALUE` gave.
---@type table<string, number|string>
rw.params = {}

---@class rw.Item
---@field bounds { min: rw.Vector, max: rw.Vector, size: rw.Vector, center: rw.Vector }
---@field parts string[] The names in it.

---@alias rw.Vector number[] x, y and z.
---@alias rw.Color number|number[]|string A grey, linear {r, g, b}, or sRGB "#rrggbb".
---@alias rw.Size integer[] Width and height.
---@alias rw.File string A path, from the file that names it.
---@alias rw.Contents rw.Item|rw.Contents[]|false
---@alias rw.Crease { [integer]: integer, sharpness: number? }
---@alias rw.SceneAtTime fun(t: number): rw.Scene

-- generated: annotations

---@class rw.Item
---@class rw.Material
---@class rw.Texture
---@class rw.Medium
---@class rw.Volume
---@class rw.Camera
---@class rw.Environment
---@class rw.Scene
---@class rw.Animation

---@class rw.Lens
---@field to? rw.Vector What it looks at. By default, {0,0,0}.
---@field up? rw.Vector By default, {0,1,0}.
---@field fov? number Vertical. By default, 30.
---@field height? number In place of that, for an orthographic view that sees this much.
---@field aperture? number The lens's diameter. By default, 0.
---@field focus? number The distance that is sharp; by default, that of `to`.
---@field near? number What is less far ahead is not seen, but still casts shadows. By default, 0.
---@field far? number Nor is what is farther.
---@field move? rw.Vector How far it goes while the shutter is open, with its target. By default, {0,0,0}.
---@field pan? rw.Vector How much farther the target goes. By default, {0,0,0}.

---@class rw.Placement
---@field matrix? number[][] Any affine transform: three rows of four numbers, and perhaps {0, 0, 0, 1}.
---@field scale? number|rw.Vector Negative mirrors, and zero is an error. By default, {1,1,1}.
---@field rotate? rw.Vector About x, then y, then z. By default, {0,0,0}.
---@field translate? rw.Vector By default, {0,0,0}.
---@field move? rw.Vector Added to `translate` while the shutter is open, which [blurs](#motion-blur) it. By default, {0,0,0}.
---@field turn? rw.Vector Added to `rotate` meanwhile. By default, {0,0,0}.
---@field material? rw.Material Inherited by whatever inside has none of its own.
---@field interior? rw.Medium The medium inside. With no `material` beside it, the surface itself is not seen.
---@field exterior? rw.Medium The medium that rays come out into, and whose index is outside, in place of air or the solid around it.
---@field name? string A label.

---@class rw.Settings
---@field camera? rw.Camera Without one, the scene is framed automatically.
---@field size? rw.Size Of the picture: {width, height}.
---@field ambient? rw.Color Light that the classic methods add. By default, 0.
---@field material? rw.Material For whatever has none of its own.

---@class rw.Surface
---@field emission? rw.Color|rw.Texture Radiance from the front. Any shape can be a light. By default, 0.
---@field two_sided? boolean Whether the back emits too. By default, false.
---@field alpha? number|rw.Texture The share of rays that meet the surface; the rest go on as if it were not there. By default, 1.
---@field alpha_cutoff? number Rounds that to none or all. With either key, the alpha of a `color` image multiplies it. By default, 0.
---@field normal_map? rw.Texture Normals: red along u, green along v.
---@field normal_scale? number Multiplies their slopes. By default, 1.
---@field bump? rw.Texture Heights, whose slopes bend the normals. Nothing moves, and a sharp step does not show.
---@field bump_scale? number Multiplies them, to give the scene's units. By default, 1.

---@class rw.SceneKeys: rw.Settings
---@field [integer] rw.Contents|rw.Camera|rw.Environment

---A scene that is complete in itself.
---@param keys rw.SceneKeys
---@return rw.Scene
function rw.scene(keys) end

---@class rw.StudioKeys: rw.Settings
---@field [integer] rw.Contents|rw.Camera|rw.Environment
---@field up? "x"|"y"|"z" By default, "y".

---A scene, set in the studio that a model gets.
---@param keys rw.StudioKeys
---@return rw.Scene
function rw.studio(keys) end

---@class rw.GroupKeys: rw.Placement
---@field [integer] rw.Contents

---Places things together.
---@param keys rw.GroupKeys
---@return rw.Item
function rw.group(keys) end

---@class rw.PartsKeys: rw.Placement
---@field [1] rw.Item
---@field only? string|string[] Patterns, with * and ?, of the parts to keep; by default, all.
---@field hide? string|string[] Likewise, of those to leave out.

---Those parts of a model or a group whose names match a pattern, where they stand.
---@param keys rw.PartsKeys
---@return rw.Item
function rw.parts(keys) end

---@class rw.UnionKeys: rw.Placement
---@field [integer] rw.Contents

---All that is in any of them.
---@param keys rw.UnionKeys
---@return rw.Item
function rw.union(keys) end

---@class rw.IntersectionKeys: rw.Placement
---@field [integer] rw.Contents

---All that is in each of them.
---@param keys rw.IntersectionKeys
---@return rw.Item
function rw.intersection(keys) end

---@class rw.DifferenceKeys: rw.Placement
---@field [integer] rw.Contents

---The first, less all the others.
---@param keys rw.DifferenceKeys
---@return rw.Item
function rw.difference(keys) end

---@class rw.SphereKeys: rw.Placement
---@field center? rw.Vector By default, {0,0,0}.
---@field radius? number By default, 1.

---@param keys rw.SphereKeys
---@return rw.Item
function rw.sphere(keys) end

---@class rw.EllipsoidKeys: rw.Placement
---@field center? rw.Vector By default, {0,0,0}.
---@field radii number|rw.Vector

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
---@field caps? boolean Whether its ends are closed. By default, true.

---@param keys rw.CylinderKeys
---@return rw.Item
function rw.cylinder(keys) end

---@class rw.ConeKeys: rw.Placement
---@field from rw.Vector
---@field to rw.Vector
---@field radius number At `from`.
---@field caps? boolean Whether its ends are closed. By default, true.
---@field top_radius? number At `to`. By default, 0.

---@param keys rw.ConeKeys
---@return rw.Item
function rw.cone(keys) end

---@class rw.DiskKeys: rw.Placement
---@field center? rw.Vector By default, {0,0,0}.
---@field normal? rw.Vector By default, {0,1,0}.
---@field radius number
---@field inner_radius? number By default, 0.

---@param keys rw.DiskKeys
---@return rw.Item
function rw.disk(keys) end

---@class rw.QuadKeys: rw.Placement
---@field corner rw.Vector
---@field u rw.Vector An edge.
---@field v rw.Vector The other.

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
---@field caps? boolean Whether its ends are closed. By default, true.

---With its tip at `from`.
---@param keys rw.ParaboloidKeys
---@return rw.Item
function rw.paraboloid(keys) end

---@class rw.HyperboloidKeys: rw.Placement
---@field from rw.Vector
---@field to rw.Vector
---@field radius number At both ends.
---@field caps? boolean Whether its ends are closed. By default, true.
---@field waist? number The least radius of one sheet.
---@field gap? number The distance between two.

---It has either a `waist` or a `gap`.
---@param keys rw.HyperboloidKeys
---@return rw.Item
function rw.hyperboloid(keys) end

---@class rw.QuadricKeys: rw.Placement
---@field xx? number By default, 0.
---@field yy? number By default, 0.
---@field zz? number By default, 0.
---@field yz? number By default, 0.
---@field xz? number By default, 0.
---@field xy? number By default, 0.
---@field x? number By default, 0.
---@field y? number By default, 0.
---@field z? number By default, 0.
---@field c? number By default, 0.
---@field min rw.Vector
---@field max rw.Vector
---@field caps? boolean Without them, it is the bare surface. By default, true.

---The solid where a polynomial with these coefficients is at most 0, cut to a box.
---@param keys rw.QuadricKeys
---@return rw.Item
function rw.quadric(keys) end

---@class rw.ImplicitKeys: rw.Placement
---@field [1] string
---@field min rw.Vector
---@field max rw.Vector

---The solid where a formula is at most 0, cut to a box.
---@param keys rw.ImplicitKeys
---@return rw.Item
function rw.implicit(keys) end

---@class rw.CurveKeys: rw.Placement
---@field points rw.Vector[]
---@field radius number|number[] One, or one for each point.
---@field basis? "bezier"|"bspline"|"nurbs" By default, "bezier".
---@field degree? integer By default, 3.
---@field knots? number[]
---@field weights? number[] One for each point.

---All that lies within a radius of a curve.
---@param keys rw.CurveKeys
---@return rw.Item
function rw.curve(keys) end

---@class rw.NurbsSurfaceKeys: rw.Placement
---@field points rw.Vector[][] A row along v for each place along u.
---@field u_degree? integer By default, 3.
---@field v_degree? integer By default, 3.
---@field u_knots? number[]
---@field v_knots? number[]
---@field weights? number[][] In rows, as the points are.

---A NURBS surface.
---@param keys rw.NurbsSurfaceKeys
---@return rw.Item
function rw.nurbs_surface(keys) end

---@class rw.BezierPatchesKeys: rw.Placement
---@field points rw.Vector[]
---@field patches? integer[][] Each is 16 indices of points; without this, the points go by sixteens.

---Bicubic Bézier patches.
---@param keys rw.BezierPatchesKeys
---@return rw.Item
function rw.bezier_patches(keys) end

---@class rw.MeshKeys: rw.Placement
---@field vertices rw.Vector[]
---@field faces integer[][] Each is a list of indices.
---@field smooth? boolean|number Or the angle below which edges are. By default, false.
---@field uvs? number[][] For each vertex, or for each corner.
---@field colors? rw.Color[] For each vertex, or for each corner.

---Polygons.
---@param keys rw.MeshKeys
---@return rw.Item
function rw.mesh(keys) end

---@class rw.ModelKeys: rw.Placement
---@field [1] rw.File
---@field smooth? boolean|number Or the angle below which edges are. By default, true.

---A model file.
---@param keys rw.ModelKeys
---@return rw.Item
function rw.model(keys) end

---@class rw.SubdivisionKeys: rw.Placement
---@field [1] rw.Item
---@field scheme? "catmull-clark"|"loop" By default, "catmull-clark".
---@field levels? integer Refines it ahead of time.
---@field creases? rw.Crease[] Paths of vertices.

---The limit surface of a mesh or a model.
---@param keys rw.SubdivisionKeys
---@return rw.Item
function rw.subdivision(keys) end

---@class rw.DiffuseKeys: rw.Surface
---@field color? rw.Color|rw.Texture By default, 0.8.
---@field catches_shadows? boolean The camera sees only the shadows on it. By default, false.

---Lambertian, on both sides.
---@param keys rw.DiffuseKeys
---@return rw.Material
function rw.diffuse(keys) end

---@class rw.MirrorKeys: rw.Surface
---@field color? rw.Color|rw.Texture By default, 1.

---The same reflectance at every angle.
---@param keys rw.MirrorKeys
---@return rw.Material
function rw.mirror(keys) end

---@class rw.MetalKeys: rw.Surface
---@field color? rw.Color|rw.Texture By default, 0.8.
---@field roughness? number|rw.Texture By default, 0.25.

---Tinted head-on, and white at grazing angles.
---@param keys rw.MetalKeys
---@return rw.Material
function rw.metal(keys) end

---@class rw.PbrKeys: rw.Surface
---@field color? rw.Color|rw.Texture By default, 0.8.
---@field metallic? number|rw.Texture By default, 0.
---@field roughness? number|rw.Texture By default, 0.5.
---@field ior? number By default, 1.5.
---@field specular? number|rw.Texture Scales the gloss of what is not metal. By default, 1.
---@field specular_color? rw.Color|rw.Texture Scales that gloss head-on. By default, 1.
---@field transmission? number|rw.Texture How much of the base is clear. By default, 0.
---@field solid? boolean Whether that refracts, or is a thin wall. By default, false.
---@field dispersion? number Splits light into colours: 20 over the Abbe number. Glass has about 0.3. By default, 0.
---@field absorption? rw.Color For each unit of length inside. By default, 0.
---@field scattering? rw.Color For each unit of length inside. By default, 0.
---@field priority? integer Where solids overlap, the higher one has the space. By default, 0.
---@field diffuse_transmission? number|rw.Texture How much of the diffuse light goes on through, as in a leaf. By default, 0.
---@field diffuse_transmission_color? rw.Color|rw.Texture By default, 1.
---@field anisotropy? number|rw.Texture Stretches highlights along u, as on brushed metal. By default, 0.
---@field anisotropy_rotation? number Turns them towards v, in degrees. By default, 0.
---@field anisotropy_map? rw.Texture Directions to turn in place of u: red along u, green along v.
---@field iridescence? number|rw.Texture How much has a thin film on it, as of soap or oil. By default, 0.
---@field iridescence_thickness? number|rw.Texture In nanometres. By default, 400.
---@field iridescence_ior? number By default, 1.3.
---@field sheen? rw.Color|rw.Texture The colour of cloth at grazing angles. By default, 0.
---@field sheen_roughness? number|rw.Texture By default, 0.
---@field clear_coat? number|rw.Texture A varnish. By default, 0.
---@field clear_coat_roughness? number|rw.Texture By default, 0.
---@field clear_coat_normal_map? rw.Texture

---glTF's metallic-roughness model, with its extensions.
---@param keys rw.PbrKeys
---@return rw.Material
function rw.pbr(keys) end

---@class rw.GlassKeys: rw.Surface
---@field ior? number By default, 1.5.
---@field roughness? number|rw.Texture By default, 0.
---@field dispersion? number Splits light into colours: 20 over the Abbe number. Glass has about 0.3. By default, 0.
---@field absorption? rw.Color For each unit of length inside. By default, 0.
---@field scattering? rw.Color For each unit of length inside. By default, 0.
---@field priority? integer Where solids overlap, the higher one has the space. By default, 0.

---A clear or cloudy solid, with exact Fresnel terms.
---@param keys rw.GlassKeys
---@return rw.Material
function rw.glass(keys) end

---@class rw.TranslucentKeys: rw.Surface
---@field color? rw.Color|rw.Texture What it scatters back. By default, 0.4.
---@field transmit? rw.Color|rw.Texture What it scatters onwards. By default, 0.4.

---A thin sheet that lets diffuse light through.
---@param keys rw.TranslucentKeys
---@return rw.Material
function rw.translucent(keys) end

---@class rw.DiffuseTransmissionKeys: rw.Surface
---@field color? rw.Color|rw.Texture By default, 0.8.

---A thin sheet that diffuses light onwards and reflects none, to blend with others.
---@param keys rw.DiffuseTransmissionKeys
---@return rw.Material
function rw.diffuse_transmission(keys) end

---@class rw.PhongKeys: rw.Surface
---@field diffuse? rw.Color|rw.Texture By default, 0.8.
---@field specular? rw.Color By default, 0.
---@field shininess? number By default, 25.
---@field mirror? rw.Color By default, 0.
---@field transmit? rw.Color By default, 0.
---@field ior? number By default, 1.5.

---The classic model.
---@param keys rw.PhongKeys
---@return rw.Material
function rw.phong(keys) end

---@class rw.ConductorKeys: rw.Surface
---@field eta? rw.Color The index's real part. By default, {1.658,0.88,0.521}.
---@field k? rw.Color Its imaginary part. By default, {9.224,6.27,4.837}.
---@field color? rw.Color|rw.Texture Tints it. By default, 1.
---@field roughness? number|rw.Texture By default, 0.
---@field roughness_v? number|rw.Texture Unless 0, that along v, and `roughness` is along u. By default, 0.
---@field beckmann? boolean Beckmann's distribution in place of GGX, whose highlights have a halo. By default, false.

---A metal by its measured index; aluminium by default.
---@param keys rw.ConductorKeys
---@return rw.Material
function rw.conductor(keys) end

---@class rw.PlasticKeys: rw.Surface
---@field color? rw.Color|rw.Texture Of the base. By default, 0.8.
---@field ior? number By default, 1.5.
---@field roughness? number|rw.Texture By default, 0.
---@field roughness_v? number|rw.Texture Unless 0, that along v, and `roughness` is along u. By default, 0.
---@field beckmann? boolean Beckmann's distribution in place of GGX, whose highlights have a halo. By default, false.
---@field gloss? rw.Color|rw.Texture Tints what the coat reflects. By default, 1.

---A matte base under a clear coat, which deepens its colour.
---@param keys rw.PlasticKeys
---@return rw.Material
function rw.plastic(keys) end

---@class rw.ThinGlassKeys: rw.Surface
---@field color? rw.Color|rw.Texture Tints what goes through. By default, 1.
---@field gloss? rw.Color|rw.Texture Tints what it reflects. By default, 1.
---@field ior? number By default, 1.5.

---A smooth pane, made of one surface.
---@param keys rw.ThinGlassKeys
---@return rw.Material
function rw.thin_glass(keys) end

---@class rw.PrincipledKeys: rw.Surface
---@field color? rw.Color|rw.Texture By default, 0.8.
---@field metallic? number|rw.Texture By default, 0.
---@field roughness? number|rw.Texture By default, 0.5.
---@field ior? number By default, 1.5.
---@field specular_tint? number|rw.Texture Gives the gloss the colour's hue. By default, 0.
---@field anisotropy? number|rw.Texture By default, 0.
---@field flatness? number|rw.Texture Makes it look as if light scattered within. By default, 0.
---@field transmission? number|rw.Texture How much of what is not metal is glass. By default, 0.
---@field sheen? number|rw.Texture By default, 0.
---@field sheen_tint? number|rw.Texture By default, 0.
---@field clear_coat? number|rw.Texture By default, 0.
---@field clear_coat_gloss? number|rw.Texture By default, 0.

---Disney's model, as Mitsuba has it. `pbr` keeps energy better.
---@param keys rw.PrincipledKeys
---@return rw.Material
function rw.principled(keys) end

---@class rw.HairKeys: rw.Surface
---@field color? rw.Color|rw.Texture Of a whole head of it. By default, {0.2,0.08,0.03}.
---@field roughness? number|rw.Texture Along the fibre. By default, 0.3.
---@field azimuthal_roughness? number|rw.Texture Around it. By default, 0.3.
---@field tilt? number Of its scales, in degrees. By default, 2.
---@field ior? number By default, 1.55.

---Fibres of hair or fur, for curves.
---@param keys rw.HairKeys
---@return rw.Material
function rw.hair(keys) end

---@class rw.BlendKeys
---@field [1] rw.Material
---@field [2] rw.Material
---@field share? number|rw.Texture Of the second. By default, 0.5.

---Part of one material, and the rest of another.
---@param keys rw.BlendKeys
---@return rw.Material
function rw.blend(keys) end

---@class rw.PresetKeys
---@field [1] "plastic"|"matte"|"clay"|"ceramic"|"steel"|"chrome"|"gold"|"copper"|"glass"|"frosted"|"resin"|"wax"
---@field color? rw.Color In place of its own.
---@field size? number Of what it is for, which says how deeply glass and wax are tinted. By default, 1.

---One of the studio's materials, as `--material` names them.
---@param keys rw.PresetKeys
---@return rw.Material
function rw.preset(keys) end

---@class rw.ImageKeys
---@field [1] rw.File PNG, JPEG, WebP, BMP, TGA, TIFF or KTX2; or EXR, HDR or PFM.
---@field scale? number|number[] Multiplies the surface's (u, v). By default, 1.
---@field offset? number|number[] Is then added. By default, 0.
---@field wrap? "repeat"|"clamp"|"mirror" What lies beyond its edges. By default, "repeat".
---@field nearest? boolean Whether pixels are squares. By default, false.
---@field channel? "all"|"red"|"green"|"blue"|"alpha" One alone gives a grey. By default, "all".
---@field encoding? "by-use"|"srgb"|"linear" Of 8-bit pixels. By use, it is sRGB for a colour and else linear. By default, "by-use".

---A picture.
---@param keys rw.ImageKeys
---@return rw.Texture
function rw.image(keys) end

---@class rw.CheckerKeys
---@field [1] rw.Color|rw.Texture? At (0, 0). By default, 0.8.
---@field [2] rw.Color|rw.Texture? By default, 0.1.
---@field scale? number|number[] Multiplies the surface's (u, v). By default, 1.
---@field offset? number|number[] Is then added. By default, 0.

---Two by two squares.
---@param keys rw.CheckerKeys
---@return rw.Texture
function rw.checker(keys) end

---@class rw.GridKeys
---@field [1] rw.Color|rw.Texture? By default, 0.8.
---@field [2] rw.Color|rw.Texture? By default, 0.1.
---@field width? number Of a line, as a share of the square's. By default, 0.1.
---@field softness? number The share of that over which it fades, as a `bump` needs. By default, 0.
---@field scale? number|number[] Multiplies the surface's (u, v). By default, 1.
---@field offset? number|number[] Is then added. By default, 0.

---A square with lines along its edges.
---@param keys rw.GridKeys
---@return rw.Texture
function rw.grid(keys) end

---@class rw.NoiseKeys
---@field [1] rw.Color|rw.Texture? By default, 0.
---@field [2] rw.Color|rw.Texture? By default, 1.
---@field size? number Of the largest blotches. By default, 1.
---@field octaves? integer How many sizes there are, each half the last. By default, 4.
---@field gain? number How strong each is beside the last. By default, 0.5.
---@field seed? integer By default, 0.

---Clouds of two colours that fill the scene's space, and need no (u, v).
---@param keys rw.NoiseKeys
---@return rw.Texture
function rw.noise(keys) end

---@class rw.ScaledKeys
---@field [1] rw.Color|rw.Texture
---@field [2] rw.Color|rw.Texture

---One texture times another, or times a colour.
---@param keys rw.ScaledKeys
---@return rw.Texture
function rw.scaled(keys) end

---@class rw.MixedKeys
---@field [1] rw.Color|rw.Texture
---@field [2] rw.Color|rw.Texture
---@field share? number|rw.Texture Of the second. By default, 0.5.

---Part of one texture or colour, and the rest of another.
---@param keys rw.MixedKeys
---@return rw.Texture
function rw.mixed(keys) end

---@class rw.PowerKeys
---@field [1] rw.Color|rw.Texture
---@field [2] number

---A texture to a power, such as a gamma.
---@param keys rw.PowerKeys
---@return rw.Texture
function rw.power(keys) end

---@class rw.GreyKeys
---@field [1] rw.Color|rw.Texture
---@field weights? rw.Color Of its channels. By default, {0.2126,0.7152,0.0722}.

---A texture's brightness.
---@param keys rw.GreyKeys
---@return rw.Texture
function rw.grey(keys) end

---@class rw.MediumKeys
---@field absorption? rw.Color For each unit of length inside. By default, 0.
---@field scattering? rw.Color For each unit of length inside. By default, 0.
---@field priority? integer Where solids overlap, the higher one has the space. By default, 0.
---@field anisotropy? number From scattering back, through evenly, to onwards. By default, 0.
---@field emission? rw.Color The radiance of what absorbs. By default, 0.
---@field density? rw.Volume Multiplies `absorption` and `scattering`.
---@field glow? rw.Volume Multiplies `emission`.
---@field ior? number Inside a material that refracts, the material's counts. By default, 1.

---Fog, smoke or a liquid, for a shape's `interior` or `exterior`.
---@param keys rw.MediumKeys
---@return rw.Medium
function rw.medium(keys) end

---@class rw.VolumeKeys
---@field [1] rw.File? NanoVDB's .nvdb, or Mitsuba's .vol.
---@field name? string Which of a NanoVDB file's grids; by default, `density`.
---@field values? number[] In place of a file: one for each voxel, with x changing fastest.
---@field size? rw.Vector How many of those there are along each axis. By default, {0,0,0}.
---@field min? rw.Vector The box that they fill. A file has one of its own. By default, {0,0,0}.
---@field max? rw.Vector By default, {1,1,1}.

---Values that fill a box, from a file or a list.
---@param keys rw.VolumeKeys
---@return rw.Volume
function rw.volume(keys) end

---@class rw.PointLightKeys
---@field position rw.Vector
---@field intensity rw.Color For each steradian.
---@field falloff? rw.Vector The light is divided by a + b d + c d² at a distance d. Only the default is physical. By default, {0,0,1}.
---@field range? number It fades out towards this distance.

---@param keys rw.PointLightKeys
---@return rw.Item
function rw.point_light(keys) end

---@class rw.SpotLightKeys
---@field position rw.Vector
---@field intensity rw.Color For each steradian.
---@field falloff? rw.Vector The light is divided by a + b d + c d² at a distance d. Only the default is physical. By default, {0,0,1}.
---@field range? number It fades out towards this distance.
---@field to? rw.Vector By default, {0,0,0}.
---@field angle? number From the axis to the edge. By default, 30.
---@field softness? number The share of that angle over which it fades. By default, 0.

---@param keys rw.SpotLightKeys
---@return rw.Item
function rw.spot_light(keys) end

---@class rw.SunKeys
---@field direction rw.Vector That the light travels.
---@field irradiance rw.Color
---@field angle? number Across its disk. By default, 0.

---@param keys rw.SunKeys
---@return rw.Item
function rw.sun(keys) end

---@class rw.EnvironmentKeys
---@field color? rw.Color By default, 1.
---@field image? rw.File An equirectangular picture, which the colour multiplies.
---@field rotate? number About y. By default, 0.

---Light from all around.
---@param keys rw.EnvironmentKeys
---@return rw.Environment
function rw.environment(keys) end

---@class rw.SkyKeys
---@field azimuth? number Of the sun: 0 is +z, and 90 is +x. By default, -25.
---@field elevation? number By default, 45.
---@field turbidity? number From 2 for mountain air to 10 for haze. By default, 2.5.
---@field ground? rw.Color The colour of the land below the horizon. By default, 0.3.

---An environment of daylight, with its sun. White ground is about 1 at noon.
---@param keys rw.SkyKeys
---@return rw.Environment
function rw.sky(keys) end

---@class rw.CameraKeys: rw.Lens
---@field from rw.Vector

---It also takes the keys of a lens.
---@param keys rw.CameraKeys
---@return rw.Camera
function rw.camera(keys) end

---@class rw.CameraPathKeys: rw.Lens
---@field points rw.Vector[]
---@field at number The share of the way, from 0 to 1.
---@field targets? rw.Vector[] One for each point, in place of `to`.
---@field linear? boolean Whether it goes straight from point to point. By default, false.

---A camera on its way through some points. It also takes the keys of a lens.
---@param keys rw.CameraPathKeys
---@return rw.Camera
function rw.camera_path(keys) end

---@class rw.AnimationKeys
---@field [1] rw.SceneAtTime From the time, in seconds, to a scene.
---@field seconds number
---@field fps? number By default, 30.

---Frame k is the scene at the time k / fps.
---@param keys rw.AnimationKeys
---@return rw.Animation
function rw.animation(keys) end

---@class rw.ShatterKeys: rw.Placement
---@field [1] rw.Item
---@field pieces? integer|"parts" So many fragments, or its own parts. By default, 40.
---@field seed? integer By default, 0.
---@field inside? rw.Material The material of the new faces.
---@field from? rw.Vector What the pieces move away from; by default, the middle.
---@field spread? number Each moves by this many times its distance. By default, 0.
---@field spin? number Each turns by about this angle. By default, 0.
---@field drop? number Each falls this far. By default, 0.
---@field floor? number The y that none sinks below.

---A shape, a model or a group, in pieces.
---@param keys rw.ShatterKeys
---@return rw.Item
function rw.shatter(keys) end

-- end: annotations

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

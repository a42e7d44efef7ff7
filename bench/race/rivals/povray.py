"""POV-Ray 3.7, and the scene on which `whitted` races it."""

import re

from ..meshes import Mesh
from ..track import THREADS, Runner, Track, installed, output_of


def title() -> str:
    version = re.search(r"POV-Ray \d+\.\d+", output_of([installed("povray"), "--version"]).stderr)
    return version[0] if version else "POV-Ray"


def whitted_runners(track: Track, model: Mesh) -> tuple[Runner, Runner]:
    """Ours and theirs: the model, flat-shaded, over a reflecting floor, under two lights. Both read it as text."""
    points, faces = model.standing((0, 0, 0), 1).points.round(6).tolist(), model.faces.tolist()
    lines = [*("v {} {} {}".format(*p) for p in points), *("f {} {} {}".format(*f) for f in (model.faces + 1).tolist())]
    track.file("whitted/model.obj").write_text("\n".join(lines))
    track.file("whitted/scene.lua").write_text("""return rw.scene{
      camera = rw.camera{from = {-0.8, 1.1, 2.8}, to = {0, 0.35, 0}, fov = 30}, ambient = 0.1,
      rw.point_light{position = {-30, 50, 40}, intensity = 0.7 * math.pi * 5000},
      rw.point_light{position = {50, 40, 30}, intensity = 0.4 * math.pi * 5000},
      rw.model{"model.obj", smooth = false, material = rw.phong{diffuse = {0.8, 0.5, 0.3}, specular = 0.4, shininess = 40}},
      rw.quad{corner = {-50, 0, 50}, u = {100, 0, 0}, v = {0, 0, -100}, material = rw.phong{diffuse = 0.5, mirror = 0.3}}}""")
    track.file("whitted/scene.pov").write_text(f"""#version 3.7; global_settings {{ assumed_gamma 1 }}
      camera {{ location <-0.8, 1.1, 2.8> right -x * 16 / 9 up y direction z * 1.866 look_at <0, 0.35, 0> }}
      light_source {{ <-30, 50, 40> rgb 0.7 }} light_source {{ <50, 40, 30> rgb 0.4 }}
      mesh2 {{ vertex_vectors {{ {len(points)}, {", ".join("<{}, {}, {}>".format(*p) for p in points)} }}
        face_indices {{ {len(faces)}, {", ".join("<{}, {}, {}>".format(*f) for f in faces)} }}
        pigment {{ rgb <0.8, 0.5, 0.3> }} finish {{ ambient 0.1 diffuse 1 phong 0.4 phong_size 40 }} }}
      plane {{ y, 0 pigment {{ rgb 0.5 }} finish {{ ambient 0.1 diffuse 1 reflection 0.3 }} }}""")
    # Both give 16 samples to the pixels that differ from their neighbours.
    options = f"+W1280 +H720 +A0.1 +AM1 +R4 +WT{THREADS} -D +Owhitted/povray.png"
    return (
        track.runner(track.program, "render", "whitted/scene.lua", "--method", "whitted", "-o", "whitted/raywright.png"),
        track.runner(installed("povray"), "whitted/scene.pov", *options.split()),
    )

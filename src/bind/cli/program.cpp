#include "bind/cli/program.h"

#include "bind/cli/console.h"
#include "bind/cli/options.h"

namespace raywright {

Program describe_program(Arguments& arguments) {
  const OptionGroup input = input_options(arguments, false);
  const OptionGroup json = json_options(arguments);
  return {.name = "raywright",
          .version = RAYWRIGHT_VERSION,
          .help = "Raywright turns a 3D model or a Lua scene into a picture or a video, on the CPU.",
          .examples = R"(Examples:
  raywright render part.stl                    writes part.png
  raywright render part.stl --material steel --background transparent
  raywright turntable part.stl                 writes part.mp4
  raywright view part.stl                      opens a live picture
  raywright info part.stl
  raywright render --help                      every option)",
          .subcommands = {
              {"render", "Render a picture, or a video of what moves", render_options(arguments, {}),
               R"(Examples:
  raywright render part.stl
  raywright render part.stl --color orange --view 120,30 -o back.jpg
  raywright render ring.obj --material gold --environment sunset.hdr --quality final
  raywright render scan.ply --background transparent --size 512x512 -o thumbnail.webp
  raywright render case.3mf --part 'lid*=glass' --hide 'screw*'
  raywright render pump.step --views front,top,right,iso --ortho --edges
  raywright render parts/ -o pictures/ --pass color,mask,depth --json
  raywright render gearbox.3mf --explode -o apart.mp4)",
               [&] {
                 arguments.options.emplace(arguments.options.begin(), "render");
                 run_render(arguments);
               }},
              {"turntable", "Render the model or scene turning once, as a seamless loop",
               render_options(arguments, {turn_options(arguments)}),
               R"(Examples:
  raywright turntable part.stl
  raywright turntable part.stl --quality draft --size 480x360 -o part.gif
  raywright turntable ring.obj --material gold --background transparent -o ring.webm)",
               [&] {
                 arguments.options.emplace(arguments.options.begin(), "turntable");
                 arguments.request.motion.turns = true;
                 run_render(arguments);
               }},
              {"view", "Show a live picture in a browser, which follows the file as it is saved",
               view_options(arguments),
               R"(Examples:
  raywright view part.stl
  raywright view scene.lua --environment park.hdr --environment hall.hdr
  raywright view part.stl --no-open --port 8080)",
               [&] { run_view(arguments); }},
              {"info",
               "Say what a file holds: triangles, size, area and volume",
               {json, input_options(arguments, true)},
               "Example:\n  raywright info part.stl --json",
               [&] { run_info(arguments); }},
              {"measure",
               "Find the volume and the centre of mass, by casting rays",
               {json, measure_options(arguments), input},
               "Example:\n  raywright measure bracket.lua --json",
               [&] { run_measure(arguments); }},
              {"trace",
               "For each line 'ox oy oz dx dy dz' of standard input, print 't nx ny nz' or 'miss'",
               {input},
               "Example:\n  echo 0 0 100  0 0 -1 | raywright trace part.stl",
               [&] { run_trace(arguments); }},
              {"thumbnail",
               "Make a quick, square, transparent picture, as for a file manager",
               {thumbnail_options(arguments)},
               "Example:\n  raywright thumbnail part.stl icon.png --size 128",
               [&] { run_thumbnail(arguments); }},
              {"generate",
               "Print the man page, or a shell's completion script",
               {generate_options(arguments)},
               "Example:\n  source <(raywright generate bash)",
               [&] { print_result(generate(*arguments.document, describe_program(arguments))); }},
          }};
}

}  // namespace raywright

// Running the program as a user would.
#pragma once

#include <sys/wait.h>

#include <string>

#include "base/temp_folder.h"
#include "image/image_file.h"

namespace raywright {

inline constexpr std::string_view kWedgeObj =
    "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

struct Outcome {
  int status;
  std::string out, err;
};

/// An empty working folder to run the program in.
class Workplace : public TempFolder {
 public:
  /// `arguments` are read by the shell.
  Outcome run(const std::string& arguments, const std::string& input = "") const {
    return shell("\"$RW\" " + arguments, input);
  }

  /// In the script, $RW is the program.
  Outcome shell(const std::string& script, const std::string& input = "") const {
    const TempFolder pipes;
    const std::string command = "cd '" + path().string() + "' && RW='" RAYWRIGHT_PROGRAM "' && { " + script +
                                "\n} <'" + pipes.write("in", input).string() + "' >'" +
                                (pipes.path() / "out").string() + "' 2>'" + (pipes.path() / "err").string() +
                                "'";
    const int status = std::system(command.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(pipes.path() / "out"),
            read_file(pipes.path() / "err")};
  }

  /// Throws the program's message if it fails.
  Image<Rgba8> picture(const std::string& arguments) const {
    const Outcome outcome = run(arguments + " -o -");
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    return decode_image(outcome.out, "the output");
  }
};

}  // namespace raywright

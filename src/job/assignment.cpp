#include "job/assignment.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/packing.h"

namespace raywright {

Request request_for(const Job& job, size_t input) {
  Request request = job.request;
  request.input = job.inputs[input];
  return request;
}

uint64_t recipe_of(const Job& job, const Input& input, uint32_t scene, const Output& output) {
  const uint64_t files = input.files->digest_from(input.path);
  if (files == 0) return 0;
  Packer recipe;
  recipe.put(files).put(scene);
  for (const std::string& option : job.options) {
    if (output.kind == Output::Kind::kVideo || !option.starts_with("--frame-range")) recipe.put_list(option);
  }
  return recipe_for(digest(recipe.bytes), output.format);
}

Stamp stamp_for(const Job& job, const Input& input, const Brief& brief, const Output& output, int frame) {
  const bool is_frame = brief.moving && output.kind != Output::Kind::kVideo;
  return {recipe_of(job, input, brief.scene, output), is_frame ? std::optional(frame) : std::nullopt};
}

bool is_current(const std::filesystem::path& path, const Stamp& stamp) {
  return stamp.recipe != 0 && read_stamp(path) == stamp;
}

std::filesystem::path Assignment::write(const Output& place, std::string_view bytes) const {
  std::filesystem::path path = outputs.confirm(place, input).path;
  write_file(path, bytes);
  outputs.claim(path);
  return path;
}

std::string Assignment::ask_for_tile(int frame, std::string_view question) const {
  return ask_for_frame(frame).append(question);
}

std::string Assignment::ask_for_frame(int number) const {
  return Packer().put(brief).put(number).bytes;
}

std::string_view Assignment::take_frame(std::string_view answer) const {
  Unpacker parts(answer);
  input.files->add(unpack_digests(parts));
  return parts.rest();
}

Assistant::Assistant(const Job& job) : job_(job) {
  try {
    read(0);
  } catch (
      const Error&) {  // NOLINT(bugprone-empty-catch): it is tried again, and reported, if it is asked for
  }
}

void Assistant::read(uint32_t input) {
  if (input_ && input_->first == input) return;
  input_.reset();
  Request request = request_for(job_, input);
  request.load.warn = [](const std::string&) {};
  request.load.print = {};
  input_.emplace(input, Input(request));
  files_ = input_->second.files->digest_from(request.input);
}

std::string Assistant::answer(std::string_view question) {
  Unpacker asked(question);
  if (const auto brief = asked.get<Brief>(); brief != brief_) {
    sampler_.reset();
    production_.reset();
    brief_.reset();
    read(brief.input);
    Input& input = input_->second;
    if (brief.files != files_)
      throw Error(input.path.string(),
                  "the ranks read different bytes from this file, or from one that it names");
    Request request = request_for(job_, brief.input);
    request.load.warn = [](const std::string&) {};
    production_.emplace(request, input.scenes.at(brief.scene), input.studio, brief.format, brief.moving);
    brief_ = brief;
  }
  const int number = asked.get<int>();
  if (asked.rest().empty()) {
    const std::string frame = production_->render(number);
    Packer parts;
    pack_digests(input_->second.files->digests(), parts);
    return parts.bytes + frame;
  }
  Set& set = production_->set_for(number);
  if (!sampler_) sampler_.emplace(set.shot(), set.method(), production_->settings());
  return sampler_->answer(asked.rest());
}

}  // namespace raywright

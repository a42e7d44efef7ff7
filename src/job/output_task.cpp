#include "job/output_task.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/packing.h"

namespace raywright {

Request request_for(const Job& job, size_t input) {
  Request request = job.request;
  request.input = job.inputs[input];
  return request;
}

uint64_t recipe_of(const Job& job, const InputFile& input, uint32_t scene, const Output& output) {
  const uint64_t files = input.files->digest_from(input.path);
  if (files == 0) return 0;
  Packer recipe;
  recipe.put(files).put(scene);
  for (const std::string& option : job.options) {
    if (output.kind == Output::Kind::kVideo || !option.starts_with("--frame-range")) recipe.put_list(option);
  }
  return recipe_for(digest(recipe.bytes), output.format);
}

Stamp stamp_for(const Job& job, const InputFile& input, const SessionKey& key, const Output& output,
                int frame) {
  const bool is_frame = key.moving && output.kind != Output::Kind::kVideo;
  return {recipe_of(job, input, key.scene, output), is_frame ? std::optional(frame) : std::nullopt};
}

bool is_current(const std::filesystem::path& path, const Stamp& stamp) {
  return stamp.recipe != 0 && read_stamp(path) == stamp;
}

std::filesystem::path OutputTask::write(const Output& place, std::string_view bytes) const {
  std::filesystem::path path = outputs.confirm(place, input).path;
  write_file(path, bytes);
  outputs.claim(path);
  return path;
}

std::string OutputTask::ask_for_tile(int frame, std::string_view question) const {
  return ask_for_frame(frame).append(question);
}

std::string OutputTask::ask_for_frame(int number) const {
  return Packer().put(key).put(number).put_list(output.passes).bytes;
}

std::string_view OutputTask::take_frame(std::string_view answer) const {
  Unpacker parts(answer);
  input.files->add(unpack_digests(parts));
  return parts.rest();
}

RankWorker::RankWorker(const Job& job) : job_(job) {
  try {
    read(0);
  } catch (
      const Error&) {  // NOLINT(bugprone-empty-catch): it is tried again, and reported, if it is asked for
  }
}

void RankWorker::read(uint32_t input) {
  if (input_ && input_->first == input) return;
  input_.reset();
  const Request request = silenced(request_for(job_, input));
  input_.emplace(input, InputFile(request));
  files_ = input_->second.files->digest_from(request.input);
}

std::string RankWorker::answer(std::string_view question) {
  Unpacker asked(question);
  if (const auto key = asked.get<SessionKey>(); key != key_) {
    sampler_.reset();
    session_.reset();
    key_.reset();
    read(key.input);
    InputFile& input = input_->second;
    if (key.files != files_)
      throw Error(input.path.string(),
                  "the ranks read different bytes from this file, or from one that it names");
    session_.emplace(silenced(request_for(job_, key.input)), input.scenes.at(key.scene), key.kind());
    key_ = key;
  }
  const int number = asked.get<int>();
  const std::vector<Pass> passes = asked.get_list<Pass>();
  if (asked.rest().empty()) {
    const std::string frame = session_->encoder().encode(session_->render(number, passes), key_->format);
    Packer parts;
    pack_digests(input_->second.files->digests(), parts);
    return parts.bytes + frame;
  }
  PreparedScene& prepared = session_->prepared_for(number);
  if (!sampler_) sampler_.emplace(prepared.context(), prepared.integrator(), session_->settings());
  return sampler_->answer(asked.rest());
}

}  // namespace raywright

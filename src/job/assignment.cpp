#include "job/assignment.h"

#include "base/digest.h"
#include "base/packing.h"

namespace raywright {

uint64_t digest_of_command(const Job& job) {
  Packer words;
  for (const std::filesystem::path& input : job.inputs) words.put_list(input.native());
  return digest(words.put_list(job.options).put_list(job.output).bytes);
}

Request request_for(const Job& job, size_t input) {
  Request request = job.request;
  request.input = job.inputs[input];
  return request;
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
}

std::string Assistant::answer(std::string_view question) {
  Unpacker asked(question);
  if (const auto brief = asked.get<Brief>(); brief != brief_) {
    if (brief.command != digest_of_command(job_))
      throw Error("the ranks were not all given the same command");
    sampler_.reset();
    production_.reset();
    brief_.reset();
    read(brief.input);
    Input& input = input_->second;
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

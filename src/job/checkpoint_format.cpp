#include "job/checkpoint_format.h"

#include <fmt/core.h>

#include <tuple>

#include "base/digest.h"
#include "job/request.h"

namespace raywright {
namespace {

constexpr std::string_view kCheckpointMagic = "Raywright checkpoint\n";

/// A change to anything that is stored needs a new version, and a way to read the old ones.
constexpr uint32_t kCheckpointVersion = 1;

constexpr uint32_t kOfStill = 0, kOfFrames = 1;

/// What the file holds of each, in order. So the structs may change, and the format stay.
template <typename Value>
auto stored_fields(Value& value) {
  using Type = std::remove_const_t<Value>;
  if constexpr (std::is_same_v<Type, Round>) {
    return std::tie(value.first, value.count, value.centred);
  } else if constexpr (std::is_same_v<Type, Block>) {
    return std::tie(value.corner.x, value.corner.y, value.needs, value.sampled, value.pixels);
  } else {
    return std::tie(value.samples, value.subject_samples, value.catcher_samples, value.subject,
                    value.background, value.caught, value.unshadowed, value.albedo, value.normal,
                    value.brightness, value.brightness_squared);
  }
}

template <typename Value>
void store(const Value& value, Packer& file) {
  std::apply([&](const auto&... field) { (file.put(field), ...); }, stored_fields(value));
}

template <typename Value>
void restore(Value& value, Unpacker& file) {
  std::apply([&]<typename... Field>(Field&... field) { ((field = file.get<Field>()), ...); },
             stored_fields(value));
}

template <typename Value>
void store_list(const std::vector<Value>& list, Packer& file) {
  file.bytes.reserve(file.bytes.size() + list.size() * sizeof(Value) + 2 * sizeof(uint64_t));
  file.put(uint64_t{list.size()});
  for (const Value& value : list) store(value, file);
}

template <typename Value>
void restore_list(std::vector<Value>& list, Unpacker& file) {
  const auto count = file.get<uint64_t>();
  list.reserve(std::min<uint64_t>(count, file.rest().size() / sizeof(Value)));
  while (list.size() < count) restore(list.emplace_back(), file);
}

Packer start_checkpoint(uint32_t kind, const CheckpointHeader& header) {
  Packer file{std::string(kCheckpointMagic)};
  pack_digests(header.files, file.put(kCheckpointVersion).put(kind).put_list(header.options));
  return file;
}

std::string with_checksum(Packer& file) {
  return std::move(file.put(digest(file.bytes)).bytes);
}

bool is_sound(const SchedulerState& state, Size size) {
  const auto inside = [&](const Block& block) {
    return block.corner.x >= 0 && block.corner.x < size.width && block.corner.y >= 0 &&
           block.corner.y < size.height;
  };
  const Round round = state.round;
  return state.film.size == size && state.film.pixels.size() == size.area() &&
         std::ranges::all_of(state.blocks, inside) &&
         (state.blocks.empty() ||
          (round.first >= 0 && round.first <= kMaxSamples && round.count > 0 && round.count <= kBatchRays));
}

}  // namespace

std::string pack_checkpoint(const CheckpointHeader& header, const SchedulerState& state) {
  Packer file = start_checkpoint(kOfStill, header);
  store(state.round, file.put(state.film.size));
  store_list(state.blocks, file.put(state.seconds));
  store_list(state.film.pixels, file);
  return with_checksum(file);
}

std::string pack_checkpoint(const CheckpointHeader& header, const FrameDigests& frames) {
  Packer file = start_checkpoint(kOfFrames, header);
  file.put(uint64_t{frames.size()});
  for (const auto& [number, contents] : frames) file.put(number).put(contents);
  return with_checksum(file);
}

std::string pack_journal_record(int32_t frame, uint64_t contents, const FileDigests& new_files) {
  Packer record;
  pack_digests(new_files, record.put(frame).put(contents));
  return Packer().put_list(record.bytes).put(digest(record.bytes)).bytes;
}

CheckpointFile::CheckpointFile(std::string bytes, std::string_view journal) : body_(std::move(bytes)) {
  if (!body_.starts_with(kCheckpointMagic) || body_.size() < kCheckpointMagic.size() + sizeof(uint64_t))
    throw Error("it is damaged: it does not start as a checkpoint does");
  const std::string_view contents = std::string_view(body_).substr(0, body_.size() - sizeof(uint64_t));
  if (digest(contents) != Unpacker(std::string_view(body_).substr(contents.size())).get<uint64_t>())
    throw Error("it is damaged: its checksum is wrong");
  Unpacker file(contents.substr(kCheckpointMagic.size()));
  if (const auto version = file.get<uint32_t>(); version != kCheckpointVersion)
    throw Error(fmt::format("it is of format version {}, which needs a later Raywright", version));
  kind_ = file.get<uint32_t>();
  header = {std::string(file.get_text()), unpack_digests(file)};
  const size_t start = contents.size() - file.rest().size();
  body_.erase(contents.size()).erase(0, start);
  read_journal(journal);
}

void CheckpointFile::read_journal(std::string_view journal) {
  try {
    for (Unpacker records(journal); !records.rest().empty();) {
      const std::string_view bytes = records.get_text();
      if (digest(bytes) != records.get<uint64_t>()) return;
      Unpacker record(bytes);
      const auto frame = record.get<int32_t>();
      const auto contents = record.get<uint64_t>();
      header.files.merge(unpack_digests(record));
      later_frames_[frame] = contents;
    }
  } catch (
      const Error&) {  // NOLINT(bugprone-empty-catch): a crash cut it short, and that frame is made again
  }
}

Unpacker CheckpointFile::body(uint32_t kind) const {
  if (kind != kind_) throw Error("it is damaged: it is of another kind of output");
  return Unpacker(body_);
}

SchedulerState CheckpointFile::scheduler_state(Size size) const {
  Unpacker file = body(kOfStill);
  SchedulerState state;
  state.film.size = file.get<Size>();
  restore(state.round, file);
  state.seconds = file.get<double>();
  restore_list(state.blocks, file);
  restore_list(state.film.pixels, file);
  if (!is_sound(state, size)) throw Error("it is damaged: it does not fit the picture");
  return state;
}

FrameDigests CheckpointFile::frames() const {
  Unpacker file = body(kOfFrames);
  FrameDigests frames;
  for (auto count = file.get<uint64_t>(); count > 0; --count) {
    const auto number = file.get<int32_t>();
    frames[number] = file.get<uint64_t>();
  }
  for (const auto& [number, contents] : later_frames_) frames[number] = contents;
  return frames;
}

}  // namespace raywright

#include "job/checkpoint.h"

#include <fmt/format.h>

#include "base/digest.h"
#include "base/file.h"

namespace raywright {
namespace {

constexpr std::string_view kCheckpointMagic = "Raywright checkpoint\n";
constexpr std::string_view kStateName = "state";

/// A change to anything that is stored needs a new version, and a way to read the old ones.
constexpr uint32_t kCheckpointVersion = 1;
static_assert(sizeof(FilmPixel) == 92 && sizeof(Block) == 24 && sizeof(Round) == 12);

std::filesystem::path checkpoint_folder(const Job& job, const std::filesystem::path& output) {
  constexpr size_t kLongestName = 200;
  std::string name = output.filename().string();
  if (name.size() > kLongestName) name = fmt::format("{:016x}", digest(name));
  // Jobs that render other parts of the same frames may be running too.
  if (job.frame_range) name += fmt::format(".{}-{}", job.frame_range->first, job.frame_range->last);
  return output.parent_path() / (name + ".checkpoint");
}

bool is_sound(const ExposureState& state, Size size) {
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

Checkpoint::Checkpoint(const Job& job, const std::filesystem::path& output, FilesRead& files)
    : job_(job), folder_(checkpoint_folder(job, output)), files_(files) {}

template <typename Read>
auto Checkpoint::load(Kind kind, const Read& read) {
  std::optional<std::invoke_result_t<Read, Unpacker&>> loaded;
  std::error_code absent;
  if (!exists(folder_ / kStateName, absent)) return loaded;
  const std::string bytes = read_file(folder_ / kStateName);
  try {
    if (!bytes.starts_with(kCheckpointMagic) || bytes.size() < kCheckpointMagic.size() + sizeof(uint64_t))
      throw Error("it is damaged: it does not start as a checkpoint does");
    const std::string_view contents = std::string_view(bytes).substr(0, bytes.size() - sizeof(uint64_t));
    if (digest(contents) != Unpacker(std::string_view(bytes).substr(contents.size())).get<uint64_t>())
      throw Error("it is damaged: its checksum is wrong");
    Unpacker file(contents.substr(kCheckpointMagic.size()));
    check_header(kind, file);
    loaded = read(file);
    job_.hooks.note("carrying on from " + folder_.string());
  } catch (const Error& error) {
    if (job_.resumes)
      throw Error(folder_.string(),
                  fmt::format("cannot resume, since {}; leave out --resume to start afresh", error.what()));
    job_.request.load.warn(fmt::format("{}: starting afresh, since {}", folder_.string(), error.what()));
  }
  return loaded;
}

void Checkpoint::check_header(Kind kind, Unpacker& file) {
  if (const auto version = file.get<uint32_t>(); version != kCheckpointVersion)
    throw Error(fmt::format("it is of format version {}, which needs a later Raywright", version));
  const bool same_kind = file.get<Kind>() == kind;
  if (const std::string_view options = file.get_text(); !same_kind || options != job_.options)
    throw Error(fmt::format("it does not match: it was made with other options, by '{}'", options));
  const FileDigests read = files_.digests();
  FileDigests stored = unpack_digests(file);
  // Files are matched by their contents, as the whole folder may have moved.
  const auto holds = [](const FileDigests& files, uint64_t wanted) {
    return std::ranges::any_of(files, [&](const auto& entry) { return entry.second == wanted; });
  };
  const auto refuse = [](const std::string& path) {
    throw Error("it does not match: " + path + " has changed");
  };
  for (const auto& [path, contents] : read) {
    const auto same_name = stored.find(path);
    if (same_name != stored.end() ? same_name->second != contents : !holds(stored, contents)) refuse(path);
  }
  // Only later frames read the rest.
  std::erase_if(stored, [&](const auto& entry) { return holds(read, entry.second); });
  for (const auto& [path, contents] : stored) {
    if (digest_of_file(path) != contents) refuse(path);
  }
  files_.add(stored);
}

std::optional<ExposureState> Checkpoint::load_exposure(Size size) {
  return load(Kind::kExposure, [&](Unpacker& file) {
    ExposureState state;
    state.film.size = file.get<Size>();
    state.round = file.get<Round>();
    state.seconds = file.get<double>();
    state.blocks = file.get_list<Block>();
    state.film.pixels = file.get_list<FilmPixel>();
    if (!is_sound(state, size)) throw Error("it is damaged: it does not fit the picture");
    return state;
  });
}

FrameDigests Checkpoint::load_frames() {
  const auto read = [](Unpacker& file) {
    FrameDigests frames;
    for (auto count = file.get<uint64_t>(); count > 0; --count) {
      const auto number = file.get<int32_t>();
      frames[number] = file.get<uint64_t>();
    }
    return frames;
  };
  return load(Kind::kFrames, read).value_or(FrameDigests{});
}

Packer Checkpoint::header(Kind kind) {
  Packer file{std::string(kCheckpointMagic)};
  pack_digests(files_.digests(), file.put(kCheckpointVersion).put(kind).put_list(job_.options));
  return file;
}

void Checkpoint::save(const ExposureState& state) {
  Packer file = header(Kind::kExposure);
  file.put(state.film.size).put(state.round).put(state.seconds).put_list(state.blocks);
  file.bytes.reserve(file.bytes.size() + state.film.pixels.size() * sizeof(FilmPixel) + 2 * sizeof(uint64_t));
  write(file.put_list(state.film.pixels));
}

void Checkpoint::save(const FrameDigests& frames) {
  Packer file = header(Kind::kFrames);
  file.put(uint64_t{frames.size()});
  for (const auto& [number, contents] : frames) file.put(number).put(contents);
  write(file);
}

void Checkpoint::write(Packer& file) {
  write_file(folder_ / kStateName, file.put(digest(file.bytes)).bytes);
}

void Checkpoint::remove() {
  // Only a folder that is known to be a checkpoint goes with all that is in it.
  std::error_code absent;
  if (exists(folder_ / kStateName, absent)) remove_all(folder_, absent);
}

}  // namespace raywright

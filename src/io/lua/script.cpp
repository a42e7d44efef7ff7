#include "io/lua/script.h"

#include <fmt/format.h>

#include <clocale>
#include <cstdlib>

#include "base/give_up.h"
#include "io/volume.h"

namespace raywright {
namespace {

constexpr int kInstructionsBetweenChecks = 1000;

std::string memory_fault() {
  return fmt::format("the script needs more memory than the limit of {} GiB", kMaxScriptBytes >> 30);
}

/// The innermost call from a file, as opposed to a built-in chunk or a string given to `load`.
std::optional<lua_Debug> call_from_file(lua_State* lua) {
  constexpr int kMostLevels = 10'000;  // Lua finds each from the top
  lua_Debug call{};
  for (int level = 0; level < kMostLevels && lua_getstack(lua, level, &call) != 0; ++level) {
    lua_getinfo(lua, "Sl", &call);
    if (call.source[0] == '@' && call.currentline > 0) return call;
  }
  return std::nullopt;
}

/// The length of the "file:line: " that a message starts with, or 0.
size_t place_length(std::string_view message) {
  for (size_t colon = message.find(':'); colon != std::string_view::npos;
       colon = message.find(':', colon + 1)) {
    const size_t end = message.find_first_not_of("0123456789", colon + 1);
    if (end != std::string_view::npos && end > colon + 1 && message.substr(end, 2) == ": ") return end + 2;
  }
  return 0;
}

}  // namespace

Script::Script(std::filesystem::path path, LoadOptions options)
    : path_(std::move(path)),
      options_(std::move(options)),
      access_(path_, options_),
      lua_(lua_newstate(allocate, this), lua_close) {
  if (!lua_) throw std::bad_alloc();
  // Coroutines inherit both.
  *static_cast<Script**>(lua_getextraspace(lua_.get())) = this;
  lua_sethook(lua_.get(), watch_time, LUA_MASKCOUNT, kInstructionsBetweenChecks);
}

std::vector<Scene> Script::evaluate(Evaluation evaluation) {
  evaluation_ = std::move(evaluation);
  failure_ = stopped_at_ = std::nullopt;
  // A coroutine keeps its calls after an error, so even one for want of memory has a line.
  lua_settop(lua_.get(), 0);
  lua_State* const coroutine = lua_newthread(lua_.get());
  lua_pushcfunction(coroutine, [](lua_State* lua) {
    return guard(lua, [](lua_State* inner) {
      of(inner).result_ = of(inner).evaluation_(inner);
      return 0;
    });
  });
  const bool returned = time_.run(options_.script_seconds, [self = shared_from_this(), coroutine] {
    // Lua writes numbers and sorts text by the locale, which a program that uses the library may have set.
    static const locale_t kPlain = newlocale(LC_ALL_MASK, "C", nullptr);
    uselocale(kPlain);
    int results = 0;
    const int status = lua_resume(coroutine, nullptr, 0, &results);
    if (status != LUA_OK) self->failure_ = self->describe_failure(coroutine, status);
  });
  stop_if_given_up();
  if (!returned) throw Error(path_.string(), time_fault());
  if (time_.is_up()) throw Error(stopped_at_.value_or(path_.string()), time_fault());
  if (failure_) throw Error(*failure_);
  return std::move(result_);
}

int Script::guard(lua_State* lua, lua_CFunction body) {
  watch_time(lua, nullptr);
  std::string cause;
  try {
    return body(lua);
  } catch (const std::bad_alloc&) {
    cause = "there is not enough memory";
  } catch (const std::exception& error) {
    cause = error.what();
  }
  watch_time(lua, nullptr);
  push_text(lua, of(lua).place(lua) + ": " + cause);
  return lua_error(lua);
}

std::string Script::describe_failure(lua_State* lua, int status) const {
  if (status == LUA_ERRMEM) return place(lua) + ": " + memory_fault();
  if (lua_type(lua, -1) != LUA_TSTRING)
    return fmt::format("{}: the script raised an error with a {} for a message", place(lua),
                       luaL_typename(lua, -1));
  std::string_view message = lua_tostring(lua, -1);
  // The lines of a chunk that is not a file mean nothing on their own.
  if (message.starts_with("[built in]")) message.remove_prefix(place_length(message));
  const bool has_line = place_length(message) > 0 && !message.starts_with("[string");
  if (has_line || message.starts_with(path_.string() + ": ")) return std::string(message);
  return fmt::format("{}: {}", place(lua), message);
}

std::string Script::place(lua_State* lua) const {
  const auto call = call_from_file(lua);
  return call ? fmt::format("{}:{}", call->source + 1, call->currentline) : path_.string();
}

std::filesystem::path Script::calling_folder(lua_State* lua) const {
  const auto call = call_from_file(lua);
  return (call ? std::filesystem::path(call->source + 1) : path_).parent_path();
}

std::string Script::time_fault() const {
  return fmt::format("the script ran past its time limit of {} s; --script-seconds N raises that",
                     options_.script_seconds);
}

void Script::check_time() const {
  if (time_.is_up()) throw Error(time_fault());
}

void Script::watch_time(lua_State* lua, lua_Debug* /*event*/) {
  Script& script = of(lua);
  if (!script.time_.is_up()) return;
  if (!script.stopped_at_) script.stopped_at_ = script.place(lua);
  // From now on every instruction fails, so pcall cannot carry on.
  lua_sethook(lua, watch_time, LUA_MASKCOUNT, 1);
  push_text(lua, script.time_fault());
  lua_error(lua);
}

void Script::make_room(size_t bytes) {
  const auto fits = [&](size_t limit) { return lua_bytes_ + held_bytes() + bytes <= limit; };
  if (fits(kMaxScriptBytes)) return;
  lua_gc(lua_.get(), LUA_GCCOLLECT);
  // With less to spare, the script would do little but collect.
  if (!fits(kMaxScriptBytes - kMaxScriptBytes / 32)) throw Error(memory_fault());
}

template <typename Read>
auto Script::off_the_clock(const std::string& kind, const std::filesystem::path& path, const Read& read) {
  // Only the first try is, or a script that catches the error could retry for ever.
  std::exception_ptr& failure = unreadable_[{kind, canonical(path)}];
  if (failure) std::rethrow_exception(failure);
  const TimeLimit::Pause pause(time_);
  try {
    return read();
  } catch (const std::exception&) {
    failure = std::current_exception();
    throw;
  }
}

NodePtr Script::read_model(const std::filesystem::path& path) {
  return off_the_clock("model", path, [&] { return load_model(path, options_).root; });
}

AnyImage Script::read_image(const std::filesystem::path& path) {
  if (options_.on_read) options_.on_read(path);
  return off_the_clock("image", path, [&] { return raywright::read_image(path); });
}

Volume Script::read_volume(const std::filesystem::path& path, const std::string& grid_name) {
  return off_the_clock("grid " + grid_name, path,
                       [&] { return decode_volume(access_.read(path), grid_name, path.string()); });
}

void Script::before_holding(size_t bytes) {
  // The collector paces itself by Lua's own bytes, and a mesh has few of those.
  if (const auto kilobytes = static_cast<int>(bytes >> 10)) lua_gc(lua_.get(), LUA_GCSTEP, kilobytes);
  make_room(bytes);
}

/// A serial number stands before each block.
void* Script::allocate(void* script, void* block, size_t old_size, size_t new_size) {
  constexpr size_t kOverhead = 2 * sizeof(uint64_t);  // that, and malloc's own
  Script& self = *static_cast<Script*>(script);
  uint64_t* start = block != nullptr ? static_cast<uint64_t*>(block) - 1 : nullptr;
  const size_t others = self.lua_bytes_ - (block != nullptr ? old_size + kOverhead : 0);
  if (new_size == 0) {
    std::free(start);
    self.lua_bytes_ = others;
    return nullptr;
  }
  const bool grows = block == nullptr || new_size > old_size;
  if (grows && (new_size > kMaxScriptBytes || others + self.held_bytes() + new_size > kMaxScriptBytes))
    return nullptr;
  auto* moved = static_cast<uint64_t*>(std::realloc(start, sizeof(uint64_t) + new_size));
  if (moved == nullptr) return nullptr;
  self.lua_bytes_ = others + new_size + kOverhead;
  *moved = self.next_serial();
  return moved + 1;
}

uint64_t Script::serial_of(lua_State* lua, int index) {
  return static_cast<const uint64_t*>(lua_topointer(lua, index))[-1];
}

}  // namespace raywright

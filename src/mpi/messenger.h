// Messages between the processes that an MPI launcher started. This is all that the MPI module offers; it is
// a library apart, so that a plain run neither loads nor needs MPI.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raywright {

/// For one thread at a time.
class Messenger {
 public:
  struct Message {
    int sender;
    std::string bytes;
  };

  Messenger() = default;
  Messenger(const Messenger&) = delete;
  Messenger& operator=(const Messenger&) = delete;
  /// Waits for all the others to end too.
  virtual ~Messenger() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  /// All must call these two. The first returns what each rank gave. After the second, the processes of one
  /// group are all that there are, and are ranked anew.
  virtual std::vector<uint64_t> gather(uint64_t value) = 0;
  virtual void keep_to_group(int group) = 0;
  virtual void send(int receiver, std::string_view bytes) = 0;
  /// Does not wait for one to start arriving.
  virtual std::optional<Message> receive() = 0;
};

}  // namespace raywright

/// The caller owns it. Null if MPI cannot serve.
extern "C" raywright::Messenger* raywright_open_messenger();

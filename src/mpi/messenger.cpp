#include "mpi/messenger.h"

#include <mpi.h>

namespace raywright {
namespace {

/// MPI counts bytes in an int, so a message goes in parts. A short one is the last.
constexpr size_t kPartBytes = size_t{1} << 28;

/// MPI's own answer to a failure is to end every process, which is the right one here.
class MpiMessenger final : public Messenger {
 public:
  MpiMessenger() { join(MPI_COMM_WORLD); }
  MpiMessenger(const MpiMessenger&) = delete;
  MpiMessenger& operator=(const MpiMessenger&) = delete;
  ~MpiMessenger() override { MPI_Finalize(); }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  std::vector<uint64_t> gather(uint64_t value) override {
    std::vector<uint64_t> values(size_);
    MPI_Allgather(&value, 1, MPI_UINT64_T, values.data(), 1, MPI_UINT64_T, group_);
    return values;
  }

  void keep_to_group(int group) override {
    MPI_Comm own{};
    MPI_Comm_split(group_, group, rank_, &own);
    join(own);
  }

  void send(int receiver, std::string_view bytes) override {
    for (size_t start = 0; start <= bytes.size(); start += kPartBytes) {
      const std::string_view part = bytes.substr(start, kPartBytes);
      MPI_Send(part.data(), static_cast<int>(part.size()), MPI_BYTE, receiver, 0, group_);
    }
  }

  std::optional<Message> receive() override {
    int waiting = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, group_, &waiting, &status);
    if (waiting == 0) return std::nullopt;
    Message message{status.MPI_SOURCE, {}};
    for (int count = kPartBytes; count == kPartBytes;) {
      MPI_Probe(message.sender, 0, group_, &status);
      MPI_Get_count(&status, MPI_BYTE, &count);
      const size_t start = message.bytes.size();
      message.bytes.resize(start + count);
      MPI_Recv(message.bytes.data() + start, count, MPI_BYTE, message.sender, 0, group_, MPI_STATUS_IGNORE);
    }
    return message;
  }

 private:
  void join(MPI_Comm group) {
    group_ = group;
    MPI_Comm_rank(group, &rank_);
    MPI_Comm_size(group, &size_);
  }

  MPI_Comm group_{};
  int rank_ = 0, size_ = 1;
};

}  // namespace
}  // namespace raywright

raywright::Messenger* raywright_open_messenger() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  return provided >= MPI_THREAD_SERIALIZED ? new raywright::MpiMessenger : nullptr;
}

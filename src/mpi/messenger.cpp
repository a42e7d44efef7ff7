#include "mpi/messenger.h"

#include <mpi.h>

namespace raywright {
namespace {

/// MPI counts bytes in an int, so a message goes in parts. A short one is the last.
constexpr size_t kPartBytes = size_t{1} << 28;

/// MPI's own answer to a failure is to end every process, which is the right one here.
class MpiMessenger final : public Messenger {
 public:
  MpiMessenger() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  MpiMessenger(const MpiMessenger&) = delete;
  MpiMessenger& operator=(const MpiMessenger&) = delete;
  ~MpiMessenger() override { MPI_Finalize(); }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void send(int receiver, std::string_view bytes) override {
    for (size_t start = 0; start <= bytes.size(); start += kPartBytes) {
      const std::string_view part = bytes.substr(start, kPartBytes);
      MPI_Send(part.data(), static_cast<int>(part.size()), MPI_BYTE, receiver, 0, MPI_COMM_WORLD);
    }
  }

  std::optional<Message> receive() override {
    int waiting = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waiting, &status);
    if (waiting == 0) return std::nullopt;
    Message message{status.MPI_SOURCE, {}};
    for (int count = kPartBytes; count == kPartBytes;) {
      MPI_Probe(message.sender, 0, MPI_COMM_WORLD, &status);
      MPI_Get_count(&status, MPI_BYTE, &count);
      const size_t start = message.bytes.size();
      message.bytes.resize(start + count);
      MPI_Recv(message.bytes.data() + start, count, MPI_BYTE, message.sender, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
    }
    return message;
  }

 private:
  int rank_ = 0, size_ = 1;
};

}  // namespace
}  // namespace raywright

raywright::Messenger* raywright_open_messenger() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  return provided >= MPI_THREAD_SERIALIZED ? new raywright::MpiMessenger : nullptr;
}

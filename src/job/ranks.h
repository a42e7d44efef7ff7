// The processes that mpirun or srun started. The first leads, and works too; the others answer its questions.
#pragma once

#include <memory>
#include <set>

#include "base/process_group.h"
#include "job/job.h"
#include "mpi/messenger.h"

namespace raywright {

class Ranks final : public ProcessGroup {
 public:
  /// Those that were given the same job as this one. It waits for every process that the launcher started.
  /// Once `interrupted`, the first waits for no more answers, as the others are being ended too.
  static std::unique_ptr<Ranks> join(const Job& job, std::function<bool()> interrupted);

  Ranks(std::unique_ptr<Messenger> messenger, std::function<bool()> interrupted);
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  /// The first dismisses the others.
  ~Ranks() override;

  bool leads() const { return messenger_->rank() == 0; }
  int size() const override { return messenger_->size(); }
  void share(const Tasks& tasks) override;
  /// The first, and those that it has given work.
  int taking_part() const { return 1 + static_cast<int>(helpers_.size()); }

  /// For the others, until they are dismissed. What `answer` throws, the first rank's `share` does.
  void serve(const std::function<std::string(std::string_view question)>& answer);

 private:
  class Dispatch;

  std::unique_ptr<Messenger> messenger_;
  std::function<bool()> interrupted_;
  std::set<int> helpers_;
};

}  // namespace raywright

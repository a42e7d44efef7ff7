#include "bind/python/call.h"

#include <cfenv>

#include "base/give_up.h"
#include "job/resources.h"

namespace raywright::python {

LoadOptions Inbox::receiving(LoadOptions options) {
  const auto sink = [this](bool is_warning) {
    return [self = shared_from_this(), is_warning](const std::string& text) {
      const std::lock_guard lock(self->mutex_);
      self->messages_.push_back({is_warning, text});
    };
  };
  options.warn = sink(true);
  options.print = sink(false);
  return options;
}

std::vector<Inbox::Message> Inbox::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(messages_, {});
}

void Call::run(std::shared_ptr<Inbox> inbox, const Request& request, int threads,
               const std::function<void()>& work) {
  inbox_ = std::move(inbox);
  const nb::gil_scoped_release released;
  // The thread began with its caller's, which may flush small numbers to zero.
  std::fesetenv(FE_DFL_ENV);
  with_resources(request, threads, [&] {
    if (!unless_given_up([this] { return is_cancelled_.load(); }, work)) throw Error("it was interrupted");
  });
}

void Call::bind(nb::module_& module) {
  using Messages = nb::typed<nb::list, nb::typed<nb::tuple, bool, nb::str>>;
  nb::class_<Call>(module, "Call")
      .def(nb::init<>())
      .def("cancel", [](Call& call) { call.is_cancelled_ = true; })
      .def_prop_ro("done", [](const Call& call) { return call.done_.load(); })
      .def("take_messages", [](Call& call) {
        Messages messages;
        for (const auto& [is_warning, text] : call.inbox_->take())
          messages.append(nb::make_tuple(is_warning, to_python(text)));
        return messages;
      });
}

}  // namespace raywright::python

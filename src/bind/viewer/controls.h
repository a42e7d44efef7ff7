// The page's controls: which options it may change, and how it is told of them. It never names a file.
#pragma once

#include <map>

#include "bind/viewer/viewer.h"

namespace raywright {

class Controls {
 public:
  /// Each --environment among `given` is on offer.
  Controls(std::filesystem::path input, const Choices& given, std::vector<std::string> methods,
           ChoiceReader read);

  /// Each control's name and its new value, of which an empty one means the default. Throws if there is no
  /// such control or value.
  void apply(const std::multimap<std::string, std::string>& changes, ViewRequest& order) const;

  /// As JSON: what never changes; and all else that the page shows.
  std::string describe_menus() const;
  std::string describe(const ViewState& state) const;

 private:
  void choose_environment(const std::string& value, Choices& choices) const;
  std::string chosen_environment(const Choices& choices) const;
  std::string command_for(const ViewState& state) const;
  std::string picture_name() const;

  std::filesystem::path input_;
  std::vector<std::string> methods_, environment_maps_;
  ChoiceReader read_;
};

}  // namespace raywright

// Telling the XML of 3MF from what other programs have added to it.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace raywright::threemf {

/// Whether it is the address of the core, or of an extension that is read or changes nothing in a picture.
bool is_known_namespace(std::string_view address);

/// The prefixes that are declared by the elements that are open.
class Namespaces {
 public:
  /// `attributes` holds names and values in turn, and then null.
  void open(std::string_view element, const char** attributes);
  void close();

  /// Whether an element, or an attribute that has a prefix, is of a namespace that is not known. Some writers
  /// declare no prefixes, and theirs count as known, as does the root's namespace.
  bool is_foreign(std::string_view name) const;

 private:
  /// For each prefix, whether it is foreign, by each of its declarations from the outermost in.
  using Bindings = std::map<std::string, std::vector<bool>, std::less<>>;

  Bindings bindings_{{"xml", {true}}, {"xmlns", {true}}};
  /// Each with the depth of its element.
  std::vector<std::pair<Bindings::iterator, size_t>> declared_;
  size_t depth_ = 0;
  std::string root_address_;
};

}  // namespace raywright::threemf

// A Mitsuba file as plugins with parameters: with its includes read, and its defaults filled in.
#pragma once

#include "io/interchange/importer.h"

namespace raywright::mitsuba {

using interchange::Importer;
using interchange::Parameter;
using interchange::Parameters;
using interchange::Place;

/// Its family is its tag. A transform's numbers are the four columns of its matrix.
struct Plugin : Parameters {
  std::string id;
  /// Whether it is from before Mitsuba 2. Its names are changed to today's.
  bool is_old = false;

  /// At a time, which matters only for an <animation>.
  Transform transform(std::string_view name, double time = 0) const;
};

class Document {
 public:
  Document(std::string bytes, Importer& importer);

  const Plugin& scene() const { return plugins_.front(); }
  Importer& importer() const { return importer_; }

  /// The plugin that is nested there or referred to; null for a plain value.
  const Plugin* plugin_of(const Parameter& parameter) const;
  /// Those of a family, with any name. They count as read.
  std::vector<const Plugin*> children(const Plugin& parent, std::string_view family) const;
  /// The first of those, or null.
  const Plugin* child(const Plugin& parent, std::string_view family) const;

  /// Runs `make` for a plugin: with its place in errors, its unread parameters reported, and no end of
  /// references refused.
  template <typename Make>
  auto within(const Plugin& plugin, const Make& make) {
    enter(plugin);
    auto made = plugin.place.naming(make);
    open_.pop_back();
    importer_.report_unread(plugin);
    return made;
  }

  /// The same, but once for each plugin.
  template <typename Made, typename Make>
  Made once(std::map<const Plugin*, Made>& known, const Plugin& plugin, const Make& make) {
    const auto entry = known.find(&plugin);
    if (entry != known.end()) return entry->second;
    Made made = within(plugin, make);
    return known[&plugin] = std::move(made);
  }

 private:
  friend class DocumentReader;

  void enter(const Plugin& plugin);

  Importer& importer_;
  std::deque<Plugin> plugins_;
  std::map<std::string, size_t> ids_;
  std::vector<const Plugin*> open_;
};

}  // namespace raywright::mitsuba

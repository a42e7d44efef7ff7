#include "io/threemf/xml.h"

#include <expat.h>
#include <fmt/format.h>

#include <charconv>
#include <memory>

#include "base/words.h"

namespace raywright::threemf {
namespace {

std::string_view without_prefix(std::string_view name) {
  return name.substr(name.find(':') + 1);
}

template <typename Number>
std::optional<Number> parse_exactly(std::string_view text) {
  Number value{};
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (fault != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Also with blanks around it, a plus sign, or the decimal comma of the writer's locale.
template <typename Number>
std::optional<Number> parse(std::string_view text) {
  if (const auto value = parse_exactly<Number>(text)) return value;
  std::string plain(text.substr(0, text.find_last_not_of(' ') + 1));
  plain.erase(0, plain.find_first_not_of(" +"));
  std::ranges::replace(plain, ',', '.');
  return parse_exactly<Number>(plain);
}

class XmlReader {
 public:
  XmlReader(std::string place, Children document) : place_(std::move(place)), open_{std::move(document)} {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** attributes) {
          guarded(self, [&](XmlReader& reader) { reader.open(name, attributes); });
        },
        [](void* self, const char*) { guarded(self, [](XmlReader& reader) { reader.close(); }); });
    // The format forbids it, and without one no entity can swell or name a file.
    XML_SetStartDoctypeDeclHandler(parser_.get(), [](void* self, const char*, const char*, const char*, int) {
      guarded(self, [](XmlReader&) { throw Error("a 3MF file may not have a DOCTYPE"); });
    });
  }

  void feed(std::string_view piece, bool is_last) {
    if (fed_ == 0) piece = mend_start(piece);
    fed_ += piece.size();
    if (XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), is_last) != XML_STATUS_OK) {
      if (failure_) std::rethrow_exception(failure_);
      throw located(fmt::format("the XML is {}: {}", is_last ? "truncated" : "malformed",
                                XML_ErrorString(XML_GetErrorCode(parser_.get()))));
    }
    parsed_ = std::max<int64_t>(parsed_, XML_GetCurrentByteIndex(parser_.get()));
    if (fed_ - parsed_ > kMaxTagBytes)
      throw located(fmt::format("a tag is longer than the limit of {} MiB", kMaxTagBytes >> 20));
  }

 private:
  /// Exceptions must not pass through the parser, which is C.
  template <typename Work>
  static void guarded(void* self, const Work& work) {
    XmlReader& reader = *static_cast<XmlReader*>(self);
    if (reader.failure_) return;
    try {
      work(reader);
      return;
    } catch (const Error& error) {
      reader.failure_ = std::make_exception_ptr(reader.located(error.what()));
    } catch (...) {
      reader.failure_ = std::current_exception();
    }
    XML_StopParser(reader.parser_.get(), XML_FALSE);
  }

  void open(const char* name, const char** attributes) {
    if (open_.size() > kMaxXmlDepth)
      throw Error(fmt::format("elements nest deeper than the limit of {}", kMaxXmlDepth));
    const auto& take = open_.back().take;
    namespaces_.open(name, attributes);
    open_.push_back(take && !namespaces_.is_foreign(name) ? take({name, attributes, namespaces_})
                                                          : Children{});
  }

  void close() {
    open_.pop_back();
    namespaces_.close();
  }

  /// Templates put blank lines before the declaration, and .NET declares UTF-16 for what it saves as UTF-8.
  std::string_view mend_start(std::string_view piece) {
    piece.remove_prefix(std::min(piece.find_first_not_of(" \t\r\n"), piece.size()));
    const std::string_view declaration = piece.substr(0, piece.find('>'));
    if (find_ignoring_case(declaration, "utf") != std::string_view::npos)
      XML_SetEncoding(parser_.get(), "UTF-8");
    return piece;
  }

  Error located(const std::string& cause) const {
    return {place_, XML_GetCurrentLineNumber(parser_.get()), cause};
  }

  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
  std::string place_;
  /// What takes the children of each element that is open.
  std::vector<Children> open_;
  Namespaces namespaces_;
  size_t fed_ = 0;
  int64_t parsed_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

std::optional<Rgba> parse_hex_color(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  uint32_t bits = 0;
  const char* end = text.data() + text.size();
  if ((text.size() != 6 && text.size() != 8) || std::from_chars(text.data(), end, bits, 16).ptr != end)
    return std::nullopt;
  if (text.size() == 6) return Rgba{hex_color(bits)};
  return Rgba{hex_color(bits >> 8), static_cast<float>(bits & 0xff) / 255};
}

std::vector<std::string_view> split_list(std::string_view list, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0; (start = list.find_first_not_of(separators, start)) != std::string_view::npos;) {
    pieces.push_back(list.substr(start, list.find_first_of(separators, start) - start));
    start += pieces.back().size();
  }
  return pieces;
}

Element::Element(std::string_view name, const char** attributes, const Namespaces& namespaces)
    : name_(without_prefix(name)), attributes_(attributes), namespaces_(namespaces) {}

size_t Element::attribute_count() const {
  size_t count = 0;
  while (attributes_[2 * count] != nullptr) ++count;
  return count;
}

const char* Element::find(std::string_view attribute) const {
  const char* prefixed = nullptr;
  for (const char** pair = attributes_; *pair != nullptr; pair += 2) {
    const std::string_view name = *pair;
    if (!name.ends_with(attribute)) continue;
    if (name.size() == attribute.size()) return pair[1];
    if (name[name.size() - attribute.size() - 1] == ':' && !namespaces_.is_foreign(name)) prefixed = pair[1];
  }
  return prefixed;
}

std::string_view Element::text(std::string_view attribute, std::string_view fallback) const {
  const char* value = find(attribute);
  return value != nullptr ? value : fallback;
}

uint32_t Element::index(std::string_view attribute, std::optional<uint32_t> fallback) const {
  const std::string_view written = text(attribute);
  if (written.empty() && fallback) return *fallback;
  const auto value = parse<int32_t>(written);
  if (!value || *value < 0) refuse(attribute, "an index from 0 to 2147483647");
  return *value;
}

std::vector<uint32_t> Element::indices(std::string_view attribute) const {
  std::vector<uint32_t> values;
  for (const std::string_view word : split_list(text(attribute))) {
    const auto value = parse<uint32_t>(word);
    if (!value) refuse(attribute, "a list of indices");
    values.push_back(*value);
  }
  return values;
}

double Element::real(std::string_view attribute) const {
  const auto value = parse<double>(text(attribute));
  if (!value) refuse(attribute, "a number");
  return *value;
}

double Element::number(std::string_view attribute, std::optional<double> fallback) const {
  const double value = fallback && text(attribute).empty() ? *fallback : real(attribute);
  if (!std::isfinite(value)) refuse(attribute, "a finite number");
  return value;
}

std::vector<double> Element::numbers(std::string_view attribute) const {
  std::vector<double> values;
  for (const std::string_view word : split_list(text(attribute))) {
    const auto value = parse<double>(word);
    if (!value || !std::isfinite(*value)) refuse(attribute, "a list of finite numbers");
    values.push_back(*value);
  }
  return values;
}

Rgba Element::color(std::string_view attribute, Rgba fallback) const {
  return parse_hex_color(text(attribute)).value_or(fallback);
}

void Element::refuse(std::string_view attribute, std::string_view expected) const {
  const char* value = find(attribute);
  throw Error(fmt::format("{} of <{}> must be {}, and is {}", attribute, name_, expected,
                          value != nullptr ? quote(value) : "missing"));
}

void read_xml(const Package& package, std::string_view part, Children document) {
  XmlReader reader(package.place(part), std::move(document));
  package.stream(part, [&](std::string_view piece) { reader.feed(piece, false); });
  reader.feed({}, true);
}

}  // namespace raywright::threemf

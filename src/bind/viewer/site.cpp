#include "bind/viewer/site.h"

#include <fmt/format.h>

#include <cstdlib>
#include <system_error>

#include "base/module.h"
#include "bind/viewer/guard.h"

namespace raywright {

/// The name and the text of each file of page/ in turn, and then a null.
extern const char* const* const kPageFiles;

namespace {

constexpr int kOk = 200, kSeeOther = 303, kBadRequest = 400, kForbidden = 403, kNotFound = 404;
constexpr std::chrono::seconds kLongestWait{5};

HttpResponse plain(int status, std::string text) {
  return {status, "text/plain; charset=utf-8", std::move(text)};
}

std::string type_of(const std::filesystem::path& name) {
  if (name.extension() == ".svg") return "image/svg+xml";
  return fmt::format("text/{}; charset=utf-8",
                     name.extension() == ".js" ? "javascript" : name.extension().string().substr(1));
}

}  // namespace

WebSite::WebSite(Viewer& viewer, const Controls& controls, int port)
    : viewer_(viewer), controls_(controls), token_(make_token()), ticket_(make_token()) {
  try {
    server_.reset(reinterpret_cast<decltype(&raywright_make_http_server)>(
        module_function("http", "raywright_make_http_server"))());
  } catch (const Error& error) {
    throw Error(fmt::format("the viewer needs the cpp-httplib library: {}", error.what()));
  }
  port_ = server_->start(port, [this](const HttpRequest& request) { return with_policy(answer(request)); });
  if (port_ < 0) {
    const std::string reason = std::generic_category().message(errno);
    throw Error(fmt::format("cannot listen on port {} of 127.0.0.1: {}", port, reason));
  }
}

std::string WebSite::address_of(const std::string& token) const {
  return fmt::format("http://127.0.0.1:{}/{}/", port_, token);
}

HttpResponse WebSite::answer(const HttpRequest& request) {
  if (admit(request, ticket_) && is_from_this_user(request, port_) && !ticket_is_spent_.exchange(true))
    return {kSeeOther, "text/plain", "", {{"Location", "/" + token_ + "/"}}};
  const std::optional<std::string> name = admit(request, token_);
  if (!name) return plain(kForbidden, "Open the whole address that `raywright view` printed.\n");
  try {
    if (request.method == "GET") return get(name->empty() ? "index.html" : *name, request);
    if (request.method != "POST" || *name != "controls")
      return plain(kNotFound, "There is no such thing here.\n");
    const auto edit = [&](ViewRequest& order) { controls_.apply(request.query, order); };
    return plain(kOk, std::to_string(viewer_.change_order(edit)));
  } catch (const std::exception& error) {
    return plain(kBadRequest, error.what());
  }
}

HttpResponse WebSite::get(const std::string& name, const HttpRequest& request) const {
  if (name == "menus") return {kOk, "application/json", controls_.describe_menus()};
  if (name == "state") {
    const auto after = request.query.find("after");
    const uint64_t revision =
        after != request.query.end() ? std::strtoull(after->second.c_str(), nullptr, 10) : 0;
    return {kOk, "application/json", controls_.describe(viewer_.state_after(revision, kLongestWait))};
  }
  if (const auto view_picture = viewer_.state().view_picture;
      view_picture && (name == "picture" || (name == "finished" && view_picture->finished)))
    return {kOk, view_picture->bytes.starts_with("\x89PNG") ? "image/png" : "image/jpeg",
            view_picture->bytes};
  for (const char* const* file = kPageFiles; *file != nullptr; file += 2) {
    if (name == file[0]) return {kOk, type_of(name), file[1]};
  }
  return plain(kNotFound, "There is no such thing here.\n");
}

}  // namespace raywright

#include "bind/viewer/guard.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <sstream>

#include "base/error.h"
#include "base/words.h"

namespace raywright {
namespace {

/// With any port, since a tunnel may lead here from another.
bool is_this_machine(std::string_view host) {
  const size_t colon = host.find_last_not_of("0123456789");
  if (colon != std::string_view::npos && host[colon] == ':') host = host.substr(0, colon);
  return host == "127.0.0.1" || host == "[::1]" || equals_ignoring_case(host, "localhost");
}

/// The time that it takes does not tell where they differ.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  volatile int difference = 0;
  for (size_t i = 0; i < secret.size(); ++i) difference = difference | (text[i] ^ secret[i]);
  return difference == 0;
}

}  // namespace

std::string make_token() {
  std::array<uint64_t, 2> bits{};
  if (getentropy(bits.data(), sizeof(bits)) != 0) throw Error("the system gives no random numbers");
  return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

std::optional<std::string> admit(const HttpRequest& request, std::string_view token) {
  const std::string folder = fmt::format("/{}/", token);
  if (!is_this_machine(request.host) || !starts_with_secret(request.path, folder)) return std::nullopt;
  return request.path.substr(folder.size());
}

bool is_from_this_user(const HttpRequest& request, int port) {
  const auto loopback = [](int number) {
    return fmt::format("{:08X}:{:04X}", htonl(INADDR_LOOPBACK), number);
  };
  std::ifstream sockets("/proc/net/tcp");
  for (std::string line; std::getline(sockets, line);) {
    std::string local, remote, other;
    uid_t owner = 0;
    uint64_t inode = 0;
    std::istringstream(line) >> other >> local >> remote >> other >> other >> other >> other >> owner >>
        other >> inode;
    // A socket that has been closed has no inode, and is listed as root's.
    if (local == loopback(request.port) && remote == loopback(port) && inode != 0) return owner == geteuid();
  }
  return false;
}

HttpResponse with_policy(HttpResponse response) {
  response.headers.insert({
      {"Content-Security-Policy",
       "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
       "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"},
      {"Cross-Origin-Opener-Policy", "same-origin"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
      {"Referrer-Policy", "no-referrer"},
      {"X-Content-Type-Options", "nosniff"},
      {"Cache-Control", "no-store"},
  });
  return response;
}

}  // namespace raywright

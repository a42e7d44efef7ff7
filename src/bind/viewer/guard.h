// Keeping the viewer to the one who started it. Any program on the machine, and any page in the browser, can
// reach a port of the loopback address.
#pragma once

#include <optional>

#include "bind/http/server.h"

namespace raywright {

/// 128 bits that cannot be guessed, in hexadecimal.
std::string make_token();

/// What follows "/TOKEN/" in the request's path. Nothing if it has another token, or names any host but this
/// machine: a stranger's page can have its own name lead here.
std::optional<std::string> admit(const HttpRequest& request, std::string_view token);

/// Whether the request, which came to this port of 127.0.0.1, is from a process of the user who runs this
/// one.
bool is_from_this_user(const HttpRequest& request, int port);

/// Lets a page load nothing but its own files, and keeps its address from all others.
HttpResponse with_policy(HttpResponse response);

}  // namespace raywright

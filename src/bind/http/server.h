// A web server on the loopback address. This is all that the HTTP module offers; it is a library apart, so
// that no other command waits for what it links.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace raywright {

/// A body is never read.
struct HttpRequest {
  std::string method, host, path;
  std::multimap<std::string, std::string> query{};
  /// The sender's.
  int port = 0;
};

struct HttpResponse {
  int status;
  std::string type, body;
  std::map<std::string, std::string> headers{};
};

/// Several threads call it at once, and it may keep them waiting.
using HttpHandler = std::function<HttpResponse(const HttpRequest&)>;

class HttpServer {
 public:
  HttpServer() = default;
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  /// Waits for the handler's calls to return.
  virtual ~HttpServer() = default;

  /// On 127.0.0.1, with threads of its own. Port 0 is any that is free. Returns the port, or -1 and the
  /// reason in errno.
  virtual int start(int port, HttpHandler handler) = 0;
};

}  // namespace raywright

/// The caller owns it.
extern "C" raywright::HttpServer* raywright_make_http_server();

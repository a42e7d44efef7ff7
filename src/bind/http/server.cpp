#include "bind/http/server.h"

#include <httplib.h>

namespace raywright {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
/// Each open connection holds one, and a browser opens up to six.
constexpr size_t kThreads = 32;
constexpr size_t kRequestsPerConnection = 1 << 20;

class HttplibServer final : public HttpServer {
 public:
  HttplibServer() {
    server_.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
    server_.set_tcp_nodelay(true);
    server_.set_keep_alive_max_count(kRequestsPerConnection);
    // The library's own choice, SO_REUSEPORT, would let a second server take half of the connections.
    server_.set_socket_options([](int socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
    });
  }

  ~HttplibServer() override {
    if (!listener_.joinable()) return;
    // Stopping does nothing until it has begun.
    while (!server_.is_running() && !ended_) std::this_thread::yield();
    server_.stop();
    listener_.join();
  }

  int start(int port, HttpHandler handler) override {
    server_.set_pre_routing_handler(
        [handler = std::move(handler)](const httplib::Request& request, httplib::Response& response) {
          HttpResponse answer = handler({request.method, request.get_header_value("Host"), request.path,
                                         request.params, request.remote_port});
          response.status = answer.status;
          response.body = std::move(answer.body);
          response.headers.insert(answer.headers.begin(), answer.headers.end());
          response.set_header("Content-Type", answer.type);
          // Answers go whole and as they are. The library has no other switch for that.
          auto& asked = const_cast<httplib::Request&>(request);
          asked.ranges.clear();
          asked.headers.erase("Accept-Encoding");
          return httplib::Server::HandlerResponse::Handled;
        });
    const int bound = port == 0                               ? server_.bind_to_any_port(kLoopback)
                      : server_.bind_to_port(kLoopback, port) ? port
                                                              : -1;
    if (bound < 0) return -1;
    listener_ = std::thread([this] {
      server_.listen_after_bind();
      ended_ = true;
    });
    return bound;
  }

 private:
  httplib::Server server_;
  std::thread listener_;
  std::atomic<bool> ended_ = false;
};

}  // namespace
}  // namespace raywright

raywright::HttpServer* raywright_make_http_server() {
  return new raywright::HttplibServer();
}

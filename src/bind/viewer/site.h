// The viewer's addresses, all under /TOKEN/. None leads to the disk.
//
//   GET  (nothing), NAME       the page's files, which are compiled in
//   GET  menus                 what the controls offer
//   GET  state?after=REVISION  the state, once there is a newer one
//   GET  picture               the latest picture
//   GET  finished              the same, but only if it is a finished one
//   POST controls?NAME=VALUE   changes the view, and gives the order's number
#pragma once

#include <atomic>

#include "bind/http/server.h"
#include "bind/viewer/controls.h"

namespace raywright {

class WebSite {
 public:
  /// Serves at once. Both must outlive this. Port 0 is any that is free.
  WebSite(Viewer& viewer, const Controls& controls, int port);

  /// Whoever has it can see the picture and change the view.
  std::string address() const { return address_of(token_); }
  /// Leads there, but only once and for this user. It is for a browser's command line, which other users of
  /// the machine can read.
  std::string invitation() const { return address_of(ticket_); }

 private:
  std::string address_of(const std::string& token) const;
  HttpResponse answer(const HttpRequest& request);
  HttpResponse get(const std::string& name, const HttpRequest& request) const;

  Viewer& viewer_;
  const Controls& controls_;
  std::string token_, ticket_;
  std::atomic<bool> ticket_is_spent_ = false;
  int port_ = 0;
  std::unique_ptr<HttpServer> server_;
};

}  // namespace raywright

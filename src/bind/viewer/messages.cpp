#include "bind/viewer/messages.h"

#include <sys/socket.h>
#include <unistd.h>

#include "base/packing.h"

namespace raywright {
namespace {

enum class ReportKind : uint8_t { kViewPicture, kProgress, kNotice };

void send_message(int socket, const Packer& message) {
  const std::string bytes = Packer().put_list(message.bytes).bytes;
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(socket, rest.data(), rest.size(), MSG_NOSIGNAL));
    if (sent < 0) return;
    rest.remove_prefix(sent);
  }
}

std::optional<std::string> receive_bytes(int socket, size_t count) {
  std::string bytes(count, '\0');
  for (size_t filled = 0; filled < count;) {
    const ssize_t received = TEMP_FAILURE_RETRY(recv(socket, &bytes[filled], count - filled, 0));
    if (received <= 0) return std::nullopt;
    filled += received;
  }
  return bytes;
}

std::optional<std::string> receive_message(int socket) {
  const std::optional<std::string> size = receive_bytes(socket, sizeof(uint64_t));
  return size ? receive_bytes(socket, Unpacker(*size).get<uint64_t>()) : std::nullopt;
}

}  // namespace

void send_request(int socket, const ViewRequest& order) {
  Packer message;
  message.put(order.number).put(order.frame);
  for (const auto& [option, value] : order.choices) {
    message.put_list(option).put(value.has_value());
    if (value) message.put_list(*value);
  }
  send_message(socket, message);
}

std::optional<ViewRequest> receive_request(int socket) {
  const std::optional<std::string> bytes = receive_message(socket);
  if (!bytes) return std::nullopt;
  Unpacker message(*bytes);
  ViewRequest order{.number = message.get<uint64_t>(), .frame = message.get<int>()};
  while (!message.rest().empty()) {
    Choice& choice = order.choices.emplace_back();
    choice.option = message.get_text();
    if (message.get<bool>()) choice.value = message.get_text();
  }
  return order;
}

void send_report(int socket, const Report& report) {
  Packer message;
  if (const auto* view_picture = std::get_if<ViewPicture>(&report)) {
    message.put(ReportKind::kViewPicture)
        .put(view_picture->order)
        .put(view_picture->facts)
        .put(view_picture->finished);
    message.put_list(view_picture->bytes);
    for (const std::string& part : view_picture->parts) message.put_list(part);
  } else if (const auto* notice = std::get_if<Notice>(&report)) {
    message.put(ReportKind::kNotice).put(notice->kind).put_list(notice->text).put(notice->order);
  } else {
    message.put(ReportKind::kProgress).put(std::get<Progress>(report));
  }
  send_message(socket, message);
}

std::optional<Report> receive_report(int socket) {
  const std::optional<std::string> bytes = receive_message(socket);
  if (!bytes) return std::nullopt;
  Unpacker message(*bytes);
  switch (message.get<ReportKind>()) {
    case ReportKind::kViewPicture: {
      ViewPicture picture{message.get<uint64_t>(), message.get<SceneFacts>(), message.get<bool>(),
                          std::string(message.get_text())};
      while (!message.rest().empty()) picture.parts.emplace_back(message.get_text());
      return picture;
    }
    case ReportKind::kNotice:
      return Notice{message.get<Notice::Kind>(), std::string(message.get_text()), message.get<uint64_t>()};
    default: return message.get<Progress>();
  }
}

}  // namespace raywright

#include "io/readers.h"

#include "base/file.h"

namespace raywright {

std::string_view ModelFile::piece(size_t offset, size_t count, std::string& buffer) const {
  if (unread == 0) return std::string_view(bytes).substr(offset, count);
  read_file_part(path, offset, std::min(count, size() - offset), buffer);
  return buffer;
}

void ModelFile::read_rest() {
  if (unread > 0) read_file_part(path, 0, size(), bytes);
  unread = 0;
}

}  // namespace raywright

// Sets that can be united, each known by its least member.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "base/huge_pages.h"

namespace raywright {

class DisjointSets {
 public:
  explicit DisjointSets(size_t count) : parents_(huge_page_vector<uint32_t>(count)) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  uint32_t find(uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void unite(uint32_t a, uint32_t b) {
    a = find(a);
    b = find(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<uint32_t> parents_;
};

}  // namespace raywright

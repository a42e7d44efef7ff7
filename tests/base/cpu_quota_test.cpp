#include "base/cpu_quota.h"

#include <gtest/gtest.h>

#include "base/temp_folder.h"

namespace raywright {
namespace {

TEST(CpuQuota, OfVersion2IsTheLeastOfAGroupAndThoseAboveIt) {
  const TempFolder root;
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  root.write("proc/self/cgroup", "0::/pods/one\n");
  root.write("proc/self/mountinfo",
             "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
             "30 20 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
  root.write("sys/fs/cgroup/pods/other/cpu.max", "100000 100000\n");
  root.write("sys/fs/cgroup/pods/one/cpu.max", "max 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), 3);
  root.write("sys/fs/cgroup/pods/one/cpu.max", "400000 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), 3);
  root.write("sys/fs/cgroup/pods/one/cpu.max", "5000 50000\n");
  EXPECT_EQ(cpu_quota(root.path()), 1);
}

TEST(CpuQuota, OfVersion1IsFoundWhereAContainerHasItsOwnGroupMounted) {
  const TempFolder root;
  root.write("proc/self/cgroup", "4:cpu,cpuacct:/docker/abc/job\n3:cpuset:/\n0::/\n");
  root.write(
      "proc/self/mountinfo",
      "31 20 0:27 / /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
      "32 20 0:28 /docker/abc /sys/fs/cgroup/cpu,cpuacct ro master:9 - cgroup cgroup rw,cpu,cpuacct\n");
  const auto allow = [&](const std::string& group, std::string_view time) {
    root.write("sys/fs/cgroup/cpu,cpuacct/" + group + "cpu.cfs_quota_us", time);
    root.write("sys/fs/cgroup/cpu,cpuacct/" + group + "cpu.cfs_period_us", "100000\n");
  };
  allow("", "-1\n");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  allow("", "400000\n");
  EXPECT_EQ(cpu_quota(root.path()), 4);
  allow("job/", "200000\n");
  EXPECT_EQ(cpu_quota(root.path()), 2);
}

}  // namespace
}  // namespace raywright

/* The limits of control groups, read from made-up copies of /proc and /sys. */
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "machine.h"
#include "unit.h"

enum { LIMIT = 64 << 20 };

static int make_root(void **state) {
    *state = strdup("/tmp/raypost-machine-XXXXXX");
    return !*state || !mkdtemp(*state);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int remove_root(void **state) {
    int result = nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

static void put(const char *root, const char *name, const char *text) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static void the_tightest_group_above_ours_binds(void **state) {
    put(*state, "proc/self/cgroup", "0::/pods/ours\n");
    put(*state, "sys/fs/cgroup/pods/memory.max", "67108864\n");
    put(*state, "sys/fs/cgroup/pods/ours/memory.max", "99999999\n");
    put(*state, "sys/fs/cgroup/pods/cpu.max", "max 100000\n");
    put(*state, "sys/fs/cgroup/pods/ours/cpu.max", "25000 100000\n");
    assert_int_equal(machine_memory(*state), LIMIT);
    assert_int_equal(machine_cpus(*state), 1);
}

static void a_container_sees_only_the_top_folder_of_version_1(void **state) {
    put(*state, "proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/1\n3:memory:/docker/1\n");
    put(*state, "sys/fs/cgroup/memory/memory.limit_in_bytes", "67108864\n");
    put(*state, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
    put(*state, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    assert_int_equal(machine_memory(*state), LIMIT);
    assert_int_equal(machine_cpus(*state), 1);
}

static void part_of_a_cpu_counts_as_one(void **state) {
    size_t cpus = machine_cpus(*state);
    put(*state, "proc/self/cgroup", "0::/\n");
    put(*state, "sys/fs/cgroup/cpu.max", "110000 100000\n");
    assert_int_equal(machine_cpus(*state), cpus < 2 ? cpus : 2);
}

static void groups_without_limits_leave_the_whole_machine(void **state) {
    size_t cpus = machine_cpus(*state), memory = machine_memory(*state);
    put(*state, "proc/self/cgroup", "2:cpu:/\n1:memory:/\n0::/\n");
    put(*state, "sys/fs/cgroup/memory.max", "max\n");
    put(*state, "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put(*state, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    assert_true(memory > LIMIT);
    assert_int_equal(machine_memory(*state), memory);
    assert_int_equal(machine_cpus(*state), cpus);
}

#define ROOT_TEST(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int main(void) {
    const struct CMUnitTest tests[] = {
        ROOT_TEST(the_tightest_group_above_ours_binds),
        ROOT_TEST(a_container_sees_only_the_top_folder_of_version_1),
        ROOT_TEST(part_of_a_cpu_counts_as_one),
        ROOT_TEST(groups_without_limits_leave_the_whole_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

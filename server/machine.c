#include "machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The limit that one group's folder sets, or infinity. */
typedef double GroupLimit(const char *folder);

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX + NAME_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, "re");
}

/* The first number in the file, over the second if there is one. "max" and -1 mean no limit. */
static double read_limit(const char *folder, const char *name) {
    double amount = 0, period = 1;
    FILE *file = open_in(folder, name);
    if (!file)
        return INFINITY;
    bool limited = fscanf(file, "%lf %lf", &amount, &period) > 0 && amount > 0;
    fclose(file);
    return limited ? amount / period : INFINITY;
}

static double cpu_limit_v1(const char *folder) {
    double quota = read_limit(folder, "cpu.cfs_quota_us");
    return isinf(quota) ? quota : quota / read_limit(folder, "cpu.cfs_period_us");
}

static double cpu_limit_v2(const char *folder) {
    return read_limit(folder, "cpu.max");
}

static double memory_limit_v1(const char *folder) {
    return read_limit(folder, "memory.limit_in_bytes");
}

static double memory_limit_v2(const char *folder) {
    return read_limit(folder, "memory.max");
}

/* Every group above ours binds us too. In a container only the top folder may exist. */
static double tightest_above(const char *root, const char *controller, const char *group,
                             GroupLimit *limit_of) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s", root, controller);
    char *top = strchr(folder, '\0');
    snprintf(top, sizeof folder - strlen(folder), "%s", strcmp(group, "/") == 0 ? "" : group);
    double limit = limit_of(folder);
    for (char *slash; (slash = strrchr(top, '/'));) {
        *slash = '\0';
        limit = fmin(limit, limit_of(folder));
    }
    return limit;
}

static bool names_controller(char *list, const char *controller) {
    for (const char *name; (name = strsep(&list, ","));)
        if (strcmp(name, controller) == 0)
            return true;
    return false;
}

static double group_limit(const char *root, const char *controller, GroupLimit *v1,
                          GroupLimit *v2) {
    double limit = INFINITY;
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups)
        return limit;
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (group && !*controllers)
            limit = fmin(limit, tightest_above(root, "", group, v2));
        else if (group && names_controller(controllers, controller))
            limit = fmin(limit, tightest_above(root, controller, group, v1));
    }
    fclose(groups);
    return limit;
}

size_t machine_cpus(const char *root) {
    cpu_set_t allowed;
    double cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                      ? CPU_COUNT(&allowed)
                      : (double)sysconf(_SC_NPROCESSORS_ONLN);
    return (size_t)fmax(1, fmin(cpus, ceil(group_limit(root, "cpu", cpu_limit_v1, cpu_limit_v2))));
}

size_t machine_memory(const char *root) {
    double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return (size_t)fmin(installed, group_limit(root, "memory", memory_limit_v1, memory_limit_v2));
}

ProcessMemory process_memory(int statm) {
    char text[128] = "";
    size_t resident = 0, shared = 0, page = (size_t)getpagesize();
    if (pread(statm, text, sizeof text - 1, 0) > 0)
        sscanf(text, "%*u %zu %zu", &resident, &shared);
    return (ProcessMemory){resident * page, (resident - shared) * page};
}

#include "worker/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_MODULES = 32 };

typedef struct {
    const char *name;
    const void *data;
    size_t size;
} Module;

extern const Module embedded_modules[];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const void *tables[MAX_MODULES];

/* The descriptor stays open, since the dynamic linker knows a module by this path. */
static const void *open_module(Job *job, const Module *module) {
    int file = memfd_create(module->name, MFD_CLOEXEC);
    bool written = file >= 0 && write(file, module->data, module->size) == (ssize_t)module->size;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    void *handle = written ? dlopen(path, RTLD_NOW) : NULL;
    if (handle)
        return dlsym(handle, "library_table");
    job_fail(job, FAULT_UNSUPPORTED, NOWHERE,
             "this needs the library %s, which can't be loaded: %s", module->name,
             written ? dlerror() : strerror(errno));
    close(file);
    return NULL;
}

const void *loader_load(Job *job, const char *name) {
    size_t index = 0;
    while (strcmp(embedded_modules[index].name, name) != 0)
        index++;
    pthread_mutex_lock(&lock);
    if (!tables[index])
        tables[index] = open_module(job, &embedded_modules[index]);
    const void *table = tables[index];
    pthread_mutex_unlock(&lock);
    return table;
}

#include "worker/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    const char *name;
    const void *data;
    size_t size;
} Module;

typedef struct {
    const void *table;
    char error[256];
} Library;

extern const Module embedded_modules[];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Library libraries[MAX_LIBRARIES];
static _Atomic LibrarySet tried;

/* The descriptor stays open, since the dynamic linker knows a module by this path. */
static void open_module(const Module *module, Library *library) {
    int file = memfd_create(module->name, MFD_CLOEXEC);
    bool written = file >= 0 && write(file, module->data, module->size) == (ssize_t)module->size;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    void *handle = written ? dlopen(path, RTLD_NOW) : NULL;
    library->table = handle ? dlsym(handle, "library_table") : NULL;
    if (!library->table)
        snprintf(library->error, sizeof library->error, "%s",
                 written ? dlerror() : strerror(errno));
}

size_t loader_index_of(const char *name) {
    size_t index = 0;
    while (embedded_modules[index].name && strcmp(embedded_modules[index].name, name) != 0)
        index++;
    return index;
}

LibrarySet loader_set_of(const char *name) {
    return (LibrarySet)1 << loader_index_of(name);
}

bool loader_has_tried(size_t index) {
    return tried >> index & 1;
}

void loader_preload(LibrarySet wanted) {
    pthread_mutex_lock(&lock);
    for (size_t index = 0; embedded_modules[index].name; index++)
        if (wanted >> index & 1 && !loader_has_tried(index))
            open_module(&embedded_modules[index], &libraries[index]);
    tried |= wanted;
    pthread_mutex_unlock(&lock);
}

const void *loader_load(Job *job, const char *name) {
    size_t index = loader_index_of(name);
    loader_preload(loader_set_of(name));
    if (!libraries[index].table)
        job_fail(job, FAULT_UNSUPPORTED, NOWHERE,
                 "this needs the library %s, which can't be loaded: %s", name,
                 libraries[index].error);
    return libraries[index].table;
}

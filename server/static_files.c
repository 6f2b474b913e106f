#include "static_files.h"

typedef struct {
    const char *path;
    Bytes content;
} EmbeddedFile;

extern const EmbeddedFile embedded_assets[];

Bytes embedded_file(const char *path) {
    const EmbeddedFile *file = embedded_assets;
    while (file->path && strcmp(path, file->path) != 0)
        file++;
    return file->content;
}

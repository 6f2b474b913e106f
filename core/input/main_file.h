/* Which of the files is the one to render. */
#pragma once

#include "input/files/fileset.h"

typedef struct {
    uint32_t file;
    bool is_scene; /* otherwise a model */
} MainFile;

/* `wanted` is the option `main`, and may be empty. */
bool main_file_choose(FileSet *fileset, const char *wanted, MainFile *chosen);

/* Which of the files is the one to render. */
#pragma once

#include "input/files/fileset.h"

typedef struct {
    uint32_t file;
    bool is_scene; /* otherwise a model */
} MainFile;

/* `wanted` is the option `main`, and may be empty. */
bool main_file_choose(FileSet *fileset, const char *wanted, MainFile *chosen);

/* Fails with FAULT_UNSUPPORTED if the name or the content shows another format than a scene's or a
 * model's. */
bool main_file_check_format(Job *job, const char *path, Bytes content);

/* The files of static/, and the OpenAPI document, inside the binary. */
#pragma once

#include "base/bytes.h"

/* By a path such as "/style.css". The data is NULL if there is no such file. */
Bytes embedded_file(const char *path);

/* A look at a zip's directory, to tell the formats that are zips inside. It needs no library. */
#pragma once

#include "base/bytes.h"

/* These compare without regard to case, and are false for what is no sound zip. */
bool zip_has_file(Bytes zip, const char *path);
bool zip_has_extension(Bytes zip, const char *extension);

/* tinyexr, for OpenEXR. */
#pragma once

#include <tinyexr.h>

#include "libraries/library.h"

#define TINYEXR_FUNCTIONS(F)                                                                       \
    F(ParseEXRVersionFromMemory)                                                                   \
    F(ParseEXRHeaderFromMemory)                                                                    \
    F(FreeEXRImage)                                                                                \
    F(FreeEXRHeader)                                                                               \
    F(LoadEXRImageFromMemory)                                                                      \
    F(FreeEXRErrorMessage)

LIBRARY(tinyexr, TinyexrLibrary, TINYEXR_FUNCTIONS)

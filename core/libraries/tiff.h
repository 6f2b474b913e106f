/* libtiff. */
#pragma once

#include <tiffio.h>

#include "libraries/library.h"

#define TIFF_FUNCTIONS(F)                                                                          \
    F(TIFFClientOpen)                                                                              \
    F(TIFFClose)                                                                                   \
    F(TIFFGetField)                                                                                \
    F(TIFFGetFieldDefaulted)                                                                       \
    F(TIFFReadRGBAImageOriented)                                                                   \
    F(TIFFSetErrorHandler)                                                                         \
    F(TIFFSetWarningHandler)

LIBRARY(tiff, TiffLibrary, TIFF_FUNCTIONS)

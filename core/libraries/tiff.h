/* libtiff. */
#pragma once

#include <tiffio.h>

#include "libraries/library.h"

#define TIFF_FUNCTIONS(F)                                                                          \
    F(TIFFOpenOptionsAlloc)                                                                        \
    F(TIFFOpenOptionsFree)                                                                         \
    F(TIFFOpenOptionsSetErrorHandlerExtR)                                                          \
    F(TIFFOpenOptionsSetWarningHandlerExtR)                                                        \
    F(TIFFClientOpenExt)                                                                           \
    F(TIFFClose)                                                                                   \
    F(TIFFGetFieldDefaulted)                                                                       \
    F(TIFFIsTiled)                                                                                 \
    F(TIFFStripSize64)                                                                             \
    F(TIFFTileSize64)                                                                              \
    F(TIFFScanlineSize64)                                                                          \
    F(TIFFReadScanline)                                                                            \
    F(TIFFRGBAImageOK)                                                                             \
    F(TIFFReadRGBAImageOriented)

LIBRARY(tiff, TiffLibrary, TIFF_FUNCTIONS)

/* meshoptimizer, for EXT_meshopt_compression. */
#pragma once

#include <meshoptimizer.h>

#include "libraries/library.h"

#define MESHOPT_FUNCTIONS(F)                                                                       \
    F(meshopt_decodeVertexBuffer)                                                                  \
    F(meshopt_decodeIndexBuffer)                                                                   \
    F(meshopt_decodeIndexSequence)                                                                 \
    F(meshopt_decodeFilterOct)                                                                     \
    F(meshopt_decodeFilterQuat)                                                                    \
    F(meshopt_decodeFilterExp)

LIBRARY(meshopt, MeshoptLibrary, MESHOPT_FUNCTIONS)

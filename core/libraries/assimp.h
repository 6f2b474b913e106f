/* assimp, for FBX, COLLADA and other formats that have no reader here. */
#pragma once

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>

#include "libraries/library.h"

#define ASSIMP_FUNCTIONS(F)                                                                        \
    F(aiImportFileFromMemoryWithProperties)                                                        \
    F(aiReleaseImport)                                                                             \
    F(aiGetErrorString)                                                                            \
    F(aiCreatePropertyStore)                                                                       \
    F(aiReleasePropertyStore)                                                                      \
    F(aiSetImportPropertyInteger)                                                                  \
    F(aiGetMaterialColor)                                                                          \
    F(aiGetMaterialFloatArray)                                                                     \
    F(aiGetMaterialIntegerArray)                                                                   \
    F(aiGetMaterialString)                                                                         \
    F(aiGetMaterialTexture)

LIBRARY(assimp, AssimpLibrary, ASSIMP_FUNCTIONS)

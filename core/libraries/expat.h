/* expat, for XML. */
#pragma once

#include <expat.h>

#include "libraries/library.h"

#define EXPAT_FUNCTIONS(F)                                                                         \
    F(XML_ParserCreate)                                                                            \
    F(XML_ParserFree)                                                                              \
    F(XML_SetUserData)                                                                             \
    F(XML_SetElementHandler)                                                                       \
    F(XML_SetCharacterDataHandler)                                                                 \
    F(XML_GetCurrentByteIndex)                                                                     \
    F(XML_GetCurrentByteCount)                                                                     \
    F(XML_Parse)                                                                                   \
    F(XML_StopParser)                                                                              \
    F(XML_GetErrorCode)                                                                            \
    F(XML_ErrorString)                                                                             \
    F(XML_GetCurrentLineNumber)

LIBRARY(expat, ExpatLibrary, EXPAT_FUNCTIONS)

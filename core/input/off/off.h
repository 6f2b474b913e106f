/* Geomview's Object File Format, as text. */
#pragma once

#include "input/asset/asset.h"

bool looks_like_off(Bytes content);
bool off_read(Import *import, Bytes content, Asset *asset);

/* The disk as a worker sees it: the supervisor decides which files exist, and opens them. */
#pragma once

#include "input/files/source.h"

extern const Disk REMOTE_DISK;
extern const Disk EARLIER_DISK; /* as the earlier of two inputs sees it */

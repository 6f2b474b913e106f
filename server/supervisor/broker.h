/* A worker's questions about the disk. */
#pragma once

#include "supervisor/attempt.h"

/* For MESSAGE_HAS, MESSAGE_OPEN and MESSAGE_LIST. */
bool broker_respond(Attempt *attempt, Message message);

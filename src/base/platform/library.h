/* See base/platform.h. */
#include "base/platform.h"

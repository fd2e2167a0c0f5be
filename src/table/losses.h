/* Declares rc_losses_weigh. */
#include "table/link.h"

/* To be deleted once the command takes rc_load_fraction from db/open.h. */
#include "db/open.h"

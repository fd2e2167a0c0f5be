/* Finds symbolic links with lstat. */
#include "base/platform_link.h"

#include <errno.h>
#include <sys/stat.h>

bool rc_os_may_be_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? S_ISLNK(status.st_mode) : errno != ENOENT;
}

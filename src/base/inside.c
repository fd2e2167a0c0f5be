/* Decides whether a path stays in a folder. */
#include "base/inside.h"

#include "base/path.h"
#include "base/platform.h"

/** Takes the next step that is neither empty nor ".". At the end it has no length. */
static rc_text take_step(const char **path, const char *separators)
{
    for (;;) {
        *path += strspn(*path, separators);
        rc_text step = {*path, strcspn(*path, separators)};
        *path += step.length;
        if (!rc_text_is(step, "."))
            return step;
    }
}

static bool is_absolute(const char *path, const char *separators)
{
    return strspn(path, separators) || rc_path_root(rc_text_of(path)).length;
}

/** What follows `folder` in `path`, or NULL if it does not start with it. */
static const char *below(const char *folder, const char *path, const char *separators)
{
    if (is_absolute(folder, separators) != is_absolute(path, separators))
        return NULL;
    for (rc_text step; (step = take_step(&folder, separators)).length;)
        if (!rc_text_equal(step, take_step(&path, separators)))
            return NULL;
    return path;
}

static bool is_spelled_inside(const char *folder, const char *path, const char *separators)
{
    path = below(folder, path, separators);
    if (!path)
        return false;
    size_t depth = 0;
    for (rc_text step; (step = take_step(&path, separators)).length;) {
        if (!rc_text_is(step, ".."))
            depth++;
        else if (depth-- == 0)
            return false;
    }
    return true;
}

/** The usual case, which needs nothing resolved: `folder`, then names that are no links. */
static bool is_plainly_inside(const char *folder, const char *path)
{
    char start[RC_OS_PATH_SIZE];
    const char *rest = below(folder, path, RC_OS_SLASHES);
    if (!rest || strlen(path) >= sizeof start)
        return false;
    for (rc_text step; (step = take_step(&rest, RC_OS_SLASHES)).length;) {
        memcpy(start, path, (size_t)(rest - path));
        start[rest - path] = '\0';
        if (rc_text_is(step, "..") || rc_os_may_be_link(start))
            return false;
    }
    return true;
}

bool rc_path_is_inside(const rc_files *files, const char *folder, const char *path)
{
    /* The caller's hooks may hand the path to a system that takes either slash. */
    if (!rc_files_are_native(files))
        return is_spelled_inside(folder, path, "/") && is_spelled_inside(folder, path, "/\\");
    if (is_plainly_inside(folder, path))
        return true;
    char real_path[RC_OS_PATH_SIZE];
    char real_folder[RC_OS_PATH_SIZE];
    if (rc_os_real_path(path[0] ? path : ".", real_path))
        return rc_os_real_path(folder[0] ? folder : ".", real_folder) &&
               is_spelled_inside(real_folder, real_path, "/");
    /* A file that is too deep to resolve could still be opened. */
    return (errno == ENOENT || errno == ENOTDIR) && is_spelled_inside(folder, path, RC_OS_SLASHES);
}

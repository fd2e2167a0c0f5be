/* Paths as text. Nothing here looks at a file. */
#include "base/path.h"

#include "base/platform.h"

static bool is_slash(char c)
{
    return c == '/' || c == RC_OS_SLASHES[sizeof RC_OS_SLASHES - 2];
}

rc_text rc_path_root(rc_text path)
{
    size_t length = path.length && is_slash(path.data[0]);
    if (RC_OS_HAS_DRIVES && path.length > 1 && path.data[1] == ':')
        length = path.length > 2 && is_slash(path.data[2]) ? 3 : 2;
    else if (RC_OS_HAS_DRIVES && length && path.length > 1 && is_slash(path.data[1]))
        length = 2;
    return (rc_text){path.data, length};
}

rc_text rc_path_take_step(rc_text *path)
{
    rc_text step = {path->data, 0};
    while (step.length < path->length && !is_slash(step.data[step.length]))
        step.length++;
    *path = rc_text_after(*path, RC_MIN(step.length + 1, path->length));
    return step;
}

rc_text rc_path_folder(rc_text path)
{
    size_t length = path.length - rc_path_name(path).length;
    return (rc_text){path.data, length > rc_path_root(path).length ? length - 1 : length};
}

rc_text rc_path_name(rc_text path)
{
    size_t root = rc_path_root(path).length;
    size_t start = path.length;
    while (start > root && !is_slash(path.data[start - 1]))
        start--;
    return rc_text_after(path, start);
}

rc_text rc_path_stem(rc_text path)
{
    rc_text name = rc_path_name(path);
    size_t length = name.length;
    while (length && name.data[length - 1] != '.')
        length--;
    return (rc_text){name.data, length > 1 ? length - 1 : name.length};
}

rc_text rc_path_extension(rc_text path)
{
    rc_text extension = rc_text_after(rc_path_name(path), rc_path_stem(path).length);
    rc_text_skip(&extension, ".");
    return extension;
}

char *rc_path_join(rc_arena *arena, const char *folder, rc_text name)
{
    rc_text head = rc_text_of(folder);
    if (!head.length || rc_text_is(head, ".") || rc_path_root(name).length)
        return rc_arena_text(arena, name.data, name.length);
    size_t start = head.length + !is_slash(head.data[head.length - 1]);
    char *path = rc_arena_take(arena, start + name.length + 1, 1);
    if (path) {
        path[start - 1] = '/';
        memcpy(path, head.data, head.length);
        memcpy(path + start, name.data, name.length);
        path[start + name.length] = '\0';
    }
    return path;
}

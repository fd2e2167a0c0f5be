/* A file system made of the caller's buffers. */
#include "base/files_memory.h"

#include <stdlib.h>

#include "base/path.h"

/** Spells a path as "/a/b", with no `.`, `..` or doubled slash. The top folder is "". */
static char *plain_path(rc_arena *arena, const char *path)
{
    rc_text rest = rc_text_of(path);
    char *plain = rc_arena_take(arena, rest.length + 3, 1); /* And room for a last slash. */
    if (!plain)
        return NULL;
    size_t length = 0;
    while (rest.length) {
        rc_text step = rc_text_take_until(&rest, '/');
        rc_text last = rc_path_name((rc_text){plain, length});
        if (rc_text_is(step, "..") && length && !rc_text_is(last, "..")) {
            length -= last.length + 1;
        } else if (step.length && !rc_text_is(step, ".")) {
            plain[length++] = '/';
            memcpy(plain + length, step.data, step.length);
            length += step.length;
        }
    }
    plain[length] = '\0';
    return plain;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const rowcast_buffer *)a)->name, ((const rowcast_buffer *)b)->name);
}

/** The index of the first buffer whose name does not come before `name`. */
static size_t first_from(const rc_memory_files *files, const char *name)
{
    size_t low = 0;
    for (size_t high = files->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(files->buffers[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static rowcast_status open_buffer(void *user, const char *path, void **file, uint64_t *size)
{
    rc_memory_files *files = user;
    rc_arena scratch = {.heap = files->arena.heap};
    const char *name = plain_path(&scratch, path);
    rowcast_status status = name ? ROWCAST_ERROR_NOT_FOUND : ROWCAST_ERROR_MEMORY;
    size_t index = name ? first_from(files, name) : files->count;
    if (index < files->count && strcmp(files->buffers[index].name, name) == 0) {
        *file = &files->buffers[index];
        *size = files->buffers[index].size;
        status = ROWCAST_OK;
    }
    rc_arena_free(&scratch);
    return status;
}

static rowcast_status read_buffer(void *user, void *file, uint64_t offset, void *into, size_t size)
{
    (void)user;
    const rowcast_buffer *buffer = file;
    memcpy(into, (const char *)buffer->data + offset, size);
    return ROWCAST_OK;
}

/** Names a folder once for each file under it. */
static rowcast_status list_buffers(void *user, const char *folder, rowcast_entry_fn *each,
                                   void *context)
{
    const rc_memory_files *files = user;
    rc_arena scratch = {.heap = files->arena.heap};
    char *prefix = plain_path(&scratch, folder);
    if (!prefix)
        return ROWCAST_ERROR_MEMORY;
    rowcast_status status = prefix[0] ? ROWCAST_ERROR_NOT_FOUND : ROWCAST_OK;
    memcpy(prefix + strlen(prefix), "/", 2);
    for (size_t i = first_from(files, prefix); i < files->count && status != ROWCAST_ERROR_MEMORY;
         i++) {
        rc_text rest = rc_text_of(files->buffers[i].name);
        if (!rc_text_skip(&rest, prefix))
            break;
        rc_text step = rc_text_take_until(&rest, '/');
        const char *name = rc_arena_text(&scratch, step.data, step.length);
        if (name)
            each(context, name, rest.length > 0);
        status = name ? ROWCAST_OK : ROWCAST_ERROR_MEMORY;
    }
    rc_arena_free(&scratch);
    return status;
}

bool rc_memory_files_start(rc_memory_files *files, const rowcast_buffer *buffers, size_t count,
                           rowcast_files *hooks)
{
    *hooks = (rowcast_files){open_buffer, read_buffer, NULL, list_buffers, files};
    if (!count)
        return true;
    files->buffers = RC_NEW(&files->arena, rowcast_buffer, count);
    if (!files->buffers)
        return false;
    for (size_t i = 0; i < count; i++) {
        files->buffers[i] = buffers[i];
        files->buffers[i].name = plain_path(&files->arena, buffers[i].name);
        if (!files->buffers[i].name)
            return false;
    }
    files->count = count;
    qsort(files->buffers, count, sizeof *files->buffers, compare_names);
    return true;
}

/* A file system in memory that fails one chosen read. */
#include <string.h>

#include "support/support.h"

static const char *without_dot(const char *path)
{
    while (strncmp(path, "./", 2) == 0)
        path += 2;
    return strcmp(path, ".") == 0 ? "" : path;
}

static rowcast_status open_file(void *user, const char *path, void **file, uint64_t *size)
{
    test_files *files = user;
    for (size_t i = 0; i < files->count; i++) {
        if (strcmp(files->buffers[i].name, without_dot(path)) == 0) {
            *file = (void *)&files->buffers[i];
            *size = files->buffers[i].size;
            files->opens++;
            files->open_files++;
            return ROWCAST_OK;
        }
    }
    return ROWCAST_ERROR_NOT_FOUND;
}

static rowcast_status read_file(void *user, void *file, uint64_t offset, void *into, size_t size)
{
    test_files *files = user;
    const rowcast_buffer *buffer = file;
    if (offset > buffer->size || size > buffer->size - offset)
        ck_abort_msg("a read goes past the end of %s", buffer->name);
    if (++files->reads == files->fail_at) {
        files->failed = true;
        return ROWCAST_ERROR_IO;
    }
    memcpy(into, (const char *)buffer->data + offset, size);
    return ROWCAST_OK;
}

static void close_file(void *user, void *file)
{
    (void)file;
    test_files *files = user;
    files->open_files--;
}

/** Whether a buffer before `index` has a name that starts as its own does, for `length` bytes. */
static bool start_seen_before(const test_files *files, size_t index, size_t length)
{
    for (size_t i = 0; i < index; i++) {
        if (strncmp(files->buffers[i].name, files->buffers[index].name, length) == 0)
            return true;
    }
    return false;
}

static rowcast_status list_folder(void *user, const char *folder, rowcast_entry_fn *each,
                                  void *context)
{
    const test_files *files = user;
    const char *prefix = *without_dot(folder) ? test_format("%s/", without_dot(folder)) : "";
    size_t skip = strlen(prefix);
    bool found = skip == 0;
    for (size_t i = 0; i < files->count; i++) {
        if (strncmp(files->buffers[i].name, prefix, skip) != 0)
            continue;
        found = true;
        const char *name = files->buffers[i].name + skip;
        size_t length = strcspn(name, "/");
        if (name[length] == '\0')
            each(context, name, false);
        else if (!start_seen_before(files, i, skip + length + 1))
            each(context, test_format("%.*s", (int)length, name), true);
    }
    return found ? ROWCAST_OK : ROWCAST_ERROR_NOT_FOUND;
}

void test_files_init(test_files *files, const rowcast_buffer *buffers, size_t count, size_t fail_at)
{
    *files = (test_files){.hooks = {open_file, read_file, close_file, list_folder, files},
                          .buffers = buffers,
                          .count = count,
                          .fail_at = fail_at};
}

rowcast_buffer test_buffer(const char *name, const char *text)
{
    return (rowcast_buffer){name, text, strlen(text)};
}

/* One way to open, read and list files: the system's, the caller's or those in memory. */
#include "base/files.h"

#include <stdlib.h>

#include "base/files_memory.h"
#include "base/journal.h"
#include "base/platform.h"

struct rc_files {
    rc_heap *heap;
    rowcast_files hooks;
    bool foreign; /**< The hooks are the caller's, and run under `lock`. */
    pthread_mutex_t lock;
    rc_memory_files memory;
    rc_journal *journal;
    rc_files_observer *observer;
    void *observer_context;
};

rc_files *rc_files_new(rc_heap *heap, const rowcast_files *hooks)
{
    rc_files *files = rc_allocate_zeroed(heap, 1, sizeof *files);
    if (!files)
        return NULL;
    pthread_mutex_init(&files->lock, NULL);
    files->heap = rc_heap_retain(heap);
    files->hooks = hooks ? *hooks : rc_os_files;
    files->foreign = hooks != NULL;
    files->memory.arena.heap = heap;
    return files;
}

rc_files *rc_files_of_buffers(rc_heap *heap, const rowcast_buffer *buffers, size_t count)
{
    rc_files *files = rc_files_new(heap, NULL);
    if (files && !rc_memory_files_start(&files->memory, buffers, count, &files->hooks)) {
        rc_files_free(files);
        return NULL;
    }
    return files;
}

void rc_files_free(rc_files *files)
{
    if (!files)
        return;
    rc_heap *heap = files->heap;
    rc_arena_free(&files->memory.arena);
    pthread_mutex_destroy(&files->lock);
    rc_release(heap, files);
    rc_heap_drop(heap);
}

bool rc_files_are_native(const rc_files *files)
{
    return files->hooks.open == rc_os_files.open;
}

rc_journal *rc_files_keep_journal(rc_files *files, rc_journal *journal)
{
    rc_journal *before = files->journal;
    files->journal = journal;
    return before;
}

void rc_files_observe(rc_files *files, rc_files_observer *observer, void *context)
{
    files->observer = observer;
    files->observer_context = context;
}

static void tell_observer(const rc_files *files, const char *path)
{
    if (files->observer)
        files->observer(files->observer_context, path);
}

void rc_files_note_database(rc_files *files, const char *path)
{
    tell_observer(files, path);
    if (files->journal)
        rc_journal_database(files->journal, path);
}

void rc_files_note_chance(rc_files *files)
{
    if (files->journal)
        rc_journal_chance(files->journal);
}

static void enter(rc_files *files)
{
    if (files->foreign)
        pthread_mutex_lock(&files->lock);
}

static void leave(rc_files *files)
{
    if (files->foreign)
        pthread_mutex_unlock(&files->lock);
}

rowcast_status rc_file_open(rc_files *files, const char *path, rc_file *file)
{
    tell_observer(files, path);
    rc_file opened = {.files = files};
    if (files->journal)
        opened.entry = rc_journal_opening(files->journal, path, rc_files_are_native(files));
    enter(files);
    rowcast_status status =
        files->hooks.open(files->hooks.user, path, &opened.handle, &opened.size);
    leave(files);
    rc_journal_opened(opened.entry, status, opened.size);
    *file = status == ROWCAST_OK ? opened : (rc_file){0};
    return status;
}

rowcast_status rc_file_find(rc_files *files, const char *path)
{
    rc_file file = {0};
    rowcast_status status;
    if (rc_files_are_native(files)) {
        status = rc_os_find(path);
    } else {
        enter(files);
        status = files->hooks.open(files->hooks.user, path, &file.handle, &file.size);
        leave(files);
        file.files = status == ROWCAST_OK ? files : NULL;
        rc_file_close(&file);
    }
    if (files->journal)
        rc_journal_found(files->journal, path, status);
    return status;
}

bool rc_file_open_or_report(rc_files *files, const char *path, rc_file *file,
                            rowcast_report *report, const rc_place *place)
{
    rowcast_status status = rc_file_open(files, path, file);
    if (status == ROWCAST_OK)
        return true;
    if (status == ROWCAST_ERROR_NOT_FOUND)
        rc_report_error(report, ROWCAST_CODE_SOURCE, place, "there is no file \"%s\"", path);
    else if (status == ROWCAST_ERROR_IO && rc_files_are_native(files))
        rc_report_error(report, ROWCAST_CODE_SOURCE, place, "cannot open \"%s\": %s", path,
                        rc_os_error_text(errno).text);
    else if (status != ROWCAST_ERROR_MEMORY && status != ROWCAST_CANCELLED)
        rc_report_error(report, ROWCAST_CODE_SOURCE, place, "cannot open \"%s\"", path);
    return rc_report_fail(report, status);
}

bool rc_source_open(rc_files *files, const char *path, rc_file *file, rowcast_report *report,
                    const rc_place *place)
{
    if (!rc_file_open_or_report(files, path, file, report, place))
        return false;
    if (file->size <= RC_MAX_SOURCE)
        return true;
    rc_file_close(file);
    return rc_report_error(report, ROWCAST_CODE_LIMIT, place, RC_TOO_LARGE);
}

rowcast_status rc_file_read(const rc_file *file, uint64_t offset, void *into, size_t size)
{
    if (offset > file->size || size > file->size - offset)
        return ROWCAST_ERROR_IO;
    if (!size)
        return ROWCAST_OK;
    rc_files *files = file->files;
    enter(files);
    rowcast_status status = files->hooks.read(files->hooks.user, file->handle, offset, into, size);
    leave(files);
    rc_journal_got(file->entry, offset, status == ROWCAST_OK ? into : NULL, size);
    return status;
}

rowcast_status rc_file_read_all(const rc_file *file, rc_buffer *into)
{
    char *room = file->size < SIZE_MAX / 2 ? rc_buffer_extend(into, (size_t)file->size) : NULL;
    if (!room)
        return ROWCAST_ERROR_MEMORY;
    rowcast_status status = rc_file_read(file, 0, room, (size_t)file->size);
    if (status != ROWCAST_OK)
        into->size -= (size_t)file->size;
    return status;
}

void rc_file_close(rc_file *file)
{
    rc_files *files = file->files;
    if (files && files->hooks.close) {
        enter(files);
        files->hooks.close(files->hooks.user, file->handle);
        leave(files);
    }
    *file = (rc_file){0};
}

/* Listing ---------------------------------------------------------------------------------- */

static int compare_entries(const void *left, const void *right)
{
    const rc_entry *a = left;
    const rc_entry *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : a->is_folder - b->is_folder;
}

/** Entries as they are found, with their names in `arena`. */
typedef struct gathering {
    rc_arena *arena;
    rc_buffer entries;
} gathering;

static void gather(void *context, const char *name, bool is_folder)
{
    gathering *found = context;
    rc_entry entry = {rc_arena_text(found->arena, name, strlen(name)), is_folder};
    if (!entry.name || !rc_buffer_append(&found->entries, &entry, sizeof entry))
        found->entries.failed = true;
}

bool rc_entries_sort(const rc_buffer *found, rc_arena *arena, rc_entries *entries)
{
    size_t count = found->size / sizeof(rc_entry);
    rc_entry *items = count ? RC_NEW(arena, rc_entry, count) : NULL;
    if (found->failed || (count && !items))
        return false;
    *entries = (rc_entries){items, 0};
    if (!count)
        return true;
    qsort(memcpy(items, found->data, found->size), count, sizeof *items, compare_entries);
    for (size_t i = 0; i < count; i++)
        if (!i || compare_entries(&items[i], &items[entries->count - 1]) != 0)
            items[entries->count++] = items[i];
    return true;
}

rowcast_status rc_files_list(rc_files *files, const char *folder, rc_arena *arena,
                             rc_entries *entries)
{
    gathering found = {arena, {.heap = files->heap}};
    folder = folder[0] ? folder : ".";
    enter(files);
    rowcast_status status = files->hooks.list(files->hooks.user, folder, gather, &found);
    leave(files);
    *entries = (rc_entries){0};
    if (status == ROWCAST_OK && !rc_entries_sort(&found.entries, arena, entries))
        status = ROWCAST_ERROR_MEMORY;
    rc_buffer_free(&found.entries);
    if (files->journal)
        rc_journal_listed(files->journal, folder, status, *entries);
    return status;
}

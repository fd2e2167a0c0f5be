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
};

rc_files *rc_files_new(rc_heap *heap, const rowcast_files *hooks)
{
    rc_files *files = rc_allocate_zeroed(heap, 1, sizeof *files);
    if (!files)
        return NULL;
    if (pthread_mutex_init(&files->lock, NULL) != 0) {
        rc_release(heap, files);
        return NULL;
    }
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

void rc_files_note_database(rc_files *files, const char *path)
{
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
                        rc_os_error_text(rc_os_last_error()).text);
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

/** Ends a gathering that went as `status` says, and gives its entries in order, each once. */
static rowcast_status deliver(gathering *found, rowcast_status status, rc_entries *entries)
{
    size_t count = found->entries.size / sizeof(rc_entry);
    rc_entry *items = status == ROWCAST_OK && count ? RC_NEW(found->arena, rc_entry, count) : NULL;
    if (status == ROWCAST_OK && (found->entries.failed || (count && !items)))
        status = ROWCAST_ERROR_MEMORY;
    *entries = (rc_entries){0};
    if (status == ROWCAST_OK && items) {
        memcpy(items, found->entries.data, found->entries.size);
        qsort(items, count, sizeof *items, compare_entries);
        *entries = (rc_entries){items, 1};
        for (size_t i = 1; i < count; i++)
            if (compare_entries(&items[i], &items[entries->count - 1]) != 0)
                items[entries->count++] = items[i];
    }
    rc_buffer_free(&found->entries);
    return status;
}

rowcast_status rc_files_list(rc_files *files, const char *folder, rc_arena *arena,
                             rc_entries *entries)
{
    gathering found = {arena, {.heap = files->heap}};
    rowcast_status status = ROWCAST_ERROR_UNSUPPORTED;
    folder = folder[0] ? folder : ".";
    if (files->hooks.list) {
        enter(files);
        status = files->hooks.list(files->hooks.user, folder, gather, &found);
        leave(files);
    }
    status = deliver(&found, status, entries);
    if (files->journal)
        rc_journal_listed(files->journal, folder, status, *entries);
    return status;
}

/* Globs ------------------------------------------------------------------------------------ */

typedef struct search {
    rc_files *files;
    rc_arena scratch;
    gathering found;
} search;

static rowcast_status search_folder(search *self, const char *folder, rc_text glob, int depth);

static bool has_wildcard(rc_text step)
{
    return memchr(step.data, '*', step.length) || memchr(step.data, '?', step.length) ||
           memchr(step.data, '[', step.length);
}

static bool step_matches(rc_text step, const char *name)
{
    bool hidden = name[0] == '.' || (name[0] == '~' && name[1] == '$');
    if (hidden && step.data[0] != name[0])
        return false;
    return rc_glob_match(step, rc_text_of(name)) || rc_text_is(step, name);
}

/** Follows a step with no wildcard, which needs no listing. */
static rowcast_status search_name(search *self, const char *folder, rc_text name, rc_text rest,
                                  int depth)
{
    const char *path = rc_path_join(&self->scratch, folder, name);
    if (!path)
        return ROWCAST_ERROR_MEMORY;
    if (rest.length)
        return search_folder(self, path, rest, depth + 1);
    rowcast_status status = rc_file_find(self->files, path);
    if (status == ROWCAST_ERROR_MEMORY || status == ROWCAST_CANCELLED)
        return status;
    /* A file that cannot be opened still matches: its reader will say why. */
    if (status != ROWCAST_ERROR_NOT_FOUND)
        gather(&self->found, path, false);
    return ROWCAST_OK;
}

/** Matches a step against a folder's entries, and `rest` inside those that are folders. */
static rowcast_status search_entries(search *self, const char *folder, rc_text step, rc_text rest,
                                     int depth)
{
    rc_entries entries;
    rowcast_status status = rc_files_list(self->files, folder, &self->scratch, &entries);
    for (size_t i = 0; status == ROWCAST_OK && i < entries.count; i++) {
        const rc_entry *entry = &entries.items[i];
        if (entry->is_folder != (rest.length > 0) || !step_matches(step, entry->name))
            continue;
        const char *path = rc_path_join(&self->scratch, folder, rc_text_of(entry->name));
        if (!path)
            return ROWCAST_ERROR_MEMORY;
        if (entry->is_folder)
            status = search_folder(self, path, rest, depth + 1);
        else
            gather(&self->found, path, false);
    }
    return status == ROWCAST_ERROR_NOT_FOUND ? ROWCAST_OK : status;
}

static rowcast_status search_folder(search *self, const char *folder, rc_text glob, int depth)
{
    /* The caller's file system may have a loop that we cannot see. */
    if (depth > RC_MAX_DEPTH)
        return ROWCAST_ERROR_IO;
    while (rc_text_skip(&glob, "/") || rc_text_skip(&glob, "./"))
        continue;
    rc_text rest = glob;
    rc_text step = rc_path_take_step(&rest);
    if (!has_wildcard(step))
        return search_name(self, folder, step, rest, depth);
    if (!rc_text_is(step, "**"))
        return search_entries(self, folder, step, rest, depth);
    while (rc_text_skip(&rest, "**/"))
        continue;
    rowcast_status status =
        search_folder(self, folder, rest.length ? rest : rc_text_of("*"), depth + 1);
    return status == ROWCAST_OK ? search_entries(self, folder, step, glob, depth) : status;
}

rowcast_status rc_files_glob(rc_files *files, const char *folder, const char *glob, rc_arena *arena,
                             rc_entries *matches)
{
    search self = {files, {.heap = files->heap}, {arena, {.heap = files->heap}}};
    rc_text root = rc_path_root(rc_text_of(glob));
    if (root.length)
        folder = rc_arena_text(&self.scratch, root.data, root.length);
    rowcast_status status = folder ? search_folder(&self, folder, rc_text_of(glob + root.length), 0)
                                   : ROWCAST_ERROR_MEMORY;
    rc_arena_free(&self.scratch);
    return deliver(&self.found, status, matches);
}

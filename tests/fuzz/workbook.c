/* Zips a workbook's parts, so that mutations reach its XML and not only the archive's checksums. */
#include "fuzz.h"

#if ROWCAST_WITH_LIBZIP
#include <zip.h>

/** Takes the files whose names start with `folder` out of the list, and returns their archive. */
static rc_text take_archive(fuzz_files *files, const char *folder, rc_arena *arena)
{
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_source_keep(memory);
    zip_t *zip = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        rowcast_buffer file = files->items[i];
        rc_text name = rc_text_of(file.name);
        if (!rc_text_skip(&name, folder)) {
            files->items[kept++] = file;
            continue;
        }
        zip_source_t *content = zip_source_buffer(zip, file.data, file.size, 0);
        zip_int64_t part = zip_file_add(zip, name.data, content, 0);
        if (part < 0)
            zip_source_free(content);
        else
            zip_set_file_compression(zip, (zip_uint64_t)part, ZIP_CM_STORE, 0);
    }
    files->count = kept;
    FUZZ_REQUIRE(zip_close(zip) == 0, "");

    rc_text archive = {"", 0};
    zip_stat_t about;
    if (zip_source_stat(memory, &about) == 0 && zip_source_open(memory) == 0) {
        char *bytes = rc_arena_take(arena, (size_t)about.size, 1);
        archive = (rc_text){bytes, (size_t)zip_source_read(memory, bytes, about.size)};
        zip_source_close(memory);
    }
    zip_source_free(memory);
    return archive;
}

void fuzz_zip_workbooks(fuzz_files *files, rc_arena *arena)
{
    for (size_t i = 0; i < files->count;) {
        const char *name = files->items[i].name;
        const char *mark = strstr(name, ".xlsx/");
        if (!mark) {
            i++;
            continue;
        }
        size_t length = (size_t)(mark - name) + strlen(".xlsx");
        rc_text archive = take_archive(files, fuzz_copy(arena, name, length + 1), arena);
        fuzz_files_add(files, fuzz_copy(arena, name, length), archive);
    }
}

#else

void fuzz_zip_workbooks(fuzz_files *files, rc_arena *arena)
{
    (void)files;
    (void)arena;
}

#endif

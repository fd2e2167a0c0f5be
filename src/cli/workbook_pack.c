/* Puts the cells into the sheet of an empty workbook, through libzip. */
#include "cli/workbook_parts.h"

#if ROWCAST_WITH_LIBZIP
#include <errno.h>
#include <zip.h>

#define SHEET_PART "xl/worksheets/sheet1.xml"

enum {
    /** zlib's default takes four times as long, and saves a quarter of the bytes. */
    FASTEST_LEVEL = 1,
    /** 1 January 1980, as the other parts have it, so that the same records give the same bytes. */
    DOS_DATE = 1 << 5 | 1
};

/** libxlsxwriter does not check its writes, so on a full disk it packs parts that are cut short. */
static bool closes_its_root(const char *xml)
{
    const char *root = strchr(xml + (strncmp(xml, "<?", 2) == 0), '<');
    const char *last = strrchr(xml, '<');
    size_t length = root ? strcspn(root + 1, " >") : 0;
    return root && last[1] == '/' && strncmp(last + 2, root + 1, length) == 0 &&
           last[2 + length] == '>';
}

/** Sets `text` to a part of the template. False unless that is whole. */
static bool unpack_part(zip_t *zip, zip_int64_t index, rc_buffer *text)
{
    zip_stat_t part;
    text->size = 0;
    char *at = zip_stat_index(zip, (zip_uint64_t)index, 0, &part) == 0
                   ? rc_buffer_extend(text, (size_t)part.size)
                   : NULL;
    zip_file_t *file = at ? zip_fopen_index(zip, part.index, 0) : NULL;
    bool is_read = file && zip_fread(file, at, part.size) == (zip_int64_t)part.size;
    if (file)
        zip_fclose(file);
    return is_read && closes_its_root(rc_buffer_text(text));
}

static bool fill_sheet(const rc_page *page, const char *blank, rc_buffer *into)
{
    const char *start = strstr(blank, "<sheetData>");
    const char *end = start ? strstr(start, "</sheetData>") : NULL;
    if (!end)
        return false;
    rc_append_between(into, "", (rc_text){blank, (size_t)(start - blank)}, "<sheetData>");
    rc_page_write_rows(page, into);
    return rc_buffer_puts(into, end) && page->writer->report->status == ROWCAST_OK;
}

/** A part that is replaced in its place would ignore the level. `sheet` must outlive `zip`. */
static bool replace_sheet(zip_t *zip, zip_uint64_t old, const rc_buffer *sheet)
{
    zip_source_t *source =
        zip_delete(zip, old) == 0 ? zip_source_buffer(zip, sheet->data, sheet->size, 0) : NULL;
    zip_int64_t added = source ? zip_file_add(zip, SHEET_PART, source, 0) : -1;
    if (added < 0)
        zip_source_free(source);
    return added >= 0 &&
           zip_set_file_compression(zip, (zip_uint64_t)added, ZIP_CM_DEFLATE, FASTEST_LEVEL) == 0 &&
           zip_file_set_dostime(zip, (zip_uint64_t)added, 0, DOS_DATE, 0) == 0;
}

/** Changes the archive in `store`. The buffers are for it to work in. */
static bool repack(const rc_page *page, zip_source_t *store, rc_buffer *part, rc_buffer *sheet)
{
    zip_t *zip = zip_open_from_source(store, 0, NULL);
    if (!zip)
        return false;
    zip_source_keep(store);
    bool is_whole = true;
    page->writer->other_bytes = 0;
    for (zip_int64_t i = 0; is_whole && i < zip_get_num_entries(zip, 0); i++) {
        is_whole = unpack_part(zip, i, part);
        page->writer->other_bytes += part->size;
    }
    zip_int64_t old = zip_name_locate(zip, SHEET_PART, 0);
    if (is_whole && unpack_part(zip, old, part) && fill_sheet(page, rc_buffer_text(part), sheet) &&
        replace_sheet(zip, (zip_uint64_t)old, sheet) && zip_close(zip) == 0)
        return true;
    zip_discard(zip);
    return false;
}

static bool copy_out(zip_source_t *store, rc_buffer *into)
{
    zip_stat_t whole;
    if (zip_source_stat(store, &whole) != 0 || zip_source_open(store) != 0)
        return false;
    char *at = rc_buffer_extend(into, (size_t)whole.size);
    bool is_read = at && zip_source_read(store, at, whole.size) == (zip_int64_t)whole.size;
    return zip_source_close(store) == 0 && is_read;
}

void rc_page_pack(const rc_page *page, rc_text draft, rc_buffer *into)
{
    rowcast_report *report = page->writer->report;
    rc_buffer part = {0};
    rc_buffer sheet = {0};
    errno = 0; /* Nothing else tells libzip's lack of memory from damage. */
    zip_source_t *store = zip_source_buffer_create(draft.data, draft.length, 0, NULL);
    bool is_packed = store && repack(page, store, &part, &sheet);
    if (part.failed || sheet.failed)
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    rc_buffer_free(&part);
    rc_buffer_free(&sheet);
    if (!(is_packed && copy_out(store, into)) && report->status == ROWCAST_OK) {
        if (into->failed || errno == ENOMEM)
            rc_report_fail(report, ROWCAST_ERROR_MEMORY);
        else
            rc_report_error(
                report, ROWCAST_CODE_SOURCE, NULL,
                "cannot pack the workbook's draft; see if the temporary folder is full");
    }
    zip_source_free(store);
}

#endif

/* A table as an xlsx workbook that serves as a designer's template. */
#include "cli/workbook.h"
#include "base/glob.h"
#include "base/path.h"

#if ROWCAST_WITH_XLSXWRITER && ROWCAST_WITH_LIBZIP
#include <errno.h>
#include <xlsxwriter.h>

#include "base/files.h"
#include "base/platform.h"
#include "base/utf8.h"
#include "cli/system.h"
#include "cli/workbook_parts.h"
#include "record/value.h"

enum {
    LONGEST_CHOICES = 255, /**< Of a drop-down list that is spelled out in its rule. */
    NARROWEST = 8,
    WIDEST = 50,
    MEASURED_ROWS = 200
};

#define CHOICES_SHEET "rowcast choices"

typedef struct book {
    rc_writer *writer;
    rc_page page;
    lxw_workbook *workbook;
    lxw_worksheet *sheet;
    lxw_worksheet *choices; /**< Holds the drop-down lists that are too long for a rule. */
    lxw_row_t choice_count;
    lxw_format *name_format;
    lxw_format *text_format;
    lxw_format *date_format;
    rc_buffer text;
    rc_buffer escaped;
    lxw_error error; /**< The first one. */
} book;

static void note(book *file, lxw_error error)
{
    if (file->error == LXW_NO_ERROR)
        file->error = error;
}

/* The template ----------------------------------------------------------------------------- */

/** The result lasts until the next call. */
static const char *escaped(book *file, const char *text)
{
    file->escaped.size = 0;
    rc_page_escape(&file->escaped, rc_text_of(text), false);
    return rc_buffer_text(&file->escaped);
}

/** Puts the names on a hidden sheet, and returns the formula for them. */
static char *store_choices(book *file, const rowcast_type *type)
{
    if (!file->choices) {
        file->choices = workbook_add_worksheet(file->workbook, CHOICES_SHEET);
        if (!file->choices)
            return NULL;
        worksheet_hide(file->choices);
    }
    size_t first = file->choice_count + 1;
    for (size_t i = 0; i < type->member_count; i++)
        note(file, worksheet_write_string(file->choices, file->choice_count++, 0,
                                          escaped(file, type->members[i].name), NULL));
    return rc_arena_printf(file->writer->arena, "='" CHOICES_SHEET "'!$A$%zu:$A$%zu", first,
                           (size_t)file->choice_count);
}

/** Whether a load would take the hidden sheet for records. It passes over an empty sheet. */
static bool would_read_choices(const book *file)
{
    const char *glob = file->writer->source->sheet;
    return glob ? rc_glob_match(rc_text_of(glob), rc_text_of(CHOICES_SHEET))
                : file->page.layout.names == RC_NO_NAMES && !file->writer->rows->count;
}

static void add_drop_down(book *file, size_t index, const rowcast_type *type)
{
    char **names = RC_NEW(file->writer->arena, char *, type->member_count + 1);
    if (!names) {
        note(file, LXW_ERROR_MEMORY_MALLOC_FAILED);
        return;
    }
    size_t length = 0;
    for (size_t i = 0; i < type->member_count; i++) {
        names[i] = (char *)type->members[i].name;
        length += strlen(names[i]) + 1;
    }
    /* The schema may allow other spellings, so a value off the list is queried and not barred. */
    lxw_data_validation rule = {.validate = LXW_VALIDATION_TYPE_LIST,
                                .error_type = LXW_VALIDATION_ERROR_TYPE_WARNING,
                                .value_list = names};
    if (length > LONGEST_CHOICES) {
        if (would_read_choices(file))
            return;
        rule.validate = LXW_VALIDATION_TYPE_LIST_FORMULA;
        rule.value_formula = store_choices(file, type);
    }
    size_t first = file->page.layout.first;
    note(file,
         file->page.layout.transposed
             ? worksheet_data_validation_range(file->sheet, (lxw_row_t)index, (lxw_col_t)first,
                                               (lxw_row_t)index, LXW_COL_MAX - 1, &rule)
             : worksheet_data_validation_range(file->sheet, (lxw_row_t)first, (lxw_col_t)index,
                                               LXW_ROW_MAX - 1, (lxw_col_t)index, &rule));
}

/** The note on a column's name: its doc comments, type and default. */
static void add_note(book *file, size_t index, const rc_column *column)
{
    rc_buffer *text = &file->text;
    text->size = 0;
    const char *last = NULL;
    for (const rc_column *step = column; step; step = step->parent) {
        if (step->field->doc && step->field->doc != last)
            rc_buffer_printf(text, "%s\n", step->field->doc);
        last = step->field->doc;
    }
    if (!text->size || file->page.layout.names == RC_NO_NAMES)
        return;
    rc_buffer_printf(text, "Type: %s", column->type->name);
    if (column->field->default_text && column->type == column->field->type)
        rc_buffer_printf(text, "\nDefault: %s", column->field->default_text);
    lxw_comment_options box = {.width = 280,
                               .height = (uint16_t)RC_MIN(80 + text->size / 2, (size_t)600)};
    size_t y = file->page.layout.transposed ? index : file->page.layout.names;
    size_t x = file->page.layout.transposed ? file->page.layout.names : index;
    note(file, worksheet_write_comment_opt(file->sheet, (lxw_row_t)y, (lxw_col_t)x,
                                           escaped(file, rc_buffer_text(text)), &box));
}

/** What is typed into a column of text later stays text: 007, 1-2 and 1,000 too. */
static lxw_format *format_of(const book *file, const rc_column *column)
{
    if (!column || file->page.layout.transposed)
        return NULL;
    rowcast_kind kind = rc_key_type(column->type)->kind;
    if (kind == ROWCAST_DATETIME)
        return file->date_format;
    return kind == ROWCAST_STRING || kind == ROWCAST_JSON || kind >= ROWCAST_FLAGS
               ? file->text_format
               : NULL;
}

static void fit_column(book *file, size_t x)
{
    const rc_layout *layout = &file->page.layout;
    size_t width = NARROWEST;
    for (size_t y = 0; y < layout->height && y < MEASURED_ROWS; y++) {
        rc_grid_spot spot = rc_layout_at(layout, y, x);
        rc_datum datum;
        rc_page_spell(file->writer, &spot, &datum, &file->text);
        width = RC_MAX(width, rc_utf8_count(rc_text_of(rc_buffer_text(&file->text))));
    }
    lxw_format *format = format_of(file, layout->transposed ? NULL : layout->columns.items[x]);
    note(file, worksheet_set_column(file->sheet, (lxw_col_t)x, (lxw_col_t)x,
                                    (double)RC_MIN(width, (size_t)WIDEST) + 2, format));
}

static void make_template(book *file)
{
    const rc_layout *layout = &file->page.layout;
    format_set_bold(file->name_format);
    format_set_bottom(file->name_format, LXW_BORDER_THIN);
    format_set_bg_color(file->name_format, 0xE7ECF2);
    format_set_num_format(file->text_format, "@");
    format_set_num_format(file->date_format, "yyyy-mm-dd hh:mm:ss");
    file->page.name_style = lxw_format_get_xf_index(file->name_format);
    file->page.text_style = lxw_format_get_xf_index(file->text_format);
    file->page.date_style = lxw_format_get_xf_index(file->date_format);
    /* Two blank corners, which the cells replace, make the sheet state its true extent. */
    note(file, worksheet_write_blank(file->sheet, 0, 0, file->text_format));
    note(file, worksheet_write_blank(file->sheet, (lxw_row_t)RC_MAX(layout->height, 1) - 1,
                                     (lxw_col_t)(RC_MAX(layout->width, 1) - 1), file->text_format));
    if (layout->names != RC_NO_NAMES)
        worksheet_freeze_panes(file->sheet, layout->transposed ? 0 : (lxw_row_t)layout->first,
                               layout->transposed ? (lxw_col_t)layout->first : 0);
    for (size_t x = 0; x < layout->width; x++)
        fit_column(file, x);
    for (size_t i = 0; i < layout->columns.count; i++) {
        const rc_column *column = layout->columns.items[i];
        if (!column)
            continue;
        add_note(file, i, column);
        if (rc_key_type(column->type)->kind == ROWCAST_ENUM)
            add_drop_down(file, i, rc_key_type(column->type));
    }
}

/* The file --------------------------------------------------------------------------------- */

/** A name that the source's `sheet` matches, or else the table's. */
static const char *sheet_name(book *file)
{
    const char *table = file->writer->table->type->name;
    const char *glob = file->writer->source->sheet;
    rc_buffer *name = &file->text;
    for (const char *at = glob; at && *at; at++) {
        const char *closing = *at == '[' ? strchr(at, ']') : NULL;
        if (*at != '*')
            rc_append_byte(name, (char)(closing ? at[1] : *at == '?' ? '1' : *at));
        at = closing ? closing : at;
    }
    if (!name->size)
        rc_buffer_printf(name, "%.*s", LXW_SHEETNAME_MAX, table);
    const char *text = rc_buffer_text(name);
    return workbook_validate_sheet_name(file->workbook, text) == LXW_NO_ERROR ? text : "records";
}

static void fill(book *file)
{
    file->sheet = workbook_add_worksheet(file->workbook, sheet_name(file));
    file->name_format = workbook_add_format(file->workbook);
    file->text_format = workbook_add_format(file->workbook);
    file->date_format = workbook_add_format(file->workbook);
    if (!file->sheet || !file->name_format || !file->text_format || !file->date_format) {
        note(file, LXW_ERROR_MEMORY_MALLOC_FAILED);
        return;
    }
    make_template(file);
    if (file->text.failed || file->escaped.failed)
        note(file, LXW_ERROR_MEMORY_MALLOC_FAILED);
}

static void save(book *file, const char *path)
{
    char *folder = rc_arena_printf(file->writer->arena, "%.*s",
                                   RC_TEXT_ARGS(rc_path_folder(rc_text_of(path))));
    lxw_workbook_options options = {.tmpdir = folder};
    file->workbook = workbook_new_opt(path, &options);
    if (!file->workbook) {
        note(file, LXW_ERROR_MEMORY_MALLOC_FAILED);
        return;
    }
    /* A fixed date, so that the same records give the same bytes. */
    lxw_doc_properties properties = {.created = 946684800};
    note(file, workbook_set_properties(file->workbook, &properties));
    fill(file);
    note(file, workbook_close(file->workbook));
}

static rowcast_status read_scratch(const char *path, rc_buffer *into)
{
    rc_files *files = rc_files_new(NULL, NULL);
    rc_file scratch = {0};
    rowcast_status status = files ? rc_file_open(files, path, &scratch) : ROWCAST_ERROR_MEMORY;
    if (status == ROWCAST_OK)
        status = rc_file_read_all(&scratch, into);
    rc_file_close(&scratch);
    rc_files_free(files);
    return status;
}

/** libxlsxwriter only writes to a path, so it gets that of a private file that is never kept. */
static void write_through_scratch(book *file, rc_buffer *into)
{
    rc_writer *writer = file->writer;
    const char *folder = rc_system_scratch_folder(writer->arena);
    const char *path = folder ? rc_path_join(writer->arena, folder, rc_text_of("book")) : NULL;
    if (!path) {
        rc_report_fail(writer->report, ROWCAST_ERROR_MEMORY);
        return;
    }
    rc_os_output scratch;
    if (rc_os_output_open_cache(&scratch, path)) {
        rc_system_remove_on_interrupt(scratch.temporary);
        save(file, scratch.temporary);
        if (!file->error && read_scratch(scratch.temporary, into) != ROWCAST_OK)
            scratch.error = errno ? errno : EIO;
    }
    if (scratch.error || file->error)
        rc_report_error(writer->report, ROWCAST_CODE_SOURCE, &(rc_place){.file = folder},
                        "cannot write the workbook's draft: %s",
                        file->error ? lxw_strerror(file->error)
                                    : rc_os_error_text(scratch.error).text);
    rc_os_output_abandon(&scratch);
    rc_system_remove_on_interrupt(NULL);
}

void rc_write_workbook(rc_writer *writer, rc_buffer *into)
{
    book file = {.writer = writer, .page.writer = writer};
    if (!rc_layout_choose(writer, &file.page.layout))
        return;
    if (file.page.layout.height > LXW_ROW_MAX || file.page.layout.width > LXW_COL_MAX) {
        rc_report_error(writer->report, ROWCAST_CODE_LIMIT, NULL,
                        "%s does not fit in a sheet's %d rows and %d columns; use --as tsv",
                        writer->table->type->name, LXW_ROW_MAX, LXW_COL_MAX);
        return;
    }
    rc_buffer draft = {0};
    write_through_scratch(&file, &draft);
    if (writer->report->status == ROWCAST_OK)
        rc_page_pack(&file.page, (rc_text){draft.data, draft.size}, into);
    rc_buffer_free(&draft);
    rc_buffer_free(&file.text);
    rc_buffer_free(&file.escaped);
}

#else

void rc_write_workbook(rc_writer *writer, rc_buffer *into)
{
    (void)into;
    rc_report_error(writer->report, ROWCAST_CODE_UNSUPPORTED, NULL,
                    "this build cannot write workbooks: turn ROWCAST_WITH_XLSXWRITER and "
                    "ROWCAST_WITH_LIBZIP on");
}

#endif

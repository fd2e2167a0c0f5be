/* A table as an xlsx workbook that serves as a designer's template. */
#include "cli/workbook.h"
#include "base/glob.h"
#include "base/path.h"

#if ROWCAST_WITH_XLSXWRITER
#include <errno.h>
#include <xlsxwriter.h>

#include "base/files.h"
#include "base/platform.h"
#include "base/utf8.h"
#include "cli/system.h"
#include "write/layout.h"
#include "write/scalar.h"

enum {
    EXACT_DIGITS = 15,     /**< Spreadsheets keep no more of a number. */
    LONGEST_TEXT = 32767,  /**< In UTF-16 units. */
    LONGEST_CHOICES = 255, /**< Of a drop-down list that is spelled out in its rule. */
    NARROWEST = 8,
    WIDEST = 50,
    MEASURED_ROWS = 200,
    UNIX_EPOCH_DAY = 25569,
    FIRST_TRUE_DAY = 61 /**< Earlier day numbers are off by 1900's false leap day. */
};

#define CHOICES_SHEET "rowcast choices"

typedef struct book {
    rc_writer *writer;
    rc_layout layout;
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

/* Cells ------------------------------------------------------------------------------------ */

/**
 * Readers decode `_x0041_` in text, and XML has no U+FFFE or U+FFFF. libxlsxwriter escapes only
 * control characters.
 */
static const char *escaped(book *file, const char *text)
{
    if (!strstr(text, "_x") && !strstr(text, "\xEF\xBF"))
        return text;
    file->escaped.size = 0;
    for (const char *at = text; *at; at++) {
        if (at[0] == '_' && at[1] == 'x' && strspn(at + 2, "0123456789ABCDEFabcdef") == 4) {
            rc_buffer_puts(&file->escaped, "_x005F_");
        } else if (at[0] == '\xEF' && at[1] == '\xBF' && (at[2] == '\xBE' || at[2] == '\xBF')) {
            at += 2;
            rc_buffer_puts(&file->escaped, *at == '\xBE' ? "_xFFFE_" : "_xFFFF_");
        } else {
            rc_append_byte(&file->escaped, *at);
        }
    }
    return rc_buffer_text(&file->escaped);
}

static size_t utf16_length(const char *text)
{
    size_t length = rc_utf8_count(rc_text_of(text));
    for (; *text; text++)
        length += (unsigned char)*text >= 0xF0;
    return length;
}

/** Whether a spreadsheet keeps this number as it is, even once it has saved the file again. */
static bool is_exact(const book *file, const char *text, double *number)
{
    size_t digits = 0;
    for (const char *at = text; *at && *at != 'e'; at++)
        digits += rc_is_digit(*at) && (digits || *at != '0');
    rc_number_style style = {.decimal = file->writer->source->decimal == ',' ? ',' : '.'};
    if (digits > EXACT_DIGITS || rc_read_real(rc_text_of(text), style, false, number))
        return false;
    double size = *number < 0 ? -*number : *number;
    return size == 0 ? *text != '-' : size > 1e-307 && size < 1e307;
}

static bool is_day_number(const rc_datum *datum, double *day)
{
    rowcast_key key;
    rc_key_load(datum->type, datum->value, &key);
    *day = (double)key.integer / (24 * 60 * 60 * 1000.0) + UNIX_EPOCH_DAY;
    /* From the year 2173 on, 15 digits no longer hold a millisecond with room to spare. */
    return *day >= FIRST_TRUE_DAY && *day < 100000;
}

/** Leaves the cell's text in `file->text`. */
static rc_written spell(book *file, const rc_grid_spot *spot, rc_datum *datum)
{
    file->text.size = 0;
    if (!spot->column)
        return RC_WROTE_NOTHING;
    if (spot->is_name) {
        rc_buffer_puts(&file->text, spot->column->name);
        return RC_WROTE_STRING;
    }
    *datum = rc_column_datum(spot->column, rc_writer_record(file->writer, spot->row));
    return rc_write_cell(file->writer, &file->text, datum, NULL);
}

static void put_cell(book *file, lxw_row_t y, lxw_col_t x)
{
    rc_grid_spot spot = rc_layout_at(&file->layout, y, x);
    rc_datum datum;
    rc_written written = spell(file, &spot, &datum);
    if (written == RC_WROTE_NOTHING)
        return;
    const char *text = escaped(file, rc_buffer_text(&file->text));
    double number;
    if (written == RC_WROTE_BOOLEAN)
        note(file, worksheet_write_boolean(file->sheet, y, x, *text == 't', NULL));
    else if (written == RC_WROTE_NUMBER && is_exact(file, text, &number))
        note(file, worksheet_write_number(file->sheet, y, x, number, NULL));
    else if (written == RC_WROTE_DATETIME && is_day_number(&datum, &number))
        note(file, worksheet_write_number(file->sheet, y, x, number, file->date_format));
    else if (utf16_length(text) <= LONGEST_TEXT)
        note(file, worksheet_write_string(file->sheet, y, x, text,
                                          spot.is_name ? file->name_format : file->text_format));
    else
        rc_writer_refuse(file->writer, spot.is_name ? 0 : spot.row, spot.column->name,
                         "a workbook's cell holds at most %d characters; use --as json",
                         LONGEST_TEXT);
}

/* The template ----------------------------------------------------------------------------- */

/** Puts the names on a hidden sheet, and returns the formula for them in `file->text`. */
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
                                          type->members[i].name, NULL));
    return rc_arena_printf(file->writer->arena, "='" CHOICES_SHEET "'!$A$%zu:$A$%zu", first,
                           (size_t)file->choice_count);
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
        const char *glob = file->writer->source->sheet;
        if (glob && rc_glob_match(rc_text_of(glob), rc_text_of(CHOICES_SHEET)))
            return;
        rule.validate = LXW_VALIDATION_TYPE_LIST_FORMULA;
        rule.value_formula = store_choices(file, type);
    }
    size_t first = file->layout.first;
    note(file,
         file->layout.transposed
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
    if (!text->size || file->layout.names == RC_NO_NAMES)
        return;
    rc_buffer_printf(text, "Type: %s", column->type->name);
    if (column->field->default_text && column->type == column->field->type)
        rc_buffer_printf(text, "\nDefault: %s", column->field->default_text);
    lxw_comment_options box = {.width = 280,
                               .height = (uint16_t)RC_MIN(80 + text->size / 2, (size_t)600)};
    size_t y = file->layout.transposed ? index : file->layout.names;
    size_t x = file->layout.transposed ? file->layout.names : index;
    note(file, worksheet_write_comment_opt(file->sheet, (lxw_row_t)y, (lxw_col_t)x,
                                           escaped(file, rc_buffer_text(text)), &box));
}

/** What is typed into a column of text later stays text: 007, 1-2 and 1,000 too. */
static lxw_format *format_of(const book *file, const rc_column *column)
{
    if (!column || file->layout.transposed)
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
    const rc_layout *layout = &file->layout;
    size_t width = NARROWEST;
    for (size_t y = 0; y < layout->height && y < MEASURED_ROWS; y++) {
        rc_grid_spot spot = rc_layout_at(layout, y, x);
        rc_datum datum;
        spell(file, &spot, &datum);
        width = RC_MAX(width, rc_utf8_count(rc_text_of(rc_buffer_text(&file->text))));
    }
    lxw_format *format = format_of(file, layout->transposed ? NULL : layout->columns.items[x]);
    note(file, worksheet_set_column(file->sheet, (lxw_col_t)x, (lxw_col_t)x,
                                    (double)RC_MIN(width, (size_t)WIDEST) + 2, format));
}

static void make_template(book *file)
{
    const rc_layout *layout = &file->layout;
    format_set_bold(file->name_format);
    format_set_bottom(file->name_format, LXW_BORDER_THIN);
    format_set_bg_color(file->name_format, 0xE7ECF2);
    format_set_num_format(file->text_format, "@");
    format_set_num_format(file->date_format, "yyyy-mm-dd hh:mm:ss");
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
    for (size_t y = 0; y < file->layout.height; y++)
        for (size_t x = 0; x < file->layout.width; x++)
            put_cell(file, (lxw_row_t)y, (lxw_col_t)x);
    if (file->text.failed || file->escaped.failed)
        note(file, LXW_ERROR_MEMORY_MALLOC_FAILED);
}

static void save(book *file, const char *path)
{
    char *folder = rc_arena_printf(file->writer->arena, "%.*s",
                                   RC_TEXT_ARGS(rc_path_folder(rc_text_of(path))));
    lxw_workbook_options options = {.constant_memory = LXW_TRUE, .tmpdir = folder};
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
    book file = {.writer = writer};
    if (!rc_layout_choose(writer, &file.layout))
        return;
    if (file.layout.height > LXW_ROW_MAX || file.layout.width > LXW_COL_MAX) {
        rc_report_error(writer->report, ROWCAST_CODE_LIMIT, NULL,
                        "%s does not fit in a sheet's %d rows and %d columns; use --as tsv",
                        writer->table->type->name, LXW_ROW_MAX, LXW_COL_MAX);
        return;
    }
    write_through_scratch(&file, into);
    rc_buffer_free(&file.text);
    rc_buffer_free(&file.escaped);
}

#else

void rc_write_workbook(rc_writer *writer, rc_buffer *into)
{
    (void)into;
    rc_report_error(writer->report, ROWCAST_CODE_UNSUPPORTED, NULL,
                    "this build cannot write workbooks: turn ROWCAST_WITH_XLSXWRITER on");
}

#endif

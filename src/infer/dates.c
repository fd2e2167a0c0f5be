/* Finding the cells that a sheet shows as dates, which only their number formats tell. */
#include "infer/finding.h"
#include "read/sheet_merges.h"
#include "read/workbook_parts.h"

typedef struct scan {
    rc_sax sax;
    rc_store *store;
    rc_dict formats;      /**< The workbook's own formats for dates, by their ids. */
    RC_LIST(bool) styles; /**< Whether each one shows a date. */
    bool has_dates;
    rc_data rows; /**< Those that are still to come. */
} scan;

/** Whether a format has a day or a year, outside its quotes, brackets and escapes. */
static bool shows_date(rc_text format)
{
    while (format.length) {
        char c = rc_lower(*format.data);
        format = rc_text_after(format, 1);
        if (c == 'd' || c == 'y')
            return true;
        if (c == '"' || c == '[')
            rc_text_take_until(&format, c == '[' ? ']' : '"');
        else if (strchr("\\_*", c))
            format = rc_text_after(format, format.length > 0);
    }
    return false;
}

static bool take_style(void *context, const xmlChar *name, rc_attributes attributes)
{
    scan *self = context;
    rc_text id = rc_attribute(attributes, "numFmtId");
    if (rc_is_name(name, "numFmt") && shows_date(rc_attribute(attributes, "formatCode"))) {
        rc_store_add(self->store, &self->formats, id);
    } else if (rc_is_name(name, "xf")) {
        bool is_built_in = rc_word_is_in(id, "14 15 16 17 22 27 28 29 30 31 36 50 51 54 57 58");
        bool is_date = is_built_in || rc_dict_get(&self->formats, id);
        *RC_PUSH(self->store, self->styles) = is_date;
        self->has_dates |= is_date;
    }
    return !rc_is_name(name, "cellStyleXfs");
}

static bool take_cell(void *context, const xmlChar *name, rc_attributes attributes)
{
    scan *self = context;
    size_t style = rc_read_index(rc_attribute(attributes, "s"));
    if (!rc_is_name(name, "c") || style >= self->styles.count || !self->styles.items[style])
        return true;
    rc_text reference = rc_attribute(attributes, "r");
    uint32_t column = rc_take_column(&reference);
    uint32_t number = rc_read_index(reference);
    while (column && self->rows.count > 1 && self->rows.items[0]->place.number < number)
        self->rows = (rc_data){self->rows.items + 1, .count = self->rows.count - 1};
    const rc_datum *value = rc_row_value(*self->rows.items, column - 1);
    if (self->rows.items[0]->place.number == number && rc_datum_is_serial(value))
        ((rc_datum *)value)->sort_bit = RC_SORT_BIT(RC_IS_DATE);
    return false;
}

void rc_mark_dates(rc_store *store, rc_workbook *workbook, size_t sheet, rc_data rows)
{
    rc_archive *archive = &workbook->archive;
    /* A load never looks at the styles, so a flaw in them is none of the file's. */
    rowcast_report *report = archive->report;
    rowcast_report faults = {0};
    archive->report = &faults;
    scan self = {.sax.enter = take_style, .store = store, .rows = rows};
    uint64_t styles = rc_archive_find(archive, "xl/styles.xml");
    if (styles != RC_NO_PART && rc_archive_parse(archive, styles, &self.sax) && self.has_dates) {
        self.sax = (rc_sax){.enter = take_cell};
        rc_archive_parse(archive, rc_workbook_sheet(workbook, sheet)->part, &self.sax);
    }
    archive->report = report;
    if (faults.status == ROWCAST_ERROR_MEMORY || faults.status == ROWCAST_ERROR_IO)
        rc_report_merge(report, &faults);
    rc_report_clear(&faults);
}

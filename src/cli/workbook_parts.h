/*
 * What the files that write a workbook share.
 *
 * libxlsxwriter makes the template: styles, widths, notes and drop-down lists. The cells are
 * spelled here and put into its sheet, as it prints and packs them several times slower.
 */
#ifndef RC_CLI_WORKBOOK_PARTS_H
#define RC_CLI_WORKBOOK_PARTS_H

#include "write/cell.h"
#include "write/layout.h"

/** The one sheet with records. */
typedef struct rc_page {
    rc_writer *writer;
    rc_layout layout;
    /* The numbers of the template's cell formats. */
    int name_style;
    int text_style;
    int date_style;
} rc_page;

/** Sets `text` to what a cell holds, and `datum` to its value if it has one. */
rc_written rc_page_spell(const rc_writer *writer, const rc_grid_spot *spot, rc_datum *datum,
                         rc_buffer *text);

/**
 * Appends part of a C string so that a workbook's readers decode it as it is, as XML or for
 * libxlsxwriter.
 */
void rc_page_escape(rc_buffer *into, rc_text text, bool as_xml);

/** Appends the sheet's `<row>` elements. */
void rc_page_write_rows(const rc_page *page, rc_buffer *into);

/** Appends a workbook that is the template `draft` with the page's cells in it. */
void rc_page_pack(const rc_page *page, rc_text draft, rc_buffer *into);

#endif

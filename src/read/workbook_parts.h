/* The inside of an open workbook, for the reader of its sheets. */
#ifndef RC_READ_WORKBOOK_PARTS_H
#define RC_READ_WORKBOOK_PARTS_H

#include "read/workbook.h"
#include "read/workbook_xml.h"

typedef struct rc_sheet {
    const char *name;
    uint64_t part;
    rc_buffer merges; /**< Of rc_range, as rc_merges_sort leaves them. */
    bool merges_known;
} rc_sheet;

struct rc_workbook {
    rc_archive archive;
    rc_arena arena;
    rc_buffer sheets;      /**< Of rc_sheet. */
    uint64_t strings_part; /**< RC_NO_PART if there is none, or once it has been read. */
    rc_strings strings;
    bool epoch_1904;
    bool uncalculated; /**< It asks for every formula to be worked out when it is opened. */
};

static inline rc_sheet *rc_workbook_sheet(const rc_workbook *workbook, size_t sheet)
{
    return (rc_sheet *)workbook->sheets.data + sheet;
}

#endif

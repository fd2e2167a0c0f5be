/* A report as text. */
#include "support/support.h"

const char *test_report_text(const rowcast_report *report)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    ck_assert_ptr_nonnull(stream);
    rowcast_report_print(report, stream);
    ck_assert_int_eq(fclose(stream), 0);
    return test_keep(text);
}

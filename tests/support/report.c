/* A report as text. */
#include "support/support.h"

const char *test_report_text(const rowcast_report *report)
{
#ifdef _WIN32
    FILE *stream = fopen(test_format("%s/report", test_folder()), "w+bD");
    ck_assert_ptr_nonnull(stream);
    rowcast_report_print(report, stream);
    size_t size = (size_t)ftell(stream);
    char *text = calloc(size + 1, 1);
    rewind(stream);
    ck_assert(text && fread(text, 1, size, stream) == size);
#else
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    ck_assert_ptr_nonnull(stream);
    rowcast_report_print(report, stream);
#endif
    ck_assert_int_eq(fclose(stream), 0);
    return test_keep(text);
}

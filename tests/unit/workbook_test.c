/* The workbook layer, on archives whose parts are written out by hand. */
#include <stdlib.h>

#include "read/workbook.h"
#include "support/support.h"

/* One reading of a workbook's first sheet. Set what is not the default before `rows`. */
typedef struct reading {
    size_t fail_allocation;
    size_t fail_read;
    rc_progress *progress;

    rc_buffer rows; /* A line for each, such as `2:a|<a|^b`. */
    size_t restarts;
    bool fault_injected;
    size_t peak_bytes;
    rowcast_status status;
} reading;

static bool take_row(void *context, const rc_row *row)
{
    static const char *const merged[] = {"", "<", "^", "<^"};
    static const char *const forms[] = {[RC_FORM_CELL] = "",
                                        [RC_FORM_SERIAL_1900] = "#",
                                        [RC_FORM_SERIAL_1904] = "##",
                                        [RC_FORM_BOOLEAN] = "?",
                                        [RC_FORM_BROKEN] = "!"};
    rc_buffer *rows = &((reading *)context)->rows;
    rc_buffer_printf(rows, "%u", (unsigned)row->number);
    for (size_t i = 0; i < row->count; i++) {
        const rc_cell *cell = &row->cells[i];
        rc_buffer_printf(rows, "%c%s%s%.*s", i ? '|' : ':',
                         cell->length ? merged[cell->merged] : "", forms[cell->form],
                         (int)cell->length, cell->text);
    }
    return rc_buffer_puts(rows, "\n");
}

/* The rows, or else the faults. */
static const char *read_with(reading *self, rowcast_buffer bytes)
{
    test_allocator allocator;
    test_files disk;
    rc_heap *heap;
    rc_file file;
    test_allocator_init(&allocator, 0);
    test_files_init(&disk, &bytes, 1, self->fail_read);
    ck_assert(rc_heap_new(&allocator.hooks, &heap));
    allocator.fail_at = self->fail_allocation ? allocator.calls + self->fail_allocation : 0;
    rc_files *files = rc_files_new(NULL, &disk.hooks);
    ck_assert_int_eq(rc_file_open(files, bytes.name, &file), ROWCAST_OK);

    rowcast_report report = {0};
    rc_place place = {.file = bytes.name};
    rc_workbook *workbook = rc_workbook_open(heap, &file, self->progress, &report, &place);
    for (; workbook && rc_workbook_sheet_count(workbook) &&
           !rc_sheet_try(workbook, 0, take_row, self);
         self->restarts++)
        self->rows.size = 0;
    rc_workbook_close(workbook);
    bool whole = report.status == ROWCAST_OK;
    ck_assert(workbook || !whole);
    ck_assert_uint_le(report.count, 1);
    const char *text =
        whole ? test_format("%s", rc_buffer_text(&self->rows)) : test_report_text(&report);
    self->status = report.status;
    self->fault_injected = allocator.failed || disk.failed;
    self->peak_bytes = allocator.peak_bytes;

    rc_report_clear(&report);
    rc_buffer_free(&self->rows);
    rc_file_close(&file);
    rc_files_free(files);
    rc_heap_drop(heap);
    ck_assert_uint_eq(allocator.blocks, 0);
    return text;
}

static const char *read_bytes(const void *data, size_t size)
{
    return read_with(&(reading){0}, (rowcast_buffer){"a.xlsx", data, size});
}

#if ROWCAST_WITH_LIBZIP
#include <zip.h>

typedef struct book {
    const char *rows;
    const char *merges;
    const char *strings;
    const char *settings; /* Elements of the workbook part. */
    const char *target;   /* How the workbook names its sheet's part. */
    const char *part;     /* How the archive names it. */
    const char *list;     /* How the archive's relationships name the workbook part. */
    const char *password;
} book;

static void add_part(zip_t *zip, const char *name, const char *text, const char *password)
{
    zip_int64_t part = zip_file_add(zip, name, zip_source_buffer(zip, text, strlen(text), 0), 0);
    ck_assert_int_ge(part, 0);
    zip_set_file_compression(zip, (zip_uint64_t)part, ZIP_CM_DEFLATE, 1);
    if (password)
        zip_file_set_encryption(zip, (zip_uint64_t)part, ZIP_EM_AES_128, password);
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static rowcast_buffer write_book(book parts)
{
    const char *path = test_format("%s/a.xlsx", test_folder());
    zip_t *zip = zip_open(path, ZIP_CREATE, NULL);
    const char *names[] = {"_rels/.rels", "xl/book.xml", "xl/_rels/book.xml.rels", "xl/text.xml",
                           parts.part ? parts.part : "xl/tabs/one.xml"};
    const char *texts[] = {
        test_format("<Relationships><Relationship Id='1' Type='x/officeDocument' Target='%s'/>"
                    "</Relationships>",
                    parts.list ? parts.list : names[1]),
        test_format("<workbook xmlns:r='urn:r'><sheets><sheet name='Chart' r:id='c'/>"
                    "<sheet name='My_x0020_tab' r:id='t'/></sheets>%s</workbook>",
                    or_empty(parts.settings)),
        test_format("<Relationships><Relationship Id='t' Type='x/worksheet' Target='%s'/>"
                    "<Relationship Id='s' Type='x/sharedStrings' Target='text.xml'/>"
                    "<Relationship Id='c' Type='x/chartsheet' Target='c.xml'/></Relationships>",
                    parts.target ? parts.target : "tabs/one.xml"),
        test_format("<sst>%s</sst>", or_empty(parts.strings)),
        test_format("<worksheet><sheetData>%s</sheetData><mergeCells>%s</mergeCells></worksheet>",
                    or_empty(parts.rows), or_empty(parts.merges)),
    };
    for (size_t i = 0; i < RC_COUNT(names); i++)
        add_part(zip, names[i], texts[i], parts.password);
    ck_assert_int_eq(zip_close(zip), 0);
    rowcast_buffer bytes = {.name = "a.xlsx"};
    bytes.data = test_read(path, &bytes.size);
    return bytes;
}

#define READ(...) read_with(&(reading){0}, write_book((book){.rows = __VA_ARGS__}))
#define CELL(reference, number) "<c r='" #reference "'><v>" #number "</v></c>"
#define ROW(cells) "<row>" cells "</row>"
#define MERGE(range) "<mergeCell ref=\"" range "\"/>"

static const char *kept_text(rc_buffer *buffer)
{
    const char *text = test_format("%s", rc_buffer_text(buffer));
    rc_buffer_free(buffer);
    return text;
}

static const char *text_cell(const char *text)
{
    return READ(test_format(ROW("<c t='inlineStr'><is><t>%s</t></is></c>"), text));
}

/* A workbook that takes every kind of allocation and pass. */
static rowcast_buffer busy_book(void)
{
    return write_book((book){ROW(CELL(A1, 1) "<c r='C1' t='s'><v>0</v></c>")
                                 ROW("<c r='B2' t='e'><v>#N/A</v></c>" CELL(C2, 2)),
                             MERGE("A1:A2") "<mergeCell  ref='C2:D2'/>", "<si><t>a</t></si>", NULL,
                             NULL, NULL, NULL, NULL});
}

START_TEST(each_type_of_cell_has_its_form)
{
    ck_assert_str_eq(
        READ(ROW("<c><v> 1.5 </v></c><c t='b'><v>1</v></c><c t='str'><v> a </v></c>"
                 "<c s='1'/><c t='e'><v>#N/A</v></c><c t='s'><v>1</v></c><c s='1'/>"),
             .strings = "<si/><si><r><t>b </t></r><r><t>c</t></r><rPh><t>d</t></rPh></si>"),
        "1:#1.5|?true|a||!the cell holds the error #N/A|b c\n");
    ck_assert_str_eq(READ(ROW(CELL(A1, 7)), .settings = "<workbookPr date1904='1'/>"), "1:##7\n");
    ck_assert_str_eq(READ(ROW("<c t=''><v>1</v></c><c t='x'><v>1</v></c><c t='xx'><v>1</v></c>")),
                     "1:#1|!the cell has an unknown type|!the cell has an unknown type\n");
    ASSERT_CONTAINS(READ(ROW("<c t='b'><v>2</v></c>")), "!the cell is neither true nor false");
}
END_TEST

START_TEST(a_strict_date_is_rounded_to_the_millisecond)
{
    ck_assert_str_eq(READ(ROW("<c t='d'><v>2024-01-31T07:59:59.99999999997</v></c>"
                              "<c t='d'><v>2024-01-31</v></c>")),
                     "1:2024-01-31T08:00:00Z|2024-01-31\n");
}
END_TEST

START_TEST(escapes_are_decoded_once_and_within_one_run)
{
    ck_assert_str_eq(text_cell("_x005F_x0041_ _x00e9_ _xD83D__xDE00_ _x00G1_"),
                     "1:_x0041_ é 😀 _x00G1_\n");
    ck_assert_str_eq(text_cell("a_x000D_\nb_x000D_c_x000D_"), "1:a\nb\nc\n");
    ck_assert_str_eq(text_cell("_x00</t><t>41_"), "1:_x0041_\n");
    ASSERT_CONTAINS(text_cell("a_xD83D_b"), "!the cell holds a NUL or half");
    ASSERT_CONTAINS(READ(ROW("<c t='s'><v>1</v></c><c t='s'><v>0</v></c>"),
                         .strings = "<si><t>_x0000_</t></si><si><t>a</t></si>"),
                    "1:a|!the cell holds a NUL");
}
END_TEST

START_TEST(a_zero_is_doubted_only_in_a_formula_that_was_never_calculated)
{
    const char *rows = ROW("<c><f>1</f><v>1</v></c><c><v>0</v></c><c><f>0</f><v>0</v></c>");
    ck_assert_str_eq(READ(rows), "1:#1|#0|#0\n");
    ASSERT_CONTAINS(READ(rows, .settings = "<calcPr fullCalcOnLoad='1'/>"),
                    "1:#1|#0|!the formula has no stored result");
}
END_TEST

START_TEST(cells_in_any_order_keep_their_columns)
{
    ck_assert_str_eq(READ(ROW(CELL(C5, 33) CELL(A5, 1)) ROW("<c/><c><v>2</v></c>")),
                     "5:#1||#33\n6:|#2\n");
}
END_TEST

START_TEST(a_sheet_that_contradicts_itself_is_damaged)
{
    const char *const faults[][2] = {
        {ROW(CELL(A1, 1) CELL(A1, 2)), "My tab!A1"},
        {ROW(CELL(A2, 1)) ROW(CELL(A1, 2)), "out of order"},
        {"<row r='1'>" CELL(A2, 1) "</row>", "\"A2\" is not a cell of this row"},
        {ROW(CELL(XFE1, 1)), "XFE1"},
        {"<row r='x'/>", "not the number of a row"},
        {"<other>" ROW(CELL(A1, 1)) "</other>", "\"other\""},
        {ROW("<c t='s'><v>0</v></c>"), "no shared string \"0\""},
    };
    for (size_t i = 0; i < RC_COUNT(faults); i++) {
        const char *text = READ(faults[i][0]);
        ASSERT_CONTAINS(text, "the workbook is damaged");
        ASSERT_CONTAINS(text, faults[i][1]);
    }
    ASSERT_CONTAINS(READ(ROW(CELL(A1, 1)) ROW(CELL(B2, 1)), MERGE("A1:B2") MERGE("B2:C3")),
                    "overlap");
    ASSERT_CONTAINS(READ(ROW(CELL(A1, 1)), MERGE("A1:C1") MERGE("A1:B1")), "overlap");
    ck_assert_str_eq(READ(ROW(CELL(A1, 1)), MERGE("A1:B1") MERGE("A1:B1")), "1:#1|<#1\n");
    ASSERT_CONTAINS(READ(ROW(CELL(A1, 1)), MERGE("A1:")), "not a range");
    ASSERT_CONTAINS(READ(ROW(CELL(XFD1, 1) "<c><v>2</v></c>")), "limit of 16,384 columns");
}
END_TEST

START_TEST(a_target_may_be_spelled_in_any_way)
{
    const char *targets[] = {"/xl/tabs/one.xml", "../xl/./tabs/one.xml", "Tabs\\ONE.xml"};
    for (size_t i = 0; i < RC_COUNT(targets); i++)
        ck_assert_str_eq(READ(ROW(CELL(A1, 1)), .target = targets[i]), "1:#1\n");
    ck_assert_str_eq(READ(ROW(CELL(A1, 1)), .part = "xl\\Tabs\\one.xml"), "1:#1\n");
    ASSERT_CONTAINS(READ("", .target = "two.xml"), "is missing");
}
END_TEST

START_TEST(shared_strings_are_read_only_if_a_cell_needs_them)
{
    ck_assert_str_eq(READ(ROW(CELL(A1, 1)), .strings = "<unclosed>"), "1:#1\n");
    ASSERT_CONTAINS(READ(ROW("<c t='s'><v>0</v></c>"), .strings = "<unclosed>"), "xl/text.xml");
}
END_TEST

START_TEST(a_merge_over_a_million_rows_makes_no_rows)
{
    ck_assert_str_eq(
        READ(ROW(CELL(A1, 1)) ROW(CELL(A2, 9)) ROW(CELL(C1048576, 2)), MERGE("A1:B1048576")),
        "1:#1|<#1\n1048576:^#1|<^#1|#2\n");
}
END_TEST

START_TEST(a_sheet_without_merges_is_read_once)
{
    reading self = {0};
    read_with(&self, write_book((book){.rows = ROW(CELL(A1, 1) CELL(B1, 2)) ROW(CELL(B2, 3))}));
    ck_assert_uint_eq(self.restarts, 0);
}
END_TEST

START_TEST(a_wrong_forecast_of_merges_is_put_right)
{
    ck_assert_str_eq(READ(ROW(CELL(A1, 1) CELL(C1, 2)) ROW(CELL(A2, 3)),
                          "<!-- " MERGE("A1:B1") " --><mergeCell  ref='C1:C2'/>"),
                     "1:#1||#2\n2:#3||^#2\n");
}
END_TEST

enum { SIDE = 7 };

/* Fills a square with numbers and merges, and says for each cell where its value comes from. */
static book random_book(test_random *random, int values[SIDE][SIDE], int sources[SIDE][SIDE])
{
    rc_buffer rows = {0};
    rc_buffer merges = {0};
    memset(sources, -1, sizeof(int[SIDE][SIDE]));
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        int y = cell / SIDE, x = cell % SIDE;
        values[y][x] = test_random_below(random, 3) ? 0 : cell + 1;
        rc_buffer_puts(&rows, x ? "" : "<row>");
        rc_buffer_printf(&rows, values[y][x] ? "<c><v>%d</v></c>" : "<c/>", cell + 1);
        rc_buffer_puts(&rows, x < SIDE - 1 ? "" : "</row>");
        if (sources[y][x] >= 0)
            continue;
        int right = x, bottom = y;
        while (right + 1 < SIDE && sources[y][right + 1] < 0 && !test_random_below(random, 4))
            right++;
        while (bottom + 1 < SIDE && !test_random_below(random, 4))
            bottom++;
        for (int i = 0; i < (bottom - y + 1) * (right - x + 1); i++)
            sources[y + i / (right - x + 1)][x + i % (right - x + 1)] = cell;
        rc_buffer_printf(&merges, MERGE("%c%d:%c%d"), 'A' + x, y + 1, 'A' + right, bottom + 1);
    }
    return (book){.rows = kept_text(&rows), .merges = kept_text(&merges)};
}

static const char *without_trailing_empty_cells(const char *rows)
{
    rc_buffer text = {0};
    for (const char *at = rows; *at; at++) {
        if (*at != '|' || at[strspn(at, "|")] != '\n')
            rc_buffer_append(&text, at, 1);
    }
    return kept_text(&text);
}

START_TEST(every_merged_cell_has_the_value_of_its_top_left_one)
{
    test_random random = {7};
    for (int round = 0; round < 100; round++) {
        int values[SIDE][SIDE], sources[SIDE][SIDE];
        book parts = random_book(&random, values, sources);
        rc_buffer expected = {0};
        for (int y = 0; y < SIDE; y++) {
            size_t start = expected.size;
            bool has_own = false;
            rc_buffer_printf(&expected, "%d", y + 1);
            for (int x = 0; x < SIDE; x++) {
                int top = sources[y][x] / SIDE, left = sources[y][x] % SIDE;
                rc_buffer_puts(&expected, x ? "|" : ":");
                if (values[top][left])
                    rc_buffer_printf(&expected, "%s%s#%d", left < x ? "<" : "", top < y ? "^" : "",
                                     values[top][left]);
                has_own |= values[top][left] && top == y;
            }
            rc_buffer_puts(&expected, "\n");
            expected.size = has_own ? expected.size : start;
        }
        ck_assert_str_eq(without_trailing_empty_cells(read_with(&(reading){0}, write_book(parts))),
                         without_trailing_empty_cells(kept_text(&expected)));
    }
}
END_TEST

START_TEST(memory_does_not_follow_the_size_of_a_sheet)
{
    rc_buffer rows = {0};
    for (int i = 0; i < 30000; i++)
        rc_buffer_puts(&rows, ROW("<c t='inlineStr'><is><t>a line of some length</t></is></c>"));
    reading self = {0};
    ASSERT_CONTAINS(read_with(&self, write_book((book){.rows = kept_text(&rows)})), "30000:a line");
    ck_assert_uint_lt(self.peak_bytes, 200000);
}
END_TEST

START_TEST(a_value_past_the_limit_is_refused_at_its_cell)
{
    char *text = test_keep(calloc(RC_MAX_VALUE + 2, 1));
    memset(text, 'x', RC_MAX_VALUE + 1);
    ASSERT_CONTAINS(text_cell(text), "My tab!A1: error: " RC_TOO_LONG);
}
END_TEST

START_TEST(no_changed_byte_changes_the_rows)
{
    rowcast_buffer bytes = busy_book();
    const char *expected = read_bytes(bytes.data, bytes.size);
    char *copy = test_keep(malloc(bytes.size));
    for (size_t i = 0; i < bytes.size; i++) {
        memcpy(copy, bytes.data, bytes.size);
        copy[i] = (char)(copy[i] ^ 1 << i % 8);
        const char *text = read_bytes(copy, bytes.size);
        ck_assert_msg(strcmp(text, expected) == 0 || strstr(text, ": error: "), "%zu: %s", i, text);
    }
}
END_TEST

START_TEST(every_truncation_is_called_one)
{
    rowcast_buffer bytes = busy_book();
    /* To libzip 1.12, a cut within the last record, of 22 bytes, is damage. */
    for (size_t size = 4; size < bytes.size; size++)
        ASSERT_CONTAINS(read_bytes(bytes.data, size),
                        size + 22 <= bytes.size ? "truncated" : "the workbook is ");
}
END_TEST

START_TEST(a_file_of_another_kind_is_named_for_what_it_is)
{
    static const char stream[] = "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e";
    char compound[8192] = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";
    ASSERT_CONTAINS(read_bytes(compound, sizeof compound), "old .xls");
    memcpy(compound + 5120 + 128, stream, sizeof stream);
    ASSERT_CONTAINS(read_bytes(compound, sizeof compound), "password-protected");
    ASSERT_CONTAINS(READ("", .password = "secret"), "password-protected");
    ASSERT_CONTAINS(READ("", .list = "xl/workbook.bin"), "binary .xlsb");
    ASSERT_CONTAINS(read_bytes("id,name\n", 8), "not an xlsx workbook");
    ASSERT_CONTAINS(read_bytes("", 0), "empty");
}
END_TEST

static const char *read_claiming_size(uint32_t size)
{
    rowcast_buffer bytes = busy_book();
    char *copy = memcpy(test_keep(malloc(bytes.size)), bytes.data, bytes.size);
    char *last_entry = copy + bytes.size - 4;
    while (memcmp(last_entry, "PK\1\2", 4) != 0)
        last_entry--;
    for (int i = 0; i < 4; i++)
        last_entry[24 + i] = (char)(size >> 8 * i);
    return read_bytes(copy, bytes.size);
}

START_TEST(a_part_is_never_unpacked_past_the_limit_or_its_own_size)
{
    ASSERT_CONTAINS(read_claiming_size(0x80000000), "2 GiB");
    ASSERT_CONTAINS(read_claiming_size(10), "damaged");
    ASSERT_CONTAINS(read_claiming_size(100000), "damaged");
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    rowcast_buffer bytes = busy_book();
    for (size_t call = 1;; call++) {
        reading self = {.fail_allocation = call};
        read_with(&self, bytes);
        ck_assert_int_eq(self.status, self.fault_injected ? ROWCAST_ERROR_MEMORY : ROWCAST_OK);
        if (!self.fault_injected)
            break;
    }
}
END_TEST

START_TEST(any_read_may_fail)
{
    rowcast_buffer bytes = busy_book();
    for (size_t call = 1;; call++) {
        reading self = {.fail_read = call};
        read_with(&self, bytes);
        ck_assert_int_eq(self.status, self.fault_injected ? ROWCAST_ERROR_IO : ROWCAST_OK);
        if (!self.fault_injected)
            break;
    }
}
END_TEST

START_TEST(progress_counts_the_file_once_and_can_cancel)
{
    rowcast_buffer bytes = busy_book();
    rc_progress progress = {0};
    reading self = {.progress = &progress};
    read_with(&self, bytes);
    ck_assert_uint_eq(progress.done, bytes.size);
    progress.cancelled = true;
    read_with(&self, bytes);
    ck_assert_int_eq(self.status, ROWCAST_CANCELLED);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE(
        "workbook", each_type_of_cell_has_its_form, a_strict_date_is_rounded_to_the_millisecond,
        escapes_are_decoded_once_and_within_one_run,
        a_zero_is_doubted_only_in_a_formula_that_was_never_calculated,
        cells_in_any_order_keep_their_columns, a_sheet_that_contradicts_itself_is_damaged,
        a_target_may_be_spelled_in_any_way, shared_strings_are_read_only_if_a_cell_needs_them,
        a_merge_over_a_million_rows_makes_no_rows, a_sheet_without_merges_is_read_once,
        a_wrong_forecast_of_merges_is_put_right,
        every_merged_cell_has_the_value_of_its_top_left_one,
        memory_does_not_follow_the_size_of_a_sheet, a_value_past_the_limit_is_refused_at_its_cell,
        no_changed_byte_changes_the_rows, every_truncation_is_called_one,
        a_file_of_another_kind_is_named_for_what_it_is,
        a_part_is_never_unpacked_past_the_limit_or_its_own_size, any_allocation_may_fail,
        any_read_may_fail, progress_counts_the_file_once_and_can_cancel);
}

#else

START_TEST(a_build_without_libzip_names_its_option)
{
    ASSERT_CONTAINS(read_bytes("PK\3\4", 4), "ROWCAST_WITH_LIBZIP");
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("workbook", a_build_without_libzip_names_its_option);
}

#endif

/* The guarded SAX2 parser: what it lets through, what it refuses, and that threads can share it. */
#include <libxml/globals.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "read/sax.h"
#include "support/support.h"

typedef struct recorder {
    rc_sax sax;
    rc_text unread;
    size_t fail_after; /* Reading fails once no more than this is left, unless it is 0. */
    bool stop_at_text;
    rc_buffer events;
    rowcast_report report;
} recorder;

static bool enter(void *context, const xmlChar *name, rc_attributes attributes)
{
    rc_buffer *events = &((recorder *)context)->events;
    rc_buffer_printf(events, "(%s", name);
    for (const xmlChar **at = attributes.items; attributes.count--; at += RC_ATTRIBUTE_PARTS)
        rc_buffer_printf(events, " %s=%.*s", *at, RC_TEXT_ARGS(rc_attribute_value(at)));
    return rc_buffer_puts(events, ":");
}

static void leave(void *context)
{
    rc_buffer_puts(&((recorder *)context)->events, ")");
}

static void on_text(void *context, const xmlChar *text, int length)
{
    recorder *self = context;
    rc_buffer_append(&self->events, text, (size_t)length);
    if (self->stop_at_text)
        rc_sax_stop(&self->sax);
}

static int on_read(void *source, char *into, int size)
{
    recorder *self = source;
    if (self->fail_after && self->unread.length <= self->fail_after) {
        rc_report_error(&self->report, ROWCAST_CODE_SOURCE, NULL, "unplugged");
        return -1;
    }
    size_t count = RC_MIN((size_t)size, self->unread.length);
    memcpy(into, self->unread.data, count);
    self->unread = rc_text_after(self->unread, count);
    return (int)count;
}

static bool record(recorder *self, rc_text document)
{
    self->unread = document;
    self->sax = (rc_sax){.enter = enter,
                         .leave = leave,
                         .text = on_text,
                         .read = on_read,
                         .source = self,
                         .is_utf8 = self->sax.is_utf8,
                         .report = &self->report,
                         .place = {.file = "a.xml"}};
    return rc_sax_parse(&self->sax);
}

/* The events, or the faults if there are any. */
static const char *outcome_with(recorder self, rc_text document)
{
    bool whole = record(&self, document);
    ck_assert_uint_le(self.report.totals[ROWCAST_ERROR], 1);
    ck_assert(whole == (self.report.status == ROWCAST_OK && !self.stop_at_text));
    const char *text = self.report.count ? test_report_text(&self.report)
                                         : test_format("%s", rc_buffer_text(&self.events));
    rc_report_clear(&self.report);
    rc_buffer_free(&self.events);
    return text;
}

static const char *outcome(const char *document)
{
    return outcome_with((recorder){0}, rc_text_of(document));
}

#define OUTCOME_OF_BYTES(literal)                                                                  \
    outcome_with((recorder){0}, (rc_text){literal, sizeof(literal) - 1})

static const char *repeated(const char *piece, size_t count)
{
    size_t length = strlen(piece);
    char *text = test_keep(calloc(count * length + 1, 1));
    for (size_t i = 0; i < count * length; i++)
        text[i] = piece[i % length];
    return text;
}

START_TEST(references_and_cdata_are_decoded)
{
    ck_assert_str_eq(outcome("<a b='x&amp;y&#33;'>&lt;<![CDATA[&c;\r\n]]> <d/></a>"),
                     "(a b=x&y!:<&c;\n (d:))");
}
END_TEST

START_TEST(a_doctype_that_declares_no_value_is_passed_over)
{
    ck_assert_str_eq(outcome("<!DOCTYPE a><a/>"), "(a:)");
    ck_assert_str_eq(outcome("<!DOCTYPE a [<!ELEMENT a ANY><!ATTLIST a b (x|y) #IMPLIED>]><a/>"),
                     "(a:)");
    const char *dtd = test_write(test_folder(), "a.dtd", "<!ATTLIST a b CDATA 'fetched'>");
    ck_assert_str_eq(outcome(test_format("<!DOCTYPE a SYSTEM '%s'><a/>", dtd)), "(a:)");
}
END_TEST

START_TEST(declaring_an_entity_or_a_default_is_refused_with_its_line)
{
    const char *declarations[] = {
        "<!ENTITY e 'x'>",          "<!ENTITY e SYSTEM 'e.txt'>",
        "<!ENTITY % e 'x'>",        "<!ENTITY e SYSTEM 'e.png' NDATA png>",
        "<!ATTLIST a e CDATA 'x'>", "<!ATTLIST a e (x|y) #FIXED 'x'>",
    };
    for (size_t i = 0; i < RC_COUNT(declarations); i++) {
        const char *text = outcome(test_format("<!DOCTYPE a [\n%s\n]><a>&e;</a>", declarations[i]));
        ASSERT_CONTAINS(text, "a.xml:2:");
        ASSERT_CONTAINS(text, "the DOCTYPE declares");
    }
}
END_TEST

START_TEST(an_undefined_entity_is_never_dropped)
{
    const char *prologs[] = {"", "<!DOCTYPE a SYSTEM 'a.dtd'>"};
    const char *uses[] = {"<b>x&nbsp;y</b>", "<b c='x&nbsp;y'/>"};
    /* Newer versions of libxml2 stop telling of mild errors after the first hundred. */
    const char *noise = repeated("<u:v/>", 200);
    for (size_t i = 0; i < 4; i++) {
        const char *text =
            outcome(test_format("%s<a>%s\n%s</a>", prologs[i / 2], noise, uses[i % 2]));
        ASSERT_CONTAINS(text, "a.xml:2:");
        ASSERT_CONTAINS(text, "\"nbsp\" is not defined");
    }
}
END_TEST

START_TEST(an_undeclared_prefix_loses_nothing)
{
    ck_assert_str_eq(outcome("<p:a p:b='1' q:d='2' xmlns='not a uri'>c</p:a>"), "(a b=1 d=2:c)");
}
END_TEST

START_TEST(anything_after_the_root_is_refused)
{
    ASSERT_CONTAINS(OUTCOME_OF_BYTES("<a/>\n<b/>"), "a.xml:2:");
    ASSERT_CONTAINS(OUTCOME_OF_BYTES("<a/>\n\0<b/>"), "NUL");
    ASSERT_CONTAINS(OUTCOME_OF_BYTES("<a/>\0"), "NUL");
    ASSERT_CONTAINS(OUTCOME_OF_BYTES("<a>x\0</a>"), "NUL");
    ck_assert_str_eq(outcome("<a/>\n<!-- end -->\n"), "(a:)");
}
END_TEST

START_TEST(every_truncation_is_refused)
{
    rc_text document = rc_text_of("<?xml version='1.0'?><a b='é'><![CDATA[c]]>&amp;é<d/></a>");
    while (document.length--)
        ASSERT_CONTAINS(outcome_with((recorder){0}, document), "error");
}
END_TEST

START_TEST(the_declared_encoding_is_used_unless_the_text_is_known_to_be_utf8)
{
    const char *document = "<?xml version='1.0' encoding='ISO-8859-1'?><a>é</a>";
    ck_assert_str_eq(outcome(document), "(a:Ã©)");
    ck_assert_str_eq(outcome_with((recorder){.sax.is_utf8 = true}, rc_text_of(document)), "(a:é)");
    ASSERT_CONTAINS(outcome("<?xml version='1.0' encoding='runes'?><a/>"), "runes");
}
END_TEST

START_TEST(bytes_outside_the_encoding_are_refused_without_printing)
{
    const char *log = test_write(test_folder(), "log", "");
    FILE *file = fopen(log, "w");
    int original = dup(STDERR_FILENO);
    dup2(fileno(file), STDERR_FILENO);
    const char *declaration = "<?xml version='1.0' encoding='GB2312'?>";
    const char *lines = repeated("<b/>\n", 2000);
    const char *results[] = {
        outcome(test_format("%s<a>%s\xFF\xFF</a>", declaration, lines)),
        outcome(test_format("%s<a>%s</a>\xFF\xFF", declaration, lines)),
        outcome(test_format("<a>%scaf\xE9 au lait</a>", lines)),
        outcome(test_format("<a>%s<b c='caf\xE9 au lait'/></a>", lines)),
    };
    dup2(original, STDERR_FILENO);
    (void)fclose(file);
    for (size_t i = 0; i < RC_COUNT(results); i++) {
        /* From 2.12 on, libxml2 stops as soon as its decoder does, which runs a little ahead. */
        ASSERT_CONTAINS(results[i], i < 2 && LIBXML_VERSION >= 21200 ? "a.xml:" : "a.xml:2001:");
        ASSERT_CONTAINS(results[i], "encoding");
    }
    ck_assert_str_eq(test_read(log, NULL), "");
}
END_TEST

static void count_message(void *count, const char *format, ...)
{
    (void)format;
    ++*(int *)count;
}

START_TEST(the_hosts_error_handler_is_left_in_place)
{
    int count = 0;
    xmlSetGenericErrorFunc(&count, count_message);
    ASSERT_CONTAINS(outcome("<a>"), "error");
    ck_assert_int_eq(count, 0);
    ck_assert_ptr_null(xmlReadMemory("<a>", 3, NULL, NULL, 0));
    ck_assert_int_gt(count, 0);
    xmlSetGenericErrorFunc(NULL, NULL);
}
END_TEST

START_TEST(an_attribute_may_be_as_long_as_the_limit)
{
    const char *value = repeated("x", RC_MAX_VALUE);
    ck_assert_uint_eq(strlen(outcome(test_format("<a b='%s'/>", value))), RC_MAX_VALUE + 7);
    ASSERT_CONTAINS(outcome(test_format("<a b='%sx'/>", value)), "16 MiB");
}
END_TEST

START_TEST(no_callback_follows_a_stop)
{
    const char *document = test_format("<a>b\r\n<c d='e'/>%s</wrong>", repeated("<f/>", 5000));
    ck_assert_str_eq(outcome_with((recorder){.stop_at_text = true}, rc_text_of(document)), "(a:b");
}
END_TEST

START_TEST(a_failed_read_is_the_only_fault)
{
    const char *document = test_format("<a>%s</a>", repeated("<b/>", 50000));
    ASSERT_CONTAINS(outcome_with((recorder){.fail_after = 100000}, rc_text_of(document)),
                    "unplugged");
}
END_TEST

static void *count_right_outcomes(void *count)
{
    for (int i = 0; i < 200; i++) {
        recorder self = {0};
        bool whole = record(&self, rc_text_of(i % 2 ? "<a>b</a>" : "<a>&b;</a>"));
        *(int *)count += i % 2 ? whole : self.report.count == 1;
        rc_report_clear(&self.report);
        rc_buffer_free(&self.events);
    }
    return NULL;
}

START_TEST(threads_keep_their_faults_apart)
{
    pthread_t threads[4];
    int counts[4] = {0};
    for (size_t i = 0; i < RC_COUNT(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, count_right_outcomes, &counts[i]), 0);
    for (size_t i = 0; i < RC_COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
        ck_assert_int_eq(counts[i], 200);
    }
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("sax", references_and_cdata_are_decoded,
                      a_doctype_that_declares_no_value_is_passed_over,
                      declaring_an_entity_or_a_default_is_refused_with_its_line,
                      an_undefined_entity_is_never_dropped, an_undeclared_prefix_loses_nothing,
                      anything_after_the_root_is_refused, every_truncation_is_refused,
                      the_declared_encoding_is_used_unless_the_text_is_known_to_be_utf8,
                      bytes_outside_the_encoding_are_refused_without_printing,
                      the_hosts_error_handler_is_left_in_place,
                      an_attribute_may_be_as_long_as_the_limit, no_callback_follows_a_stop,
                      a_failed_read_is_the_only_fault, threads_keep_their_faults_apart);
}

/*
 * Sweeps the command, inside this process. $SWEEP_CALLS names a file with a line for each call:
 * its folder and then its arguments, with tabs between them. Files are written to `out` there.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "sweep.h"

#define MOST_ARGUMENTS 64

int command_main(int count, char **arguments);

typedef struct stream {
    FILE *real;
    char *text;
    size_t size;
} stream;

/** glibc lets a program replace the standard streams. */
static void capture(stream *self, FILE **standard)
{
    self->real = *standard;
    *standard = open_memstream(&self->text, &self->size);
}

static void restore(stream *self, FILE **standard)
{
    fclose(*standard);
    *standard = self->real;
}

/** A failure after a fault must say something and write nothing. It then counts as right. */
static void call(int count, char **arguments, const char *written)
{
    stream output;
    stream errors;
    uint64_t old = written ? sweep_folder_sum("out") : 0;
    capture(&output, &stdout);
    capture(&errors, &stderr);
    sweep_arm();
    int status = command_main(count, arguments);
    bool refused = sweep_disarm() && status != 0;
    restore(&output, &stdout);
    restore(&errors, &stderr);

    if (refused) {
        sweep_relent();
        SWEEP_EXPECT(errors.size || output.size);
        bool shows_faults = strcmp(arguments[1], "report") == 0; /* On its page. */
        SWEEP_EXPECT(!written || shows_faults || sweep_folder_sum("out") == old);
        fputs(sweep_clean_notes(), sweep_notes());
    } else {
        fprintf(sweep_notes(), "%d %llx\n%s", status,
                written ? (unsigned long long)sweep_folder_sum("out") : 0, output.text);
    }
    free(output.text);
    free(errors.text);
}

static void sweep_line(char *line)
{
    const char *name = test_format("%s", line);
    char *arguments[MOST_ARGUMENTS + 1] = {0};
    const char *written = NULL;
    int count = 0;
    for (; line && count < MOST_ARGUMENTS; count++) {
        arguments[count] = strsep(&line, "\t");
        if (strncmp(arguments[count], "out/", 4) == 0)
            written = arguments[count];
    }
    ck_assert_int_eq(chdir(arguments[0]), 0);
    if (written)
        mkdir("out", 0777);
    SWEEP(name, SWEEP_NEW_SITES)
    {
        if (written)
            test_write(".", written, "old");
        call(count, arguments, written);
    }
    if (written)
        unlink(written);
}

START_TEST(the_command_fails_or_gives_the_same_result)
{
    const char *list = getenv("SWEEP_CALLS");
    ck_assert_ptr_nonnull(list);
    for (char *rest = (char *)test_read(list, NULL); rest && *rest;)
        sweep_line(strsep(&rest, "\n"));
    sweep_finish();
}
END_TEST

START_TEST(a_workbook_is_written_whole_or_not_at_all)
{
    char *line = getenv("SWEEP_WORKBOOK");
    ck_assert_ptr_nonnull(line);
    sweep_inside(FAULT_LIBZIP_MEMORY);
    sweep_inside(FAULT_ZLIB_MEMORY);
    sweep_line(line);
    sweep_finish();
}
END_TEST

/** Stands for the person who reads what `watch` prints, saves an edit, reads on, and leaves. */
typedef struct reader {
    const char *folder;
    char text[1024];
    size_t versions;
    bool struck;
} reader;

/** The table and the index tree share a file, so that no version holds half of the edit. */
static void save_data(const char *folder, int price)
{
    test_write(folder, "draft", test_format("{\"1\": {\"price\": %d}, \"%d\": {}}", price, price));
    ck_assert_int_eq(rename(test_format("%s/draft", folder), test_format("%s/Item.json", folder)),
                     0);
}

static ssize_t read_on(void *context, const char *text, size_t size)
{
    reader *self = context;
    self->struck |= sweep_disarm();
    if (self->versions < 2)
        strncat(self->text, text, size);
    if (++self->versions > 1 || strncmp(text, "loaded", strlen("loaded")) != 0) {
        errno = EPIPE;
        return 0;
    }
    save_data(self->folder, 11);
    sweep_arm();
    return (ssize_t)size;
}

START_TEST(watch_tells_of_a_failure_or_of_the_same_changes)
{
    char *arguments[] = {"rowcast", "watch", getenv("SWEEP_WATCHED"), "--threads", "1", NULL};
    ck_assert_ptr_nonnull(arguments[2]);
    const char *folder =
        test_format("%.*s", RC_TEXT_ARGS(rc_path_folder(rc_text_of(arguments[2]))));
    SWEEP("watch", SWEEP_NEW_SITES)
    {
        save_data(folder, 10);
        reader person = {.folder = folder};
        stream errors;
        stream output = {.real = stdout};
        capture(&errors, &stderr);
        stdout = fopencookie(&person, "w", (cookie_io_functions_t){.write = read_on});
        sweep_arm();
        int status = command_main(5, arguments);
        person.struck |= sweep_disarm();
        restore(&output, &stdout);
        restore(&errors, &stderr);
        if (person.struck && errors.size) {
            sweep_relent();
            fputs(sweep_clean_notes(), sweep_notes());
        } else {
            fprintf(sweep_notes(), "%d\n%s", status, person.text);
        }
        free(errors.text);
    }
    ck_assert_ptr_nonnull(strstr(sweep_clean_notes(), "reloaded: 6 changes"));
    sweep_finish();
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("command", the_command_fails_or_gives_the_same_result,
                      a_workbook_is_written_whole_or_not_at_all,
                      watch_tells_of_a_failure_or_of_the_same_changes);
}

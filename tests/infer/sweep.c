/* Sweeps inference over the folder `data`. test_sweep.py makes that, and runs this. */
#include "sweeps/sweep.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "infer/infer.h"

static const rc_inference request = {(const char *const[]){"data"}, 1, .prefix = "game"};

/** Tries this run in a child first, since running out of memory may end the process. */
static bool ends_the_process(void)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        sweep_arm();
        rc_infer(&request, &(rc_buffer){0}, &(rowcast_report){0});
        _Exit(0);
    }
    close(ends[1]);
    char message[4096] = "";
    ck_assert_int_ge(read(ends[0], message, sizeof message - 1), 0);
    close(ends[0]);
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    if (status && (!WIFEXITED(status) || WEXITSTATUS(status) != 1 ||
                   strcmp(message, "rowcast: error: out of memory\n") != 0))
        sweep_complain("it ended with %d: %s", status, message);
    return status != 0;
}

/** False if it owned up to a fault. */
static bool note_schema(void)
{
    rc_buffer schema = {0};
    rowcast_report report = {0};
    sweep_arm();
    rc_infer(&request, &schema, &report);
    const char *text = rc_buffer_text(&schema);
    bool struck = sweep_disarm();

    bool is_whole = report.status == ROWCAST_OK && !schema.failed;
    SWEEP_EXPECT(is_whole || struck);
    if (is_whole)
        fputs(text, sweep_notes());
    rc_buffer_free(&schema);
    rc_report_clear(&report);
    return is_whole;
}

START_TEST(inference_fails_or_gives_the_same_schema)
{
    SWEEP("infer", SWEEP_NEW_SITES)
    {
        if (ends_the_process() || !note_schema()) {
            sweep_relent();
            fputs(sweep_clean_notes(), sweep_notes());
        }
    }
    sweep_finish();
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("infer", inference_fails_or_gives_the_same_schema);
}

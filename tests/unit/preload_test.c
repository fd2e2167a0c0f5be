/* Preloading: order, progress, faults and cancelling. */
#include <math.h>
#include <pthread.h>
#include <rowcast/preload.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/platform.h"
#include "unit/live_sample.h"

/** What a listener has heard. Its functions check what must hold in every test. */
typedef struct screen {
    rowcast_preload *preload;
    pthread_t thread;
    int starts;
    int ends;
    int steps;
    double percent;
    rowcast_status status;
    minutes log;
    bool frees_on_progress;
} screen;

static screen *running(void *user)
{
    screen *self = user;
    ck_assert(pthread_equal(self->thread, pthread_self()));
    ck_assert_int_eq(self->starts, 1);
    ck_assert_int_eq(self->ends, 0);
    return self;
}

static void on_start(void *user)
{
    ((screen *)user)->starts++;
    running(user);
}

static void on_progress(void *user, double percent, const char *task)
{
    screen *self = running(user);
    ck_assert(percent > self->percent && percent <= 100 && task);
    self->percent = percent;
    self->steps++;
    if (self->frees_on_progress)
        rowcast_preload_free(self->preload);
}

static void on_warning(void *user, const char *task, const rowcast_diagnostic *warning)
{
    jot(&running(user)->log, "%s warns: %s;", task, warning->message);
}

static void on_error(void *user, const char *task, const rowcast_diagnostic *error)
{
    jot(&running(user)->log, "%s fails at %u: %s;", task, error->line, error->message);
}

static void on_end(void *user, rowcast_status status)
{
    screen *self = running(user);
    ck_assert((self->percent == 100) == (status == ROWCAST_OK));
    self->status = status;
    self->ends++;
}

static rowcast_preload *new_preload(screen *self)
{
    *self = (screen){.thread = pthread_self()};
    rowcast_preload_listener listener = {on_start, on_progress, on_warning, on_error, on_end, self};
    ck_assert_int_eq(rowcast_preload_new(&listener, &self->preload), ROWCAST_OK);
    return self->preload;
}

static rowcast_status finish(screen *self)
{
    while (rowcast_preload_poll(self->preload))
        rowcast_preload_wait(self->preload, 1);
    ck_assert(!rowcast_preload_poll(self->preload));
    rowcast_preload_free(self->preload);
    ck_assert_int_eq(self->ends, 1);
    return self->status;
}

static rowcast_status run(screen *self)
{
    rowcast_preload_start(self->preload);
    return finish(self);
}

static rowcast_status count(rowcast_task *task, void *counter)
{
    (void)task;
    ++*(atomic_int *)counter;
    return ROWCAST_OK;
}

static rowcast_status wait_for_cancel(rowcast_task *task, void *user)
{
    (void)user;
    rowcast_task_progress(task, 1);
    while (!rowcast_task_cancelled(task))
        usleep(100);
    return ROWCAST_CANCELLED;
}

START_TEST(an_empty_preload_starts_and_ends_at_100)
{
    screen self;
    ck_assert(!rowcast_preload_poll(new_preload(&self)));
    ck_assert_int_eq(run(&self), ROWCAST_OK);
}
END_TEST

typedef struct chain {
    rowcast_db *db;
    int sword;
    pthread_t thread;
} chain;

static rowcast_status read_sword(rowcast_task *task, void *user)
{
    (void)task;
    chain *self = user;
    self->sword =
        pthread_equal(self->thread, pthread_self()) ? 0 : test_item_get(self->db, 1)->price;
    return ROWCAST_OK;
}

static rowcast_status double_sword(rowcast_task *task, void *user)
{
    (void)task;
    chain *self = user;
    self->sword *= pthread_equal(self->thread, pthread_self()) ? 2 : 0;
    return ROWCAST_OK;
}

START_TEST(tasks_wait_for_earlier_ones_and_run_on_their_own_threads)
{
    enter_sample();
    put("data/rules.json", "{\"gold\": 1, \"silver\": 2}");
    screen self;
    chain work = {.thread = pthread_self()};
    rowcast_preload *preload = new_preload(&self);
    char path[] = "data";
    rowcast_preload_add_db(preload, 60, &test_schema, path, NULL, &work.db);
    path[0] = 'x';
    rowcast_preload_add_task(preload, 30, "read", read_sword, &work, ROWCAST_ON_WORKER);
    ck_assert_int_eq(rowcast_preload_after(preload, "test"), ROWCAST_OK);
    rowcast_preload_add_task(preload, 0, "double", double_sword, &work, ROWCAST_ON_CALLER);
    ck_assert_int_eq(rowcast_preload_after(preload, "read"), ROWCAST_OK);
    ck_assert_int_eq(run(&self), ROWCAST_OK);
    ck_assert_int_eq(work.sword, 20);
    ASSERT_CONTAINS(self.log.text, "test warns: ");
    ck_assert_str_eq(test_item_get(work.db, 2)->name, "Shield");
    rowcast_close(work.db);
}
END_TEST

START_TEST(a_lazy_db_outlasts_the_preload)
{
    enter_sample();
    screen self;
    rowcast_db *db;
    rowcast_options options = {.lazy = true};
    rowcast_preload_add_db(new_preload(&self), 1, &test_schema, "data", &options, &db);
    ck_assert_int_eq(run(&self), ROWCAST_OK);
    put("data/items.tsv", items_at(11));
    ck_assert_int_eq(rowcast_load(db, "Item", NULL), ROWCAST_OK);
    ck_assert_int_eq(test_item_get(db, 1)->price, 11);
    rowcast_close(db);
}
END_TEST

START_TEST(live_data_can_be_preloaded_and_outlasts_the_preload)
{
    enter_sample();
    screen self;
    rowcast_live *live;
    rowcast_preload_add_live(new_preload(&self), 1, &test_schema, "data", NULL, &live);
    ck_assert_int_eq(run(&self), ROWCAST_OK);
    put("data/items.tsv", items_at(11));
    ck_assert_int_eq(rowcast_live_reload(live, NULL), ROWCAST_OK);
    ck_assert_int_eq(price_of(live, 1), 11);
    rowcast_live_close(live);
}
END_TEST

static rowcast_status take_steps(rowcast_task *task, void *counter)
{
    static const double fractions[] = {0.25, 0.5, 0.1, NAN, 7, 0};
    rowcast_task_progress(task, fractions[*(int *)counter]);
    if (++*(int *)counter < 6)
        rowcast_task_again(task);
    return ROWCAST_OK;
}

START_TEST(progress_follows_the_weights_and_never_goes_back)
{
    screen self;
    int steps = 0;
    atomic_int last = 0;
    rowcast_preload *preload = new_preload(&self);
    rowcast_preload_add_task(preload, 4, "steps", take_steps, &steps, ROWCAST_ON_CALLER);
    rowcast_preload_add_task(preload, 4, "last", count, &last, ROWCAST_ON_CALLER);
    rowcast_preload_after(preload, "steps");
    rowcast_preload_start(preload);
    const double expected[] = {12.5, 25, 25, 25, 50, 50};
    for (int i = 0; i < 6; i++) {
        ck_assert(rowcast_preload_poll(preload));
        ck_assert_double_eq(self.percent, expected[i]);
    }
    ck_assert_int_eq(last, 0);
    ck_assert_int_eq(finish(&self), ROWCAST_OK);
}
END_TEST

/** A disk that reads one block for each poll. */
static atomic_int reads_allowed;

static rowcast_status read_when_allowed(void *user, void *file, uint64_t offset, void *into,
                                        size_t size)
{
    while (reads_allowed <= 0)
        usleep(50);
    reads_allowed--;
    return rc_os_files.read(user, file, offset, into, size);
}

static void enter_large_sample(int count)
{
    enter_sample();
    FILE *file = fopen("data/items.tsv", "a");
    for (int id = 3; id < count; id++)
        (void)fprintf(file, "%d\tan item whose number is %d\t1\n", id, id);
    ck_assert_int_eq(fclose(file), 0);
}

START_TEST(progress_moves_within_one_large_file)
{
    enter_large_sample(60000);
    rowcast_files hooks = rc_os_files;
    hooks.read = read_when_allowed;
    screen self;
    rowcast_db *db;
    rowcast_preload_add_db(new_preload(&self), 1, &test_schema, "data",
                           &(rowcast_options){.files = &hooks, .threads = 1}, &db);
    rowcast_preload_start(self.preload);
    int between = 0;
    double before = 0;
    while (rowcast_preload_poll(self.preload)) {
        between += self.percent > before && self.percent > 10 && self.percent < 85;
        before = self.percent;
        reads_allowed = 1;
        rowcast_preload_wait(self.preload, 1);
    }
    ck_assert_int_ge(between, 3);
    ck_assert_int_eq(finish(&self), ROWCAST_OK);
    rowcast_close(db);
}
END_TEST

START_TEST(faults_in_the_data_fail_the_preload_and_cancel_the_rest)
{
    enter_sample();
    put("data/items.tsv", "id\tname\tprice\n1\tSword\tx\n2\tShield\t1\n");
    screen self;
    rowcast_db *db;
    atomic_int follower = 0;
    rowcast_preload *preload = new_preload(&self);
    rowcast_preload_add_task(preload, 1, "endless", wait_for_cancel, NULL, ROWCAST_ON_WORKER);
    rowcast_preload_add_db(preload, 0, &test_schema, "data", NULL, &db);
    rowcast_preload_add_task(preload, 0, "follower", count, &follower, ROWCAST_ON_CALLER);
    rowcast_preload_after(preload, "test");
    ck_assert_int_eq(run(&self), ROWCAST_ERROR_DATA);
    ck_assert_str_eq(self.log.text, "test fails at 2: \"x\" is not a whole number;");
    ck_assert(!db && !follower);
}
END_TEST

static rowcast_status fail_silently(rowcast_task *task, void *user)
{
    (void)user;
    rowcast_task_report(task, ROWCAST_WARNING, "%d%% sure", 5);
    return ROWCAST_ERROR_IO;
}

static rowcast_status report_error(rowcast_task *task, void *user)
{
    (void)user;
    rowcast_task_report(task, ROWCAST_ERROR, "no sound");
    return ROWCAST_OK;
}

START_TEST(a_task_that_fails_is_told_of_and_takes_a_loaded_db_with_it)
{
    enter_sample();
    screen self;
    rowcast_db *db;
    rowcast_preload_add_db(new_preload(&self), 1, &test_schema, "data", NULL, &db);
    rowcast_preload_add_task(self.preload, 1, "a", fail_silently, NULL, ROWCAST_ON_WORKER);
    rowcast_preload_after(self.preload, "test");
    ck_assert_int_eq(run(&self), ROWCAST_ERROR_IO);
    ck_assert_str_eq(self.log.text, test_format("a warns: 5%% sure;a fails at 0: %s;",
                                                rowcast_status_text(ROWCAST_ERROR_IO)));
    ck_assert_ptr_null(db);

    rowcast_preload_add_task(new_preload(&self), 1, "b", report_error, NULL, ROWCAST_ON_CALLER);
    ck_assert_int_eq(run(&self), ROWCAST_ERROR_DATA);
    ck_assert_str_eq(self.log.text, "b fails at 0: no sound;");
}
END_TEST

static rowcast_status expect_all_counted(rowcast_task *task, void *counter)
{
    (void)task;
    return *(atomic_int *)counter == 2000 ? ROWCAST_OK : ROWCAST_ERROR_DATA;
}

START_TEST(a_task_can_wait_for_all_of_one_name)
{
    screen self;
    atomic_int counter = 0;
    rowcast_preload *preload = new_preload(&self);
    for (int i = 0; i < 2000; i++)
        rowcast_preload_add_task(preload, 0.1, "sound", count, &counter,
                                 i % 10 ? ROWCAST_ON_WORKER : ROWCAST_ON_CALLER);
    rowcast_preload_add_task(preload, 1, "sound", expect_all_counted, &counter, ROWCAST_ON_WORKER);
    rowcast_preload_after(preload, "sound");
    ck_assert_int_eq(run(&self), ROWCAST_OK);
}
END_TEST

START_TEST(a_task_that_could_not_be_added_fails_the_whole)
{
    screen self;
    atomic_int counter = 0;
    const double weights[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < 3; i++) {
        rowcast_preload_add_task(new_preload(&self), weights[i], "a", count, &counter, 0);
        ck_assert_int_eq(run(&self), ROWCAST_ERROR_ARGUMENT);
    }
    rowcast_preload_add_task(new_preload(&self), 1, "a", count, &counter, ROWCAST_ON_WORKER);
    ck_assert_int_eq(rowcast_preload_after(self.preload, "a"), ROWCAST_ERROR_NOT_FOUND);
    ck_assert_int_eq(run(&self), ROWCAST_ERROR_NOT_FOUND);
    rowcast_db *db;
    rowcast_options options = {.package_count = 1};
    rowcast_preload_add_db(new_preload(&self), 1, &test_schema, "data", &options, &db);
    ck_assert_int_eq(run(&self), ROWCAST_ERROR_ARGUMENT);
    ck_assert_int_eq(counter, 0);
}
END_TEST

START_TEST(a_listener_may_free_its_preload)
{
    screen self;
    rowcast_preload_add_task(new_preload(&self), 1, "a", wait_for_cancel, NULL, ROWCAST_ON_WORKER);
    self.frees_on_progress = true;
    rowcast_preload_start(self.preload);
    while (rowcast_preload_poll(self.preload))
        usleep(100);
    ck_assert(self.ends == 1 && self.status == ROWCAST_CANCELLED);
}
END_TEST

static void *cancel(void *preload)
{
    rowcast_preload_cancel(preload);
    return NULL;
}

START_TEST(cancelling_or_freeing_at_any_moment_leaks_nothing)
{
    enter_large_sample(10000);
    for (unsigned moment = 0; moment < 60; moment++) {
        test_allocator allocator;
        test_allocator_init(&allocator, 0);
        screen self;
        rowcast_db *db;
        rowcast_live *live;
        rowcast_preload_add_db(new_preload(&self), 1, &test_schema, "data",
                               &(rowcast_options){.allocator = &allocator.hooks}, &db);
        rowcast_preload_add_live(self.preload, 1, &test_schema, "data", NULL, &live);
        rowcast_preload_add_task(self.preload, 1, "a", wait_for_cancel, NULL, ROWCAST_ON_WORKER);
        if (moment)
            rowcast_preload_start(self.preload);
        usleep(moment * moment * 8);
        if (moment % 3)
            rowcast_preload_poll(self.preload);
        if (moment % 2) {
            pthread_t other;
            ck_assert_int_eq(pthread_create(&other, NULL, cancel, self.preload), 0);
            pthread_join(other, NULL);
            finish(&self);
        } else {
            rowcast_preload_free(self.preload);
        }
        ck_assert_int_eq(self.ends, moment > 0);
        ck_assert_int_eq(self.status, moment ? ROWCAST_CANCELLED : ROWCAST_OK);
        ck_assert_str_eq(self.log.text, "");
        ck_assert(!db && !live && !allocator.blocks);
    }
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE(
        "preload", an_empty_preload_starts_and_ends_at_100,
        tasks_wait_for_earlier_ones_and_run_on_their_own_threads, a_lazy_db_outlasts_the_preload,
        live_data_can_be_preloaded_and_outlasts_the_preload,
        progress_follows_the_weights_and_never_goes_back, progress_moves_within_one_large_file,
        faults_in_the_data_fail_the_preload_and_cancel_the_rest,
        a_task_that_fails_is_told_of_and_takes_a_loaded_db_with_it,
        a_task_can_wait_for_all_of_one_name, a_task_that_could_not_be_added_fails_the_whole,
        a_listener_may_free_its_preload, cancelling_or_freeing_at_any_moment_leaks_nothing);
}

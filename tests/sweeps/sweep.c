/* Chooses the call that fails in each run of a scenario, and judges the run. */
#include "sweep.h"

#include <errno.h>
#include <execinfo.h>
#include <libxml/xmlversion.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/text.h"

#define SITE_DEPTH 14
#define STACK_DEPTH 48
#define MOST_TRIALS 65536
#define SITE_BITS 24

/* Where the linker put this program's code. */
extern char __executable_start[]; /* NOLINT(bugprone-reserved-identifier,cert-dcl*) */
extern char etext[];

typedef enum manner { ONCE, FOR_GOOD, BY_A_SIGNAL } manner;

typedef struct trial {
    size_t call;
    manner manner;
} trial;

/** The kinds of fault that a test must ask for. */
static const char *const library_names[] = {[FAULT_LIBZIP_MEMORY] = "libzip",
                                            [FAULT_ZLIB_MEMORY] = "zlib",
                                            [FAULT_CONNECTOR_MEMORY] = "Connector/C",
                                            [FAULT_PCRE2_MEMORY] = "PCRE2"};

/** What lasts through a test. */
static struct {
    struct {
        bool is_hooked;
        size_t faults;
        size_t refusals;
    } kinds[FAULT_THREAD + 1];
    uint8_t seen_sites[1 << (SITE_BITS - 3)];
    size_t runs;
    size_t refusals;
    size_t complaints;
} test;

/** One sweep. Its first run is clean, and lists the trials. */
static struct {
    const char *name;
    sweep_reach reach;
    trial trials[MOST_TRIALS];
    size_t trial_count;
    size_t started; /**< Runs. */
    holdings before;
    char *clean_notes;
} sweep;

static struct {
    const trial *trial; /**< NULL in the clean run. */
    size_t calls;
    bool relented;
    bool struck; /**< In this step. */
    fault_kind kind;
    void *stack[STACK_DEPTH]; /**< Of the first call that failed. */
    int depth;
    FILE *notes;
    char *text;
    size_t size;
} run;

static atomic_bool armed;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Striking --------------------------------------------------------------------------------- */

static bool is_memory(fault_kind kind)
{
    return kind < FAULT_SYSTEM;
}

/** Frames inside libxml2 or a hooked library count. Each call to any other is a single site. */
static bool is_new_site(fault_kind kind)
{
    void *stack[STACK_DEPTH];
    bool counts_all = kind == FAULT_XML_MEMORY || test.kinds[kind].is_hooked;
    int depth = backtrace(stack, kind <= FAULT_XML_MEMORY ? SITE_DEPTH : STACK_DEPTH);
    ptrdiff_t ours[SITE_DEPTH];
    size_t count = 0;
    for (int i = 0; i < depth && count < SITE_DEPTH; i++)
        if (counts_all || ((char *)stack[i] >= __executable_start && (char *)stack[i] < etext))
            ours[count++] = (char *)stack[i] - __executable_start;
    uint64_t site = rc_checksum(ours, count * sizeof *ours, 0) >> (64 - SITE_BITS);
    bool seen = test.seen_sites[site / 8] >> site % 8 & 1;
    test.seen_sites[site / 8] |= 1 << site % 8;
    return !seen;
}

static void add_trial(manner how)
{
    if (sweep.trial_count == MOST_TRIALS)
        abort();
    sweep.trials[sweep.trial_count++] = (trial){run.calls, how};
}

static void plan_trials(fault_kind kind)
{
    bool is_new = is_new_site(kind);
    bool every = sweep.reach == SWEEP_EVERY_CALL || test.kinds[kind].is_hooked;
    if (is_new || (every && kind != FAULT_SQLITE_MEMORY))
        add_trial(ONCE);
    if (is_new && every)
        add_trial(FOR_GOOD);
    if (is_new && kind == FAULT_TRANSFER)
        add_trial(BY_A_SIGNAL);
}

static bool is_chosen(fault_kind kind)
{
    if (run.calls != run.trial->call)
        return run.depth && run.trial->manner == FOR_GOOD && kind == run.kind;
    run.kind = kind;
    test.kinds[kind].faults++;
    run.depth = backtrace(run.stack, STACK_DEPTH);
    return true;
}

bool fault_strikes(fault_kind kind)
{
    if (!armed)
        return false;
    int error = errno;
    pthread_mutex_lock(&lock);
    run.calls++;
    if (!run.trial)
        plan_trials(kind);
    bool strikes = run.trial && is_chosen(kind);
    if (strikes) {
        run.struck = true;
        bool by_signal = run.trial->manner == BY_A_SIGNAL && kind == FAULT_TRANSFER;
        error = by_signal ? EINTR : is_memory(kind) ? ENOMEM : EIO;
    }
    pthread_mutex_unlock(&lock);
    errno = error;
    return strikes;
}

/* Steps ------------------------------------------------------------------------------------ */

void sweep_arm(void)
{
    run.struck = false;
    armed = !run.relented;
}

bool sweep_disarm(void)
{
    armed = false;
    pthread_mutex_lock(&lock);
    bool struck = run.struck;
    pthread_mutex_unlock(&lock);
    return struck;
}

void sweep_relent(void)
{
    test.refusals++;
    test.kinds[run.kind].refusals++;
    run.relented = true;
}

static bool tells_of_the_fault(rowcast_status status)
{
    if (is_memory(run.kind))
        return status == ROWCAST_ERROR_MEMORY;
    if (run.kind == FAULT_TRANSFER)
        return status == ROWCAST_ERROR_IO && run.trial->manner != BY_A_SIGNAL;
    return status == ROWCAST_ERROR_MEMORY || status == ROWCAST_ERROR_IO;
}

bool sweep_refused(rowcast_status status)
{
    bool refused = sweep_disarm() && tells_of_the_fault(status);
    if (refused)
        sweep_relent();
    else
        fprintf(run.notes, "%s\n", rowcast_status_text(status));
    return refused;
}

FILE *sweep_notes(void)
{
    return run.notes;
}

const char *sweep_clean_notes(void)
{
    return sweep.clean_notes;
}

/* Runs ------------------------------------------------------------------------------------- */

/** It writes to the descriptor, since a scenario may have replaced `stderr`. */
void sweep_complain(const char *format, ...)
{
    static const char *const manners[] = {"once", "for good", "by a signal"};
    test.complaints++;
    dprintf(STDERR_FILENO, "\n%s: ", sweep.name);
    va_list arguments;
    va_start(arguments, format);
    vdprintf(STDERR_FILENO, format, arguments);
    va_end(arguments);
    if (run.trial)
        dprintf(STDERR_FILENO, "\nwhen call %zu failed %s, at (see addr2line):\n", run.trial->call,
                manners[run.trial->manner]);
    backtrace_symbols_fd(run.stack, RC_MIN(run.depth, 16), STDERR_FILENO);
}

static void compare_notes(const char *found, const char *wanted)
{
    size_t at = 0;
    while (found[at] && found[at] == wanted[at])
        at++;
    size_t from = at - RC_MIN(at, 40);
    if (found[at] != wanted[at])
        sweep_complain("it gave\n%.300s\nin place of\n%.300s", found + from, wanted + from);
}

static void end_run(void)
{
    if (fclose(run.notes) != 0)
        abort();
    if (run.trial) {
        compare_notes(run.text, sweep.clean_notes);
        free(run.text);
    } else {
        sweep.clean_notes = run.text;
    }
    holdings after = faults_holdings();
    SWEEP_EXPECT(after.blocks == sweep.before.blocks);
    bool xml_may_leak = LIBXML_VERSION < 21300 && run.kind == FAULT_XML_MEMORY;
    SWEEP_EXPECT(after.xml_blocks == sweep.before.xml_blocks || xml_may_leak);
    SWEEP_EXPECT(after.library_blocks - sweep.before.library_blocks <= libraries_take_forgiven());
    SWEEP_EXPECT(after.mapped_bytes == sweep.before.mapped_bytes);
    SWEEP_EXPECT(after.descriptors == sweep.before.descriptors);
    sweep.before = after;
}

void sweep_inside(fault_kind kind)
{
    libraries_hook(kind);
    test.kinds[kind].is_hooked = true;
}

void sweep_begin(const char *name, sweep_reach reach)
{
    if (!test.runs)
        faults_install();
    free(sweep.clean_notes);
    sweep.clean_notes = NULL;
    sweep.name = name;
    sweep.reach = getenv("SWEEP_ALL") ? SWEEP_EVERY_CALL : reach;
    sweep.trial_count = sweep.started = 0;
    sweep.before = faults_holdings();
}

bool sweep_next(void)
{
    if (sweep.started)
        end_run();
    if (sweep.started > sweep.trial_count)
        return false;
    memset(&run, 0, sizeof run);
    run.trial = sweep.started ? &sweep.trials[sweep.started - 1] : NULL;
    run.notes = open_memstream(&run.text, &run.size);
    sweep.started++;
    test.runs++;
    return true;
}

void sweep_finish(void)
{
    dprintf(STDOUT_FILENO, "%s: %zu runs, %zu refused\n", tcase_name(), test.runs, test.refusals);
    for (size_t kind = FAULT_LIBZIP_MEMORY; kind < RC_COUNT(library_names); kind++) {
        if (!test.kinds[kind].is_hooked)
            continue;
        dprintf(STDOUT_FILENO, "    in %s: %zu faults, %zu refused\n", library_names[kind],
                test.kinds[kind].faults, test.kinds[kind].refusals);
        ck_assert_uint_gt(test.kinds[kind].refusals, 0);
    }
    ck_assert_uint_eq(test.complaints, 0);
    ck_assert_uint_gt(test.refusals, 0);
}

/*
 * A loading bar, and then a game loop that picks up edited files and puts a mod on and off.
 *
 *     game_live examples/game/data examples/live/mod
 */
#define _POSIX_C_SOURCE 200809L
#include <poll.h>
#include <rowcast/live.h>
#include <rowcast/preload.h>
#include <unistd.h>

#include "game.rowcast.h"

#define FRAME_MILLISECONDS 16

/* The loading screen ----------------------------------------------------------------------- */

static void draw_bar(void *user, double percent, const char *task)
{
    (void)user;
    printf("\r[%-20.*s] %3.0f%% %-8s", (int)percent / 5, "####################", percent, task);
    (void)fflush(stdout);
}

static void show_fault(void *user, const char *task, const rowcast_diagnostic *fault)
{
    (void)user;
    (void)fprintf(stderr, "\n%s:%u: %s", fault->file ? fault->file : task, (unsigned)fault->line,
                  fault->message);
}

/** Pretends to decode sounds, on a worker. */
static rowcast_status load_sounds(rowcast_task *task, void *user)
{
    (void)user;
    for (int sound = 1; sound <= 30; sound++) {
        if (rowcast_task_cancelled(task))
            return ROWCAST_CANCELLED;
        poll(NULL, 0, 20);
        rowcast_task_progress(task, sound / 30.0);
    }
    return ROWCAST_OK;
}

typedef struct game {
    rowcast_live *live;
    size_t icons; /**< How many are uploaded. */
} game;

/** Pretends to upload the items' icons, on the thread that draws, one a frame. */
static rowcast_status upload_icons(rowcast_task *task, void *user)
{
    game *self = user;
    const rowcast_db *db = rowcast_live_acquire(self->live);
    size_t count = game_item_all(db).count;
    rowcast_live_release(self->live, db);
    if (++self->icons < count) {
        rowcast_task_progress(task, (double)self->icons / (double)count);
        rowcast_task_again(task);
    }
    return ROWCAST_OK;
}

static void load(game *self, const char *data)
{
    rowcast_preload_listener listener = {
        .on_progress = draw_bar, .on_warning = show_fault, .on_error = show_fault};
    rowcast_preload *preload;
    rowcast_preload_new(&listener, &preload);
    rowcast_preload_add_live(preload, 20, &game_schema, data, NULL, &self->live);
    rowcast_preload_add_task(preload, 60, "sounds", load_sounds, NULL, ROWCAST_ON_WORKER);
    rowcast_preload_add_task(preload, 20, "icons", upload_icons, self, ROWCAST_ON_CALLER);
    rowcast_preload_after(preload, "game");
    rowcast_preload_start(preload);
    while (rowcast_preload_poll(preload))
        poll(NULL, 0, FRAME_MILLISECONDS);
    rowcast_preload_free(preload);
    puts("");
}

/* The game loop ---------------------------------------------------------------------------- */

static void show_items(const char *what, rowcast_record_changes changes)
{
    for (size_t i = 0; i < changes.count; i++) {
        const rowcast_record_change *change = &changes.items[i];
        const game_item *item = change->new_record ? change->new_record : change->old_record;
        printf("%s: %s, %d gold\n", what, item->name, (int)item->price);
    }
}

static void on_items(const rowcast_live_change *change, void *user)
{
    (void)user;
    rowcast_report_print(change->report, stdout);
    if (change->status != ROWCAST_OK)
        puts("The game goes on with the data that it had.");
    show_items("new", change->added);
    show_items("changed", change->changed);
    show_items("gone", change->removed);
}

/** Waits out a frame, and returns the key that was typed, or 0. */
static char next_key(void)
{
    char key = 0;
    (void)fflush(stdout);
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, FRAME_MILLISECONDS) > 0 && read(STDIN_FILENO, &key, 1) != 1)
        return 'q';
    return key;
}

int main(int count, char **arguments)
{
    const char *data = count > 1 ? arguments[1] : "examples/game/data";
    const char *mod = count > 2 ? arguments[2] : "examples/live/mod";
    game self = {0};
    load(&self, data);
    if (!self.live)
        return 1;
    rowcast_live_listen(self.live, "Item", 0, on_items, NULL);
    rowcast_live_watch(self.live);
    printf("Edit %s/items.tsv, or enter m to put the mod on or off, or q to quit.\n", data);

    bool has_mod = false;
    for (char key; (key = next_key()) != 'q';) {
        if (key == 'm' && has_mod)
            has_mod = rowcast_live_unmount(self.live, mod, NULL) != ROWCAST_OK;
        else if (key == 'm')
            has_mod = rowcast_live_mount(self.live, mod, NULL) == ROWCAST_OK;
        rowcast_live_poll(self.live);
    }
    rowcast_live_close(self.live);
    return 0;
}

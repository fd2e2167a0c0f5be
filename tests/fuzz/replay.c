/*
 * Runs a target on files, with no libFuzzer, and prints how many the library accepted.
 * `--bake` in place of the target appends to each input that loads a snapshot of it.
 */
#include <stdlib.h>

#include "fuzz.h"

static bool bake(const char *path, rc_text input)
{
    fuzz_case self;
    fuzz_case_start(&self, input);
    rowcast_db *db = fuzz_open(self.request, &self.files, &self.arena).db;
    bool loaded = db;
    if (db) {
        rc_text snapshot = fuzz_bake(db, &self.arena);
        FILE *file = fopen(path, "ab");
        FUZZ_REQUIRE(file && fputs("\n==> snapshot <==\n", file) >= 0 &&
                         fwrite(snapshot.data, snapshot.length, 1, file) && fclose(file) == 0,
                     path);
    }
    rowcast_close(db);
    fuzz_case_end(&self);
    return loaded;
}

static void read_whole(const char *path, rc_buffer *into)
{
    FILE *file = fopen(path, "rb");
    FUZZ_REQUIRE(file, path);
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, file));)
        rc_buffer_append(into, block, size);
    FUZZ_REQUIRE(!ferror(file) && fclose(file) == 0, path);
}

int main(int count, char **arguments)
{
    const fuzz_target *target = count > 1 ? fuzz_target_named(rc_text_of(arguments[1])) : NULL;
    if (!target && (count < 2 || strcmp(arguments[1], "--bake") != 0)) {
        fputs("usage: fuzz_replay TARGET|--bake FILE...\n", stderr);
        return 2;
    }
    int accepted = 0;
    for (int i = 2; i < count; i++) {
        fprintf(stderr, "%s\n", arguments[i]);
        rc_buffer bytes = {0};
        read_whole(arguments[i], &bytes);
        rc_text input = {rc_buffer_text(&bytes), bytes.size};
        accepted += target ? fuzz_run(target, input) : bake(arguments[i], input);
        rc_buffer_free(&bytes);
    }
    printf("%d\n", accepted);
    return EXIT_SUCCESS;
}

/* libFuzzer's entry points. FUZZ_TARGET names the target. */
#include <ctype.h>
#include <stdlib.h>

#include "base/glob.h"
#include "fuzz.h"

#if ROWCAST_WITH_MYSQL
#error "A mutant could name a server: build the fuzzer with ROWCAST_WITH_MYSQL off."
#endif

/** How many bytes one mutation may add. */
#define GROWTH 512

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

static const fuzz_target *target(void)
{
    static const fuzz_target *chosen;
    if (!chosen && getenv("FUZZ_TARGET"))
        chosen = fuzz_target_named(rc_text_of(getenv("FUZZ_TARGET")));
    FUZZ_REQUIRE(chosen, "FUZZ_TARGET must name a target");
    return chosen;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_run(target(), (rc_text){(const char *)data, size});
    return 0;
}

static bool matches_any(rc_text globs, const char *name)
{
    while (globs.length)
        if (rc_glob_match(rc_text_take_until(&globs, ' '), rc_text_of(name)))
            return true;
    return false;
}

/** A part that one of the globs matches, and a longer one more often; or NULL. */
static const rowcast_buffer *pick(const fuzz_files *parts, const char *globs, unsigned *seed)
{
    const rowcast_buffer *picked = NULL;
    size_t total = 0;
    for (const rowcast_buffer *part = parts->items; part < parts->items + parts->count; part++) {
        size_t weight = matches_any(rc_text_of(globs), part->name) ? part->size + 64 : 0;
        total += weight;
        if (weight && (size_t)rand_r(seed) % total < weight)
            picked = part;
    }
    return picked;
}

/** Mutates a few bytes where they stand, or moves a word by a small step, as offsets need. */
static void mutate_in_place(uint8_t *bytes, size_t size, unsigned *seed)
{
    uint64_t word;
    if (size < 2 * sizeof word)
        return;
    uint8_t *at = bytes + (size_t)rand_r(seed) % (size / sizeof word - 1) * sizeof word;
    if (rand_r(seed) % 2) {
        LLVMFuzzerMutate(at, 2 * sizeof word, 2 * sizeof word);
        return;
    }
    memcpy(&word, rand_r(seed) % 4 ? at : bytes + (size_t)rand_r(seed) % size / 16 * 8, 8);
    word += (uint64_t)(rand_r(seed) % 9 - 4) << rand_r(seed) % 6;
    memcpy(at, &word, sizeof word);
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '-';
}

/** The word, line or bracketed piece that starts first from a random place on. May be empty. */
static rc_text pick_piece(rc_text text, char opener, unsigned *seed)
{
    const char *end = text.data + text.length;
    const char *start = text.data + (size_t)rand_r(seed) % text.length;
    while (!opener && start > text.data && is_in_word(start[-1]))
        start--;
    while (start < end && (opener ? *start != opener : !is_in_word(*start)))
        start++;
    const char *at = start + (start < end);
    if (opener == '{' || opener == '[')
        for (int depth = 1; at < end && depth; at++)
            depth += (*at == opener) - (*at == opener + 2); /* In ASCII that is its closer. */
    else
        while (at < end && (opener ? *at != opener : is_in_word(*at)))
            at++;
    return (rc_text){start, (size_t)(at - start)};
}

/** Replaces a piece with another of its kind, or adds or drops one, which tends to keep the syntax.
 */
static size_t mutate_piece(char *data, size_t size, size_t room, unsigned *seed)
{
    static const char openers[] = {0, 0, 0, 0, 0, '{', '[', '<', '\n', ',', '\t', ' '};
    char opener = openers[(size_t)rand_r(seed) % sizeof openers];
    rc_text old = pick_piece((rc_text){data, size}, opener, seed);
    rc_text new = pick_piece((rc_text){data, size}, opener, seed);
    int way = opener ? rand_r(seed) % 4 : 0;
    old.length = way == 1 ? 0 : old.length;
    new.length = way == 2 ? 0 : new.length;
    if (!(old.length + new.length) || size - old.length + new.length > room)
        return LLVMFuzzerMutate((uint8_t *)data, size, room);
    char copy[GROWTH];
    new.length = RC_MIN(new.length, sizeof copy);
    memcpy(copy, new.data, new.length);
    size_t at = (size_t)(old.data - data);
    memmove(data + at + new.length, data + at + old.length, size - at - old.length);
    memcpy(data + at, copy, new.length);
    return size - old.length + new.length;
}

/** Mutates the content of one part, so that the input's frame and its schema stay whole. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    rc_arena arena = {0};
    fuzz_files parts;
    fuzz_split((rc_text){(const char *)data, size}, &arena, &parts);
    const rowcast_buffer *part = rand_r(&seed) % 16 ? NULL : pick(&parts, "switches", &seed);
    part = part ? part : pick(&parts, target()->mutated, &seed);
    rc_arena_free(&arena);
    if (!part || size > max_size)
        return RC_MIN(size, max_size);

    uint8_t *content = data + ((const uint8_t *)part->data - data);
    if (target()->keeps_size) {
        mutate_in_place(content, part->size, &seed);
        return size;
    }
    size_t rest = size - (size_t)(content - data) - part->size;
    size_t room = part->size + RC_MIN(max_size - size, GROWTH);
    if (!room)
        return size;
    memmove(content + room, content + part->size, rest);
    size_t length = part->size && rand_r(&seed) % 2
                        ? mutate_piece((char *)content, part->size, room, &seed)
                        : LLVMFuzzerMutate(content, part->size, room);
    memmove(content + length, content + room, rest);
    return size - part->size + length;
}

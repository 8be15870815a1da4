/* Does one feature through the C library. With no arguments, it lists its features. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "fourline.h"

enum { COLUMNS = 7, MOVE_MILLISECONDS = 1000 };

static fourline_engine *engine;

static void check(fourline_status status) {
    if (status != FOURLINE_OK) {
        fprintf(stderr, "error: %s\n", fourline_last_error());
        exit(1);
    }
}

static void score(const fourline_position *position) {
    int32_t found;
    check(fourline_score(engine, position, FOURLINE_NO_LIMIT, NULL, &found));
    printf("%d\n", found);
}

static void label(const fourline_position *position) {
    int32_t scores[COLUMNS];
    check(fourline_move_scores(engine, position, FOURLINE_NO_LIMIT, NULL, scores, COLUMNS));
    for (int column = 0; column < COLUMNS; column++) {
        scores[column] == FOURLINE_NO_MOVE ? putchar('-') : printf("%d", scores[column]);
        putchar(column + 1 < COLUMNS ? ' ' : '\n');
    }
}

static void move(const fourline_position *position, int32_t level) {
    fourline_choice choice;
    check(fourline_best_move(engine, position, level, MOVE_MILLISECONDS, NULL, &choice));
    printf("%d\n", choice.move);
}

static void low_move(const fourline_position *position) { move(position, 3); }
static void top_move(const fourline_position *position) { move(position, 10); }

static const struct job {
    const char *feature;
    void (*answer)(const fourline_position *);
} JOBS[] = {{"start", score},       {"first_move", top_move}, {"score", score}, {"label", label},
            {"low_move", low_move}, {"top_move", top_move},   {NULL, NULL}};

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static void run(const struct job *job, uint64_t seed) {
    check(fourline_engine_new(64, 1, &engine));
    check(fourline_engine_seed(engine, seed));
    double start = seconds(CLOCK_MONOTONIC), processor_start = seconds(CLOCK_PROCESS_CPUTIME_ID);
    char moves[128];
    while (scanf("%127s", moves) == 1) {
        fourline_position *position;
        check(fourline_position_new(moves, NULL, &position));
        job->answer(position);
        fourline_position_free(position);
    }
    fprintf(stderr, "%.9f %.9f\n", seconds(CLOCK_MONOTONIC) - start, seconds(CLOCK_PROCESS_CPUTIME_ID) - processor_start);
    fourline_engine_free(engine);
}

int main(int count, char **arguments) {
    for (const struct job *job = JOBS; job->feature; job++) {
        if (count < 3) {
            puts(job->feature);
        } else if (strcmp(job->feature, arguments[1]) == 0) {
            run(job, strtoull(arguments[2], NULL, 10));
        }
    }
    return 0;
}

/* Prints the score of each move in a position, or - where it cannot be played: example 4453 */

#include <stdio.h>

#include "fourline.h"

int main(int argc, char **argv) {
    fourline_position *position = NULL;
    fourline_engine *engine = NULL;
    fourline_facts facts;
    int32_t scores[FOURLINE_MAX_MOVES];

    if (argc != 2) {
        fprintf(stderr, "usage: example POSITION\n");
        return 2;
    }
    int has_failed = fourline_position_new(argv[1], NULL, &position) != FOURLINE_OK ||
                     fourline_position_facts(position, &facts) != FOURLINE_OK ||
                     fourline_engine_new(64, 1, &engine) != FOURLINE_OK ||
                     fourline_move_scores(engine, position, FOURLINE_NO_LIMIT, NULL, scores, FOURLINE_MAX_MOVES) !=
                         FOURLINE_OK;
    if (has_failed) {
        fprintf(stderr, "error: %s\n", fourline_last_error());
    } else {
        for (int32_t move = 0; move < facts.move_count; move++) {
            if (scores[move] == FOURLINE_NO_MOVE) {
                printf("-");
            } else {
                printf("%d", (int)scores[move]);
            }
            putchar(move + 1 < facts.move_count ? ' ' : '\n');
        }
    }
    fourline_engine_free(engine);
    fourline_position_free(position);
    return has_failed;
}

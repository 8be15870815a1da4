/* Each function on one thread, used well and used badly. */

#include "check.h"

static fourline_position *position_of(const char *text, const char *board) {
    fourline_position *position;
    OK(fourline_position_new(text, board, &position));
    return position;
}

static void positions(void) {
    fourline_position *position = position_of("44", NULL);
    fourline_position *copy;
    fourline_facts facts;
    uint8_t *cells = malloc(42);
    char *text;

    OK(fourline_position_copy(position, &copy));
    OK(fourline_position_play(copy, 4));
    OK(fourline_position_facts(copy, &facts));
    CHECK(memcmp(&facts, &(fourline_facts){7, 6, 4, 7, 3, 2, 0, 0}, sizeof facts) == 0);
    OK(fourline_position_cells(copy, cells, 42));
    CHECK(cells[0] == 0 && cells[31] == 2 && cells[38] == 1 && cells[39] == 1);
    FAILS(fourline_position_cells(copy, cells, 41), FOURLINE_BAD_ARGUMENT, "room for 41, and needs 42");
    FAILS(fourline_position_play(copy, 7), FOURLINE_ILLEGAL_MOVE, "off the board");
    FAILS(fourline_position_play(copy, -1), FOURLINE_ILLEGAL_MOVE, "cannot play -1");
    OK(fourline_position_text(copy, &text));
    CHECK(strcmp(text, "445") == 0);
    fourline_text_free(text);
    fourline_position_free(copy);

    OK(fourline_position_undo(position));
    OK(fourline_position_undo(position));
    FAILS(fourline_position_undo(position), FOURLINE_ILLEGAL_MOVE, "no move");
    fourline_position_free(position);

    position = position_of("a1 b1 a2 b2 a3", "tictactoe");
    OK(fourline_position_facts(position, &facts));
    CHECK(memcmp(&facts, &(fourline_facts){3, 3, 3, 9, 5, 2, 1, 1}, sizeof facts) == 0);
    FAILS(fourline_position_play(position, 2), FOURLINE_GAME_OVER, "over");
    fourline_position_free(position);

    FAILS(fourline_position_new("4444444", NULL, &position), FOURLINE_BAD_POSITION, "the column is full");
    CHECK(position == NULL);
    FAILS(fourline_position_new("", "99x7", &position), FOURLINE_BAD_POSITION, "99x7");
    FAILS(fourline_position_new("4\xff", NULL, &position), FOURLINE_BAD_ARGUMENT, "not UTF-8");
    free(cells);
}

static void scores(fourline_engine *engine) {
    fourline_position *position = position_of("444444", NULL);
    fourline_position *too_hard = position_of("", "9x8");
    const int32_t expected[] = {-1, 0, 1, FOURLINE_NO_MOVE, 1, 0, -1};
    int32_t *found = calloc(7, sizeof *found);
    int32_t wide[FOURLINE_MAX_MOVES] = {0};
    int32_t score;

    OK(fourline_score(engine, position, FOURLINE_NO_LIMIT, NULL, &score));
    CHECK(score == 1);
    OK(fourline_move_scores(engine, position, FOURLINE_NO_LIMIT, NULL, found, 7));
    CHECK(memcmp(found, expected, sizeof expected) == 0);
    FAILS(fourline_move_scores(engine, too_hard, 1, NULL, found, 7), FOURLINE_BAD_ARGUMENT, "needs 9");
    FAILS(fourline_score(engine, position, -2, NULL, &score), FOURLINE_BAD_ARGUMENT, "milliseconds");

    FAILS(fourline_score(engine, too_hard, 20, NULL, &score), FOURLINE_TIMED_OUT, "not proved");
    FAILS(fourline_move_scores(engine, too_hard, 20, NULL, wide, 16), FOURLINE_TIMED_OUT, "not proved");
    CHECK(score == 1 && wide[0] == 0);
    free(found);
    fourline_position_free(too_hard);
    fourline_position_free(position);
}

/* Plays level 10 against level 3, and gives the game. */
static char *play_game(fourline_engine *engine, uint64_t seed) {
    fourline_position *position = position_of("", NULL);
    fourline_choice choice;
    fourline_facts facts = {.player = 1};
    char *text;

    OK(fourline_engine_seed(engine, seed));
    while (!facts.is_over) {
        OK(fourline_best_move(engine, position, facts.player == 1 ? 10 : 3, FOURLINE_NO_LIMIT, NULL, &choice));
        CHECK(facts.player == 1 ? choice.is_proven && choice.result == 1 : !choice.is_proven);
        OK(fourline_position_play(position, choice.move));
        OK(fourline_position_facts(position, &facts));
    }
    CHECK(facts.winner == 1);
    FAILS(fourline_best_move(engine, position, 5, 10, NULL, &choice), FOURLINE_GAME_OVER, "over");
    OK(fourline_position_text(position, &text));
    fourline_position_free(position);
    return text;
}

static void moves(fourline_engine *engine) {
    fourline_position *too_hard = position_of("", "9x8");
    fourline_choice choice;
    char *first = play_game(engine, 1);
    char *second = play_game(engine, 1);

    CHECK(strcmp(first, second) == 0);
    OK(fourline_best_move(engine, too_hard, 10, 20, NULL, &choice));
    CHECK(!choice.is_proven && choice.move >= 0 && choice.move < 9);
    FAILS(fourline_best_move(engine, too_hard, 11, 20, NULL, &choice), FOURLINE_BAD_ARGUMENT, "from 1 to 10, not 11");
    fourline_text_free(first);
    fourline_text_free(second);
    fourline_position_free(too_hard);
}

static void expect_line(fourline_session *session, const char *start) {
    for (int is_found = 0; !is_found;) {
        char *line;
        OK(fourline_session_receive(session, FOURLINE_NO_LIMIT, &line));
        is_found = strncmp(line, start, strlen(start)) == 0;
        CHECK(strchr(line, '\n') == NULL);
        fourline_text_free(line);
    }
}

static void sessions(void) {
    fourline_session *session;
    char *line;

    OK(fourline_session_new(&session));
    FAILS(fourline_session_receive(session, 0, &line), FOURLINE_TIMED_OUT, "no line");
    CHECK(line == NULL);
    OK(fourline_session_send(session, "position startpos moves 4 4 5 3\nanalyze"));
    expect_line(session, "scores -5 -5 -2 -3 -4 -2 -2");
    OK(fourline_session_send(session, "setoption name Board value 9x8\ngo infinite\nisready"));
    expect_line(session, "readyok");
    OK(fourline_session_send(session, "stop\nquit"));
    expect_line(session, "bestmove");
    FAILS(fourline_session_receive(session, FOURLINE_NO_LIMIT, &line), FOURLINE_CLOSED, "ended");
    FAILS(fourline_session_send(session, "isready"), FOURLINE_CLOSED, "ended");
    fourline_session_free(session);

    /* Neither stop nor quit would end these. */
    OK(fourline_session_new(&session));
    OK(fourline_session_send(session, "setoption name Board value 9x8\nsolve\nisready\nwait\nsolve\nwait\nquit"));
    expect_line(session, "readyok");
    fourline_session_free(session);
}

#define REFUSES_NULL(call, name) FAILS(call, FOURLINE_BAD_ARGUMENT, name " is NULL")

static void nulls(fourline_engine *engine) {
    fourline_position *position = position_of("", NULL);
    fourline_position *other;
    int32_t score;
    char *text;

    REFUSES_NULL(fourline_position_new(NULL, NULL, &other), "text");
    REFUSES_NULL(fourline_position_new("", NULL, NULL), "position");
    REFUSES_NULL(fourline_position_copy(NULL, &other), "position");
    REFUSES_NULL(fourline_position_play(NULL, 0), "position");
    REFUSES_NULL(fourline_position_undo(NULL), "position");
    REFUSES_NULL(fourline_position_facts(position, NULL), "facts");
    REFUSES_NULL(fourline_position_cells(position, NULL, 42), "cells");
    REFUSES_NULL(fourline_position_text(NULL, &text), "position");
    REFUSES_NULL(fourline_stop_new(NULL), "stop");
    REFUSES_NULL(fourline_engine_new(1, 1, NULL), "engine");
    REFUSES_NULL(fourline_engine_seed(NULL, 1), "engine");
    REFUSES_NULL(fourline_score(NULL, position, 1, NULL, &score), "engine");
    REFUSES_NULL(fourline_move_scores(engine, position, 1, NULL, NULL, 7), "scores");
    REFUSES_NULL(fourline_best_move(engine, position, 1, 1, NULL, NULL), "choice");
    REFUSES_NULL(fourline_session_new(NULL), "session");
    REFUSES_NULL(fourline_session_send(NULL, "isready"), "session");
    REFUSES_NULL(fourline_session_receive(NULL, 0, &text), "session");
    fourline_stop_raise(NULL);
    fourline_stop_free(NULL);
    fourline_text_free(NULL);
    fourline_position_free(NULL);
    fourline_engine_free(NULL);
    fourline_session_free(NULL);
    fourline_position_free(position);
}

int main(void) {
    fourline_engine *engine;

    CHECK(strcmp(fourline_last_error(), "") == 0 && strchr(fourline_version(), '.') != NULL);
    FAILS(fourline_engine_new(0, 1, &engine), FOURLINE_BAD_ARGUMENT, "megabytes");
    FAILS(fourline_engine_new(1 << 20, 1, &engine), FOURLINE_NO_RESOURCES, "cannot make a table");
    OK(fourline_engine_new(8, 1, &engine));
    positions();
    scores(engine);
    moves(engine);
    sessions();
    nulls(engine);
    fourline_engine_free(engine);
    return 0;
}

/* Fourline: a Connect Four engine and exact solver. docs/c.md shows how to build and link it.
 *
 * Numbers    A move is a column from 0; in tic-tac-toe, a cell from 0, in rows from the top left. In text, moves count
 *            from 1. A player is 1, who began, or 2. A score is for the side to move: 0 is a draw, and a sooner win
 *            scores more.
 * Errors     A function that can fail gives a status, and fourline_last_error has the cause. It then leaves its
 *            arguments as they were, except that a pointer which it would have made is set to NULL. NULL is an error
 *            wherever a comment does not allow it. No panic of Rust's reaches the caller.
 * Ownership  You own whatever you are given through a T **, and free it once with its own function. Each of those takes
 *            NULL. The library keeps none of your pointers after a call. Text is UTF-8, and ends with a NUL.
 * Threads    Any thread may use or free any object, but nothing may be freed while a call is using it. Each type says
 *            what may happen at the same time. A search needs 1 MB of stack.
 * Stability  Later releases may add functions and statuses. They change nothing that is here.
 */

#ifndef FOURLINE_H
#define FOURLINE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t fourline_status;

enum {
    FOURLINE_OK = 0,
    FOURLINE_BAD_ARGUMENT = 1, /* NULL, a number out of range, an array that is too short, or text that is not UTF-8 */
    FOURLINE_BAD_POSITION = 2, /* The text is no position, or no board */
    FOURLINE_ILLEGAL_MOVE = 3,
    FOURLINE_GAME_OVER = 4,
    FOURLINE_CANCELLED = 5,
    FOURLINE_TIMED_OUT = 6,
    FOURLINE_BUSY = 7,           /* Another thread is using the engine */
    FOURLINE_CLOSED = 8,         /* The session has ended */
    FOURLINE_NO_RESOURCES = 9,   /* The system refused the memory for a table, or a thread */
    FOURLINE_INTERNAL_ERROR = 10 /* A bug in Fourline. Free the object that was in use */
};

enum {
    FOURLINE_MAX_MOVES = 16,  /* No board has more columns */
    FOURLINE_MAX_CELLS = 128, /* No board has more cells */
    FOURLINE_NO_MOVE = -128,  /* In place of the score of a move that cannot be played */
    FOURLINE_NO_LIMIT = -1    /* In place of a number of milliseconds */
};

/* Such as "0.1.0". Do not free it. */
const char *fourline_version(void);

/* The cause of this thread's latest failure, or "". It lasts until the thread's next failure. Do not free it. */
const char *fourline_last_error(void);

void fourline_text_free(char *text);

/* ---- Positions ----
 * A position remembers the moves that led to it. Many threads may use one as const, but none while it is changed. */

typedef struct fourline_position fourline_position;

typedef struct fourline_facts {
    int32_t width;
    int32_t height;
    int32_t connect;    /* The length of a line */
    int32_t move_count; /* Moves are below this number */
    int32_t plies;      /* The number of discs */
    int32_t player;     /* Whose turn it is */
    int32_t is_over;    /* 1 or 0 */
    int32_t winner;     /* 0 if nobody has completed a line */
} fourline_facts;

/* Reads a move list such as "4453", a FEN, PGN, a link, or a board's cells; "" is the empty board. `board` is for a text
 * that names none: "9x7", "9x7c5" for lines of five, "tictactoe", or NULL for 7x6. */
fourline_status fourline_position_new(const char *text, const char *board, fourline_position **position);
fourline_status fourline_position_copy(const fourline_position *position, fourline_position **copy);
void fourline_position_free(fourline_position *position);

fourline_status fourline_position_play(fourline_position *position, int32_t move);
/* Takes back the last move. If there is none, the status is FOURLINE_ILLEGAL_MOVE. */
fourline_status fourline_position_undo(fourline_position *position);

fourline_status fourline_position_facts(const fourline_position *position, fourline_facts *facts);
/* Writes width * height cells, in rows from the top left: 0 for empty, or the player. */
fourline_status fourline_position_cells(const fourline_position *position, uint8_t *cells, size_t capacity);
/* Text that fourline_position_new reads back, with the moves. Free it with fourline_text_free. */
fourline_status fourline_position_text(const fourline_position *position, char **text);

/* ---- Cancelling ----
 * Any number of threads and calls may share a stop. */

typedef struct fourline_stop fourline_stop;

fourline_status fourline_stop_new(fourline_stop **stop);
/* Ends every search that has been or will be given it: it cannot be lowered. It is safe in a signal handler. */
void fourline_stop_raise(const fourline_stop *stop);
void fourline_stop_free(fourline_stop *stop);

/* ---- Scores and moves ----
 * An engine keeps what it has proved between calls. It takes one call at a time, and any other gets FOURLINE_BUSY. Make
 * one for each thread that is to search. In each search, `stop` may be NULL. */

typedef struct fourline_engine fourline_engine;

typedef struct fourline_choice {
    int32_t move;
    int32_t is_proven; /* 1 if the move's result is proved, and 0 if the move is a guess */
    int32_t result;    /* If so: 1, 0 or -1 for the mover's win, draw or loss */
} fourline_choice;

/* Its tables take `megabytes`, such as 64. It searches on `threads`, or with 0 on all cores. It has the 7x6 book. */
fourline_status fourline_engine_new(int32_t megabytes, int32_t threads, fourline_engine **engine);
/* Makes the chances that the lower levels take repeatable. */
fourline_status fourline_engine_seed(fourline_engine *engine, uint64_t seed);
void fourline_engine_free(fourline_engine *engine);

/* The exact score. If it is not proved in time, the status is FOURLINE_TIMED_OUT or FOURLINE_CANCELLED. */
fourline_status fourline_score(fourline_engine *engine, const fourline_position *position, int32_t milliseconds,
                               const fourline_stop *stop, int32_t *score);

/* The same for each move, for the side that makes it. It writes move_count scores. */
fourline_status fourline_move_scores(fourline_engine *engine, const fourline_position *position, int32_t milliseconds,
                                     const fourline_stop *stop, int32_t *scores, size_t capacity);

/* Chooses a move at a level from 1, for a child, to 10, which is perfect wherever time allows a proof. When the time is
 * up, it gives the best move so far. A stop gives FOURLINE_CANCELLED, and no move. */
fourline_status fourline_best_move(fourline_engine *engine, const fourline_position *position, int32_t level,
                                   int32_t milliseconds, const fourline_stop *stop, fourline_choice *choice);

/* ---- The protocol ----
 * A session is the engine of protocol.md, on threads of its own. Any threads may send and receive at the same time. */

typedef struct fourline_session fourline_session;

fourline_status fourline_session_new(fourline_session **session);
/* Sends a command, or several on lines of their own, and returns at once. */
fourline_status fourline_session_send(fourline_session *session, const char *commands);
/* Waits for the next line of the replies, which has no line end. Free it with fourline_text_free. The status is
 * FOURLINE_TIMED_OUT if none came in time, and FOURLINE_CLOSED once all that came before `quit` have been taken. */
fourline_status fourline_session_receive(fourline_session *session, int32_t milliseconds, char **line);
/* Stops any search, drops the commands that are waiting, and waits for the threads to end. */
void fourline_session_free(fourline_session *session);

#ifdef __cplusplus
}
#endif

#endif

// What the header says about threads, from C++.

#include <future>
#include <memory>
#include <thread>
#include <vector>

#include "check.h"

template <typename T> using Owned = std::unique_ptr<T, void (*)(T *)>;

template <typename T, typename Make> static Owned<T> make(void (*free)(T *), Make create) {
    T *object;
    OK(create(&object));
    return {object, free};
}

static Owned<fourline_position> position_of(const char *text, const char *board) {
    return make(fourline_position_free, [=](auto out) { return fourline_position_new(text, board, out); });
}

static Owned<fourline_engine> engine_with(int threads) {
    return make(fourline_engine_free, [=](auto out) { return fourline_engine_new(8, threads, out); });
}

// Another thread finds the engine busy with `search`, and cancels it.
template <typename Search> static void cancel(Search search) {
    auto engine = engine_with(2);
    auto too_hard = position_of("", "9x8");
    auto stop = make(fourline_stop_free, fourline_stop_new);
    auto status = std::async(std::launch::async, [&] {
        fourline_status found = FOURLINE_BUSY;
        while (found == FOURLINE_BUSY) {
            found = search(engine.get(), too_hard.get(), stop.get());
        }
        return found;
    });
    while (fourline_engine_seed(engine.get(), 1) != FOURLINE_BUSY) {
        std::this_thread::yield();
    }
    fourline_stop_raise(stop.get());
    CHECK(status.get() == FOURLINE_CANCELLED);
    CHECK(strstr(fourline_last_error(), "another thread") != nullptr);

    int32_t score;
    OK(fourline_score(engine.get(), position_of("11224455", nullptr).get(), FOURLINE_NO_LIMIT, nullptr, &score));
    CHECK(score == 17);
}

static void engines_share_a_position() {
    const auto position = position_of("226744515337", nullptr);
    std::vector<std::future<int32_t>> scores;
    for (int thread = 0; thread < 4; thread++) {
        scores.push_back(std::async(std::launch::async, [&] {
            int32_t score;
            OK(fourline_score(engine_with(1).get(), position.get(), FOURLINE_NO_LIMIT, nullptr, &score));
            return score;
        }));
    }
    for (auto &score : scores) {
        CHECK(score.get() == 7);
    }
}

static void threads_share_a_session() {
    const int requests = 200;
    auto session = make(fourline_session_free, fourline_session_new);
    auto count_replies = [&] {
        int count = 0;
        char *line;
        for (; fourline_session_receive(session.get(), FOURLINE_NO_LIMIT, &line) == FOURLINE_OK; count++) {
            CHECK(strcmp(line, "readyok") == 0);
            fourline_text_free(line);
        }
        return count;
    };
    auto first = std::async(std::launch::async, count_replies);
    auto second = std::async(std::launch::async, count_replies);
    for (int request = 0; request < requests; request++) {
        OK(fourline_session_send(session.get(), "isready"));
    }
    OK(fourline_session_send(session.get(), "quit"));
    CHECK(first.get() + second.get() == requests);
}

int main() {
    int32_t scores[FOURLINE_MAX_MOVES];
    fourline_choice choice;
    cancel([&](auto engine, auto position, auto stop) {
        return fourline_score(engine, position, FOURLINE_NO_LIMIT, stop, scores);
    });
    cancel([&](auto engine, auto position, auto stop) {
        return fourline_move_scores(engine, position, FOURLINE_NO_LIMIT, stop, scores, FOURLINE_MAX_MOVES);
    });
    cancel([&](auto engine, auto position, auto stop) {
        return fourline_best_move(engine, position, 10, FOURLINE_NO_LIMIT, stop, &choice);
    });
    engines_share_a_position();
    threads_share_a_session();
}

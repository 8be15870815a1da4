//! The lessons themselves. `tests.rs` checks each claim and each answer with the solver.

use fourline_core::MarkKind::{Answer, Avoid, Choice, Key, Line, Move};
use fourline_core::Player::{First as X, Second as O};
use fourline_core::ReasonKind::{DoubleThreat, NoSafeMove, StackedThreats};

use super::Claim::{ColumnsLeft, Gets, LinesThrough, Nothing, Reason, RightMoves, SafeMoves, Threats};
use super::{Lesson, Page, Task};
use crate::Goal::{self, Save, Win};
use crate::PuzzleTheme as Theme;

/// An exercise with no words of its own.
const fn task(board: &'static str, goal: Goal, solution: &'static str, also_right: &'static str) -> Task {
    Task { page: Page { board, marks: &[], text: &[] }, goal, solution, also_right }
}

const fn play_out(goal: Goal, solution: &'static str, page: Page) -> Task {
    Task { page, goal, solution, also_right: "" }
}

#[rustfmt::skip]
pub(super) static LESSONS: [Lesson; 11] = [
    Lesson {
        name: "rules",
        title: "Four in a line",
        theme: Some(Theme::WinInOne),
        page: Page {
            board: "112233",
            marks: &[("d1", X, Key), ("a1 b1 c1", X, Line)],
            text: &[
                ("Take turns to drop a disc into a column, where it falls to the lowest empty cell.", Nothing),
                ("The first to have four in a line wins: across, upwards or on a slant.", Nothing),
                ("A cell is named by its column's letter and its row's number.", Nothing),
                ("Here {X} has three in a line, and wins by playing d1.", Threats { after: "", player: X, cells: "d1" }),
            ],
        },
        aim: "Complete a line of four.",
        exercises: &[task("442431", Win, "5", ""), task("7334321", Win, "5", ""), task("35334521242", Win, "2", "")],
    },
    Lesson {
        name: "blocking",
        title: "Blocking a threat",
        theme: Some(Theme::Block),
        page: Page {
            board: "12121",
            marks: &[("a4", X, Key), ("a1 a2 a3", X, Line)],
            text: &[
                ("An empty cell that would complete a line is called a threat.", Nothing),
                ("Here {X} has a threat on a4.", Threats { after: "", player: X, cells: "a4" }),
                ("{O} must block it by playing there, or lose on the next move.", SafeMoves { after: "", cells: "a4" }),
                ("Before every move, look for your own win first, and then for your opponent's.", Nothing),
            ],
        },
        aim: "Your opponent has a threat. Block it.",
        exercises: &[task("43745", Save, "6", ""), task("32665", Save, "4", ""), task("4544142", Save, "3", "")],
    },
    Lesson {
        name: "below_a_threat",
        title: "The cell below a threat",
        theme: Some(Theme::SafeMove),
        page: Page {
            board: "22437374",
            marks: &[("a2 e2", O, Key), ("a1 e1", X, Avoid)],
            text: &[
                ("{O} has threats on a2 and e2, but cannot reach them yet.", Threats { after: "", player: O, cells: "a2 e2" }),
                ("If {X} plays a1 or e1, {O} wins just above.", SafeMoves { after: "", cells: "b3 c3 d3 f1 g3" }),
                ("A move is safe if your opponent cannot win straight after it.", Nothing),
                ("So before you drop a disc, look at the cell above it.", Nothing),
            ],
        },
        aim: "Find the only safe move.",
        exercises: &[task("433337664444346667677371171", Save, "1", ""), task("555454442255446661211111222", Save, "6", "")],
    },
    Lesson {
        name: "double_threat",
        title: "Two threats at once",
        theme: Some(Theme::DoubleThreat),
        page: Page {
            board: "4455",
            marks: &[("c1", X, Move), ("b1 f1", X, Key)],
            text: &[
                ("A good opponent blocks one threat, so make two with one move.", Nothing),
                ("After c1, {X} has threats on b1 and f1.", Threats { after: "c1", player: X, cells: "b1 f1" }),
                ("{O} can block only one, and loses.", Reason { after: "c1", kind: DoubleThreat, cell: "b1" }),
                ("That is called a double threat.", Nothing),
            ],
        },
        aim: "Make two threats with one move.",
        exercises: &[task("444422", Win, "3", ""), task("424464", Win, "5", ""), task("466434", Win, "2", "")],
    },
    Lesson {
        name: "defence",
        title: "Stopping it in time",
        theme: Some(Theme::Defence),
        page: Page {
            board: "445",
            marks: &[("c1 f1", O, Choice), ("d1 e1", X, Line)],
            text: &[
                ("Two discs side by side, with room at both ends, are already a danger.", Nothing),
                ("If {O} plays far away, {X} adds a third and has a double threat.", Reason { after: "a1 c1", kind: DoubleThreat, cell: "b1" }),
                ("So {O} must take an end now, c1 or f1: any other move loses.", RightMoves { after: "", cells: "c1 f1" }),
            ],
        },
        aim: "Your opponent is about to make two threats at once. Stop that while you can.",
        exercises: &[task("334", Save, "2", "5"), task("724544635", Save, "3", "6"), task("344533246", Save, "5", "26")],
    },
    Lesson {
        name: "stacked_threats",
        title: "One threat above another",
        theme: Some(Theme::StackedThreats),
        page: Page {
            board: "437244324356",
            marks: &[("f2", X, Move), ("e2 e3", X, Key)],
            text: &[
                ("Two threats may also be in one column.", Nothing),
                ("After f2, {X} has threats on e2 and e3.", Threats { after: "f2", player: X, cells: "e2 e3" }),
                ("If {O} blocks the lower one, {X} wins on the upper.", Reason { after: "f2", kind: StackedThreats, cell: "e2" }),
                ("These are called stacked threats.", Nothing),
            ],
        },
        aim: "Get two threats, one just above the other.",
        exercises: &[task("5546655444", Win, "2", ""), task("355543743444", Win, "1", ""), task("4524412522536", Win, "6", "")],
    },
    Lesson {
        name: "forcing_moves",
        title: "Moves that must be blocked",
        theme: Some(Theme::ForcingSequence),
        page: Page {
            board: "4356664453",
            marks: &[("g1", X, Move), ("g2", O, Move), ("e3", X, Move), ("d4 e4", X, Key)],
            text: &[
                ("When your opponent must block, you know the reply, and can plan past it.", Nothing),
                ("After g1, {X} could win on g2, so {O} must play there.", SafeMoves { after: "g1", cells: "g2" }),
                ("Then e3 makes a double threat, on d4 and e4.", Reason { after: "g1 g2 e3", kind: DoubleThreat, cell: "d4" }),
            ],
        },
        aim: "Make a threat that must be blocked, and then two at once.",
        exercises: &[task("4156554623", Win, "324", ""), task("4555444434", Win, "122", ""), task("4333444364", Win, "756", "")],
    },
    Lesson {
        name: "zugzwang",
        title: "Running out of safe moves",
        theme: Some(Theme::Zugzwang),
        page: Page {
            board: "55545444772221211111477772254",
            marks: &[("e6", O, Move), ("c2 c3 f2", O, Key)],
            text: &[
                ("Nobody may pass, so a threat that is out of reach can still win.", Nothing),
                ("{O} has threats on c2, c3 and f2.", Threats { after: "", player: O, cells: "c2 c3 f2" }),
                ("After {O} plays e6, {X} must play below one of them.", Reason { after: "e6", kind: NoSafeMove, cell: "c2" }),
                ("Having to move when every move hurts is called zugzwang.", Nothing),
            ],
        },
        aim: "Leave your opponent with no safe move.",
        exercises: &[task("35553515547334466441416116313", Win, "7", ""), task("74344344372227277762266666333", Win, "4", "")],
    },
    Lesson {
        name: "odd_threats",
        title: "Odd rows for the first player",
        theme: Some(Theme::OddThreat),
        page: Page {
            board: "244255452244647556665276277716711111",
            marks: &[("c3", X, Key), ("a3 b3 d3", X, Line), ("c1 c5", X, Answer)],
            text: &[
                ("Only one column is left, so the players must take turns in it.", ColumnsLeft(1)),
                ("The other six hold 36 discs, 18 each, so it is {X}'s turn.", ColumnsLeft(1)),
                ("{X} gets c1, c3 and c5: the odd rows.", Gets { player: X, cells: "c1 c3 c5" }),
                ("The count is the same whichever column is last, so the first player wants a threat on an odd row.", Nothing),
            ],
        },
        aim: "",
        exercises: &[
            play_out(Win, "222", Page {
                board: "564757667553346551643617431734111734",
                marks: &[("b3", X, Key), ("a4 c2 d1", X, Line)],
                text: &[
                    ("One column is left.", ColumnsLeft(1)),
                    ("{X} has a threat on b3.", Threats { after: "", player: X, cells: "b3" }),
                    ("Play it out, and see who gets that cell.", Nothing),
                ],
            }),
            play_out(Save, "555", Page {
                board: "677776461144734667143642322133322112",
                marks: &[("e3", O, Key), ("d3 f3 g3", O, Line)],
                text: &[
                    ("This time it is {O} who has a threat on an odd row, on e3.", Threats { after: "", player: O, cells: "e3" }),
                    ("Play it out, and see who gets that cell.", Nothing),
                ],
            }),
            play_out(Win, "11122", Page {
                board: "2646133414366533744676437775575551",
                marks: &[("b3", X, Key), ("a2 c4 d5", X, Line), ("b2", X, Avoid)],
                text: &[
                    ("Now two columns are left.", ColumnsLeft(2)),
                    ("{X} has a threat on b3, and needs {O} to play b2.", Threats { after: "", player: X, cells: "b3" }),
                    ("Fill the other column first.", Nothing),
                ],
            }),
            play_out(Win, "777111144", Page {
                board: "74556526334211667453233356522627",
                marks: &[("d5", X, Key), ("d4", X, Avoid), ("b5 c5 e5", X, Line)],
                text: &[
                    ("Three columns are left.", ColumnsLeft(3)),
                    ("{X} has a threat on d5, and needs {O} to play d4.", Threats { after: "", player: X, cells: "d5" }),
                    ("Use up the other columns by playing on top of each new disc: you get the top cell of each, so {O} runs out first.", Nothing),
                ],
            }),
            play_out(Win, "6773355", Page {
                board: "7673345656657711413441144122222326",
                marks: &[],
                text: &[
                    ("Four columns are left.", ColumnsLeft(4)),
                    ("Find {X}'s threat, and win with it in the same way.", Nothing),
                ],
            }),
        ],
    },
    Lesson {
        name: "even_threats",
        title: "Even rows for the second player",
        theme: Some(Theme::EvenThreat),
        page: Page {
            board: "714475524517271775255341223313334412",
            marks: &[("f4", O, Key), ("c1 d2 e3", O, Line), ("f2 f6", O, Answer)],
            text: &[
                ("Again only one column is left, and {X} must begin it.", ColumnsLeft(1)),
                ("{O} plays on top each time, and gets f2, f4 and f6: the even rows.", Gets { player: O, cells: "f2 f4 f6" }),
                ("So the second player wants a threat on an even row, such as f4 here.", Threats { after: "", player: O, cells: "f4" }),
            ],
        },
        aim: "",
        exercises: &[
            play_out(Win, "222", Page {
                board: "1551573133637334644476611665514477752",
                marks: &[("b4", O, Key), ("a4 c4 d4", O, Line)],
                text: &[
                    ("{X} has just begun the last column.", ColumnsLeft(1)),
                    ("{O} has a threat on b4.", Threats { after: "", player: O, cells: "b4" }),
                    ("Play it out, and see who gets that cell.", Nothing),
                ],
            }),
            play_out(Save, "222", Page {
                board: "1461453773471473353317655754416651662",
                marks: &[("b4", X, Key), ("a3 c5 d6", X, Line)],
                text: &[
                    ("This time it is {X} who has a threat on an even row, on b4.", Threats { after: "", player: X, cells: "b4" }),
                    ("Play it out, and see who gets that cell.", Nothing),
                ],
            }),
            play_out(Win, "55544", Page {
                board: "275327351777711333661662322626115",
                marks: &[("d2", O, Key), ("e2 f2 g2", O, Line), ("d1", O, Avoid)],
                text: &[
                    ("Now two columns are left.", ColumnsLeft(2)),
                    ("{O} has a threat on d2, and needs {X} to play d1.", Threats { after: "", player: O, cells: "d2" }),
                    ("Fill the other column first.", Nothing),
                ],
            }),
            play_out(Win, "1112255", Page {
                board: "327377727145762345123634444366661",
                marks: &[("e4", O, Key), ("e3", O, Avoid), ("b1 c2 d3", O, Line)],
                text: &[
                    ("Three columns are left.", ColumnsLeft(3)),
                    ("{O} has a threat on e4, and needs {X} to play e3.", Threats { after: "", player: O, cells: "e4" }),
                    ("Play on top of each new disc: then the even rows are yours in every column.", Nothing),
                ],
            }),
            play_out(Win, "7113344", Page {
                board: "126365426641631165733775555722227",
                marks: &[],
                text: &[
                    ("Four columns are left.", ColumnsLeft(4)),
                    ("Find {O}'s threat, and win with it in the same way.", Nothing),
                ],
            }),
        ],
    },
    Lesson {
        name: "opening",
        title: "The winning opening",
        theme: None,
        page: Page {
            board: "",
            marks: &[("d1", X, Move), ("d2", O, Move), ("d3", X, Move), ("c1", O, Choice), ("f1 g1", X, Choice)],
            text: &[
                ("Seven lines of four pass through d1, in the centre, and only three through a corner.", LinesThrough([("d1", 7), ("a1", 3)])),
                ("With perfect play the first player wins, but only by starting on d1.", RightMoves { after: "", cells: "d1" }),
                ("If {O} plays on top, on d2, only d3 keeps the win.", RightMoves { after: "d1 d2", cells: "d3" }),
                ("If {O} plays on top again, so must {X}.", RightMoves { after: "d1 d2 d3 d4", cells: "d5" }),
                ("If {O} plays beside the first disc, as on c1, go to the far side: f1 or g1.", RightMoves { after: "d1 c1", cells: "f1 g1" }),
            ],
        },
        aim: "Find a move that keeps the win. The win is too far off to see, so players learn these moves by heart.",
        exercises: &[task("", Win, "4", ""), task("44", Win, "4", ""), task("4444", Win, "4", ""), task("45", Win, "1", "2")],
    },
];

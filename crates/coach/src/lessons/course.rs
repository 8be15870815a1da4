//! The lessons themselves. `tests.rs` checks each claim and each answer with the solver.

use fourline_core::MarkKind::{Answer, Key, Line, Move};
use fourline_core::Player::{First as X, Second as O};
use fourline_core::ReasonKind::{DoubleThreat, FollowUp, NoSafeMove, OddThreat, StackedThreats};

use super::Claim::{LinesThrough, Nothing, Reason, RightMoves, SafeMoves, Threats, Wins};
use super::Lesson;
use crate::Goal::{Save, Win};

#[rustfmt::skip]
pub(super) static LESSONS: [Lesson; 11] = [
    Lesson {
        name: "rules",
        title: "Four in a line",
        board: "112233",
        marks: &[("d1", X, Key), ("a1 b1 c1", X, Line)],
        text: &[
            ("Take turns to drop a disc into a column, where it falls to the lowest empty cell.", Nothing),
            ("The first to have four in a line wins: across, upwards or on a slant.", Nothing),
            ("A cell is named by its column's letter and its row's number.", Nothing),
            ("Here {X} has three in a line, and wins by playing d1.", Threats { after: "", player: X, cells: "d1" }),
        ],
        exercises: &[("442431", Win, "5", ""), ("7334321", Win, "5", ""), ("35334521242", Win, "2", "")],
    },
    Lesson {
        name: "blocking",
        title: "Blocking a threat",
        board: "12121",
        marks: &[("a4", X, Key), ("a1 a2 a3", X, Line)],
        text: &[
            ("An empty cell that would complete a line is called a threat.", Nothing),
            ("Here {X} has a threat on a4.", Threats { after: "", player: X, cells: "a4" }),
            ("{O} must block it by playing there, or lose on the next move.", SafeMoves { after: "", cells: "a4" }),
            ("Before every move, look for your own win first, and then for your opponent's.", Nothing),
        ],
        exercises: &[("43745", Save, "6", ""), ("32665", Save, "4", ""), ("4544142", Save, "3", "")],
    },
    Lesson {
        name: "below_a_threat",
        title: "The cell below a threat",
        board: "22437374",
        marks: &[("a2 e2", O, Key), ("a1 e1", X, Line)],
        text: &[
            ("{O} has threats on a2 and e2, but cannot reach them yet.", Threats { after: "", player: O, cells: "a2 e2" }),
            ("If {X} plays a1 or e1, {O} wins just above.", SafeMoves { after: "", cells: "b3 c3 d3 f1 g3" }),
            ("So before you drop a disc, look at the cell above it.", Nothing),
        ],
        exercises: &[("433337664444346667677371171", Save, "1", ""), ("555454442255446661211111222", Save, "6", "")],
    },
    Lesson {
        name: "double_threat",
        title: "Two threats at once",
        board: "4455",
        marks: &[("c1", X, Move), ("b1 f1", X, Key)],
        text: &[
            ("A good opponent blocks one threat, so make two with one move.", Nothing),
            ("After c1, {X} has threats on b1 and f1.", Threats { after: "c1", player: X, cells: "b1 f1" }),
            ("{O} can block only one, and loses.", Reason { after: "c1", kind: DoubleThreat, cell: "b1" }),
            ("That is called a double threat.", Nothing),
        ],
        exercises: &[("444422", Win, "3", ""), ("424464", Win, "5", ""), ("466434", Win, "2", "")],
    },
    Lesson {
        name: "defence",
        title: "Stopping it in time",
        board: "445",
        marks: &[("c1 f1", O, Key), ("d1 e1", X, Line)],
        text: &[
            ("Two discs side by side, with room at both ends, are already a danger.", Nothing),
            ("If {O} plays far away, {X} makes a double threat.", Reason { after: "a1 c1", kind: DoubleThreat, cell: "b1" }),
            ("So {O} must take an end now, c1 or f1: any other move loses.", RightMoves { after: "", cells: "c1 f1" }),
        ],
        exercises: &[("334", Save, "2", "5"), ("444555552", Save, "1", ""), ("533334554", Save, "4", "")],
    },
    Lesson {
        name: "stacked_threats",
        title: "One threat above another",
        board: "437244324356",
        marks: &[("f2", X, Move), ("e2 e3", X, Key)],
        text: &[
            ("Two threats may also be in one column.", Nothing),
            ("After f2, {X} has threats on e2 and e3.", Threats { after: "f2", player: X, cells: "e2 e3" }),
            ("If {O} blocks the lower one, {X} wins on the upper.", Reason { after: "f2", kind: StackedThreats, cell: "e2" }),
            ("These are called stacked threats.", Nothing),
        ],
        exercises: &[("5546655444", Win, "2", ""), ("355543743444", Win, "1", ""), ("4524412522536", Win, "6", "")],
    },
    Lesson {
        name: "forcing_moves",
        title: "Moves that must be answered",
        board: "4356664453",
        marks: &[("g1", X, Move), ("g2", O, Move), ("e3", X, Move), ("d4 e4", X, Key)],
        text: &[
            ("When your opponent must block, you know the reply, and can plan past it.", Nothing),
            ("After g1, {X} could win on g2, so {O} must play there.", SafeMoves { after: "g1", cells: "g2" }),
            ("Then e3 makes a double threat, on d4 and e4.", Reason { after: "g1 g2 e3", kind: DoubleThreat, cell: "d4" }),
        ],
        exercises: &[("4156554623", Win, "324", ""), ("4555444434", Win, "122", ""), ("4333444364", Win, "756", "")],
    },
    Lesson {
        name: "zugzwang",
        title: "Running out of safe moves",
        board: "55545444772221211111477772254",
        marks: &[("e6", O, Move), ("c2 c3 f2", O, Key)],
        text: &[
            ("Nobody may pass, so a threat that is out of reach can still win.", Nothing),
            ("{O} has threats on c2, c3 and f2.", Threats { after: "", player: O, cells: "c2 c3 f2" }),
            ("After e6, {X} must play below one of them.", Reason { after: "e6", kind: NoSafeMove, cell: "c2" }),
            ("Having to move when every move hurts is called zugzwang.", Nothing),
        ],
        exercises: &[("35553515547334466441416116313", Win, "7", ""), ("74344344372227277762266666333", Win, "4", "")],
    },
    Lesson {
        name: "odd_threats",
        title: "Odd rows for the first player",
        board: "4444455252552",
        marks: &[("c3", X, Key), ("c2", O, Line), ("b3 d3 e3", X, Line)],
        text: &[
            ("Who runs out of safe moves depends on the row of a threat.", Nothing),
            ("Six full columns hold 36 discs, so in the last one the first player gets rows 1, 3 and 5.", Nothing),
            ("{X} began, and has a threat on c3: an odd threat.", Threats { after: "", player: X, cells: "c3" }),
            ("{X} answers each move until {O} must play c2, or lose sooner.", Reason { after: "", kind: OddThreat, cell: "c3" }),
            ("So {X} wins.", Wins { after: "", player: X }),
        ],
        exercises: &[("4367333252", Win, "5", ""), ("4364436675", Win, "4", ""), ("44452523225556", Win, "6", "")],
    },
    Lesson {
        name: "even_threats",
        title: "Even rows for the second player",
        board: "143443133344",
        marks: &[("b2 e2", O, Key), ("b4 b6 e4 e6 f2 f4 f6 g2 g4 g6", O, Answer)],
        text: &[
            ("By playing just above each move, the second player can take rows 2, 4 and 6.", Nothing),
            ("That wins if those cells complete a line, and the first player's cells complete none.", Nothing),
            ("Here {O} will get b2 and e2, unless it wins sooner.", Reason { after: "", kind: FollowUp, cell: "b2" }),
            ("So {O} wins, though it has no threat yet.", Wins { after: "", player: O }),
        ],
        exercises: &[("545544441", Win, "4", ""), ("35414443544", Win, "2", ""), ("54554444421", Win, "5", "")],
    },
    Lesson {
        name: "opening",
        title: "The winning opening",
        board: "",
        marks: &[("d1", X, Move), ("d2", O, Move), ("d3", X, Move), ("c1", O, Line), ("f1 g1", X, Line)],
        text: &[
            ("Seven lines pass through d1, and only three through a corner.", LinesThrough([("d1", 7), ("a1", 3)])),
            ("With perfect play the first player wins, but only by starting on d1.", RightMoves { after: "", cells: "d1" }),
            ("If {O} answers on top, on d2, only d3 keeps the win.", RightMoves { after: "d1 d2", cells: "d3" }),
            ("If {O} answers beside it, on c1, go to the far side: f1 or g1.", RightMoves { after: "d1 c1", cells: "f1 g1" }),
        ],
        exercises: &[("", Win, "4", ""), ("44", Win, "4", ""), ("45", Win, "1", "2"), ("4444", Win, "4", "")],
    },
];

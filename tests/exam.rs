//! `fourline exam`, and the library under it.

#![cfg(feature = "cli")]

mod common;

use std::collections::HashSet;

use common::{Folder, mock_program};
use fourline::{
    Analyzer, Answer, Budget, Choice, Engine, Exam, Examinee, FaultKind, Game, LabelledPosition, Limits, Paper,
    PaperChoice, ReportCard, Rules, State, Theme, Wdl,
};
use serde_json::Value;

fn card(paper: Paper, has_games: bool, examinee: &mut dyn Examinee) -> ReportCard {
    let mut analyzer = Analyzer::new(16).unwrap();
    let exam = Exam::new(paper).with_games(has_games);
    exam.run("test", examinee, &mut analyzer.within(&Budget::default()), |_, _, _| {}).unwrap()
}

fn paper_of(positions: &[&str]) -> Paper {
    let games = positions.iter().map(|moves| moves.parse().unwrap()).collect();
    Paper::of_games(games, &mut Analyzer::new(16).unwrap().within(&Budget::default())).unwrap()
}

fn json(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("exam --format json {arguments}"), "").ok()).unwrap()
}

fn level(level: u8) -> impl FnMut(&Game) -> usize {
    let mut engine = Engine::new(1).unwrap();
    engine.set_level(level);
    engine.set_seed(99);
    move |game: &Game| engine.best_move(&game.state().position().unwrap(), &Limits::default()).unwrap()
}

/// Plain minimax, which takes whatever lies beyond `depth` plies for a draw.
fn result_within(state: &State, depth: u32) -> i32 {
    match state.outcome() {
        Some(outcome) => -i32::from(outcome.winner().is_some()),
        None if depth == 0 => 0,
        None => state.children().map(|(_, child)| -result_within(&child, depth - 1)).max().unwrap(),
    }
}

#[test]
fn the_standard_paper_is_what_the_seed_1_makes_and_never_changes() {
    let mut analyzer = Analyzer::new(64).unwrap();
    analyzer.set_threads(2);
    let choice = PaperChoice { seed: Some(1), ..PaperChoice::default() };
    let made = Paper::new(Rules::STANDARD, &choice, &mut analyzer.within(&Budget::default())).unwrap();
    assert!(made.positions() == Paper::standard().positions());
    let text: String = made.positions().iter().map(|position| format!("{position}\n")).collect();
    assert_eq!(crc32fast::hash(text.as_bytes()), 0xDD18_7717);
}

#[test]
fn the_standard_paper_is_distinct_spread_out_and_can_be_failed_everywhere() {
    let paper = Paper::standard();
    let positions = paper.positions();
    let distinct: HashSet<_> = positions.iter().map(|it| it.state().fen().min(it.state().mirrored().fen())).collect();
    assert_eq!(distinct.len(), 3000);
    let count = |is_counted: &dyn Fn(&LabelledPosition) -> bool| positions.iter().filter(|it| is_counted(it)).count();
    assert_eq!(count(&|it| it.mistakes().next().is_none()), 0);
    assert!((1200..1800).contains(&count(&|it| it.score().wdl() == Wdl::Draw)));
    assert!((5..=35).all(|plies| (60..120).contains(&count(&|it| it.state().plies() == plies))));
    assert!(Theme::ALL.iter().all(|&theme| count(&|it| it.mistakes().any(|mistake| mistake.theme == theme)) > 100));
}

#[test]
fn a_mistakes_depth_is_the_first_at_which_minimax_prefers_the_right_move() {
    let paper = Paper::standard();
    let shallow: Vec<_> =
        paper.positions()[..400].iter().flat_map(|it| it.mistakes()).filter(|it| it.depth <= 5).collect();
    assert!(shallow.len() > 500);
    for mistake in shallow {
        let value = |choice, depth| -result_within(&mistake.game.state().play(choice).unwrap(), depth - 1);
        let sees_it = |depth: &u32| value(mistake.right.unwrap(), *depth) > value(mistake.played, *depth);
        assert_eq!((1..=5).find(sees_it), Some(mistake.depth), "{mistake}");
    }
}

#[test]
fn each_theme_is_told_from_the_others() {
    for (moves, played, theme) in [
        ("121212", 3, Theme::MissedWin),
        ("66447", 2, Theme::MissedBlock),
        ("61312332", 3, Theme::UnderThreat),
        ("3344", 0, Theme::DoubleThreat),
        ("44", 4, Theme::Opening),
        ("6145444536514242666775322216271155", 6, Theme::OddEvenThreats),
        ("175755626124774", 1, Theme::Attack),
    ] {
        let mistake = paper_of(&[moves]).positions()[0].mistake(played);
        assert_eq!(mistake.map(|mistake| mistake.theme), Some(theme), "{moves}");
    }
}

#[test]
fn a_slow_winner_keeps_every_result_and_cannot_be_beaten() {
    let mut analyzer = Analyzer::new(64).unwrap();
    let mut slowest = |game: &Game| {
        let results = analyzer.within(&Budget::default()).move_bounds(game, fourline::Question::WDL);
        game.state().legal_moves().max_by_key(|&choice| results[choice].unwrap().wdl()).unwrap()
    };
    let card = card(Paper::standard(), true, &mut slowest);
    assert_eq!((card.kept.count(), card.defeats), (3000, Some(Vec::new())));
    assert!(card.best.fraction() < Some(0.9));
}

#[test]
fn our_levels_are_ranked_and_placed_and_their_defeats_are_real() {
    let mut analyzer = Analyzer::new(16).unwrap();
    let mut weaker = 0;
    for number in [1, 3, 5, 7, 9] {
        let card = card(Paper::standard(), true, &mut level(number));
        assert!(card.placing.unwrap().level().abs_diff(number) <= 1, "{number}: {:?}", card.placing);
        assert!(std::mem::replace(&mut weaker, card.kept.count()) < card.kept.count());
        let by_theme: u64 = card.findings.by_theme().iter().map(|group| group.failures).sum();
        assert_eq!(by_theme, 3000 - card.kept.count());
        assert!(
            card.to_string().lines().count() <= 28 && card.to_string().lines().all(|line| line.len() <= 80),
            "{card}"
        );

        assert!(card.defeats.as_ref().is_some_and(|defeats| !defeats.is_empty()));
        for defeat in card.defeats.unwrap() {
            let plies = defeat.mistake.game.moves().len();
            let [before, after] = [plies, plies + 1].map(|plies| analyzer.wdl(defeat.game.states()[plies]));
            assert!(defeat.game.start().plies() == 0 && -after < before, "{}", defeat.words());
            assert_ne!(defeat.game.state().outcome().unwrap().winner(), Some(defeat.side()));
        }
    }
}

struct Network(fn(&Game) -> Answer);

impl Examinee for Network {
    fn answer(&mut self, games: &[Game]) -> Option<Vec<Answer>> {
        assert!(games.len() <= 2);
        Some(games.iter().map(self.0).collect())
    }

    fn batch_size(&self) -> usize {
        2
    }
}

#[test]
fn weights_and_values_are_marked() {
    // Only column 4 keeps the first two wins, and it is full in the third position, which 3 and 5 win.
    let paper = paper_of(&["startpos", "44", "444444"]);
    let weighing = |_: &Game| Answer { choice: Choice::Weights(vec![0., 0., 1., 2., 0., 1., 0.]), value: Some(0.75) };
    let marked = card(paper.clone(), false, &mut Network(weighing));
    assert_eq!((marked.kept.count(), marked.kept_if_sampled), (3, Some(0.5)));
    assert_eq!(marked.values.map(|values| (values.mean_error, values.right.count())), Some((0.25, 3)));

    // The standard paper has no lost positions, so an optimist is also asked about some.
    let values = card(Paper::standard(), false, &mut Network(weighing)).values.unwrap();
    assert!(values.right.total() > 4000 && values.right.fraction() < Some(0.4), "{values:?}");

    let wrong: [fn(&Game) -> Answer; 3] = [
        |_| Choice::Weights(vec![1.0; 6]).into(),
        |_| Choice::Weights(vec![f64::NAN; 7]).into(),
        |_| Choice::Move(7).into(),
    ];
    for answer in wrong {
        let marked = card(paper.clone(), true, &mut Network(answer));
        assert_eq!((marked.kept.count(), marked.fault_count(FaultKind::Illegal), marked.placing), (0, 3, None));
    }
}

#[test]
fn failures_are_saved_and_set_again_on_any_board() {
    for flags in ["", "--board 6x5", "--board 10x5 --connect 5 --plies 34-40", "--game tictactoe"] {
        let folder = Folder::new();
        let first = json(&folder, &format!("--engine option.Level=1 --count 20 --no-games --failures saved {flags}"));
        assert!(first["failures"].as_u64() > Some(0) && first["level"].is_null(), "{first}");
        let again = json(&folder, "--engine nodes=1000000 --positions saved --require 100 --failures left");
        assert_eq!([&again["positions"], &again["rules"]], [&first["failures"], &first["rules"]]);
        assert_eq!(again["kept"], 1.0);
        folder.run("exam --engine --positions left", "").fails(1, "left has no positions");
        folder.run("exam --engine --positions saved --failures saved", "").fails(1, "an input of this run");
    }
    let folder = Folder::new();
    folder.copy("samples/failures-v1.csv", "saved");
    folder.run("exam --engine option.Level=1 --positions saved --require 100", "").fails(1, "100% is required");
}

#[test]
fn a_large_board_has_paper_2_unless_plies_are_chosen() {
    let paper = |plies| {
        let mut choice = PaperChoice { count: Some(30), ..PaperChoice::default() };
        choice.plies = plies;
        let paper =
            Paper::new("8x7".parse().unwrap(), &choice, &mut Analyzer::new(16).unwrap().within(&Budget::default()));
        let paper = paper.unwrap();
        let text = String::from_iter(paper.positions().iter().map(|position| format!("{position}\n")));
        let first_ply = paper.positions().iter().map(|position| position.state().plies()).min();
        (paper.name().to_owned(), first_ply, crc32fast::hash(text.as_bytes()))
    };
    // The checksums show that other machines and releases agree.
    assert_eq!(paper(None), ("paper 2 for 8x7 Connect Four (seed 1, plies 14 to 42)".to_owned(), Some(14), 3281807257));
    assert_eq!(
        paper(Some(30..=51)),
        ("a paper for 8x7 Connect Four (seed 1, plies 30 to 51)".to_owned(), Some(30), 2644467526)
    );
}

#[test]
fn the_report_is_the_same_with_any_number_of_processes() {
    let [one, three] = [1, 3].map(|count| {
        let mut report = json(&Folder::new(), &format!("--engine option.Level=3 --count 200 --concurrency {count}"));
        ["kept", "kept_interval", "best", "level", "level_estimate"].map(|field| report[field].take())
    });
    assert_eq!(one, three);
    assert!(one[1][0].as_f64() < one[0].as_f64() && one[0].as_f64() < one[1][1].as_f64() && one[3].is_u64());
}

#[test]
fn faults_are_counted_and_the_exam_goes_on() {
    let folder = Folder::new();
    folder.write("positions", "1212121\n1212\n1\n12\n121\n121212\n12121\n12123434\n");
    let engine = format!("--engine cmd={} arg=moody st=0.5 name=<b>\x1b[2J --positions positions", mock_program());
    let report = json(&folder, &format!("{engine} --html page --failures saved"));
    let counts =
        ["positions", "left_out", "illegal", "crashes", "timeouts"].map(|field| report[field].as_u64().unwrap());
    assert_eq!(counts, [7, 1, 2, 2, 1]);
    assert_eq!(folder.read("saved").lines().count() as u64, 1 + report["failures"].as_u64().unwrap());
    let page = folder.read("page");
    assert!(
        page.contains("&lt;b&gt;")
            && page.contains("ValueError")
            && !page.contains("<script")
            && !page.contains("http")
    );
    let text = folder.run(&format!("exam {engine} --details"), "");
    assert!(
        text.out.replace('\n', " ").contains("illegal moves 2, crashes 2, timeouts 1")
            && !(text.out + &text.err).contains('\x1b')
    );
}

#[test]
fn what_cannot_be_examined_is_refused_at_once() {
    let folder = Folder::new();
    folder.run("exam", "").fails(2, "--engine");
    folder.run("exam --engine depth=1 --engine depth=2", "").fails(2, "multiple times");
    folder.run("exam --engine mybot.py", "").fails(2, "is not KEY=VALUE");
    folder.run("exam --engine cmd=./missing --html page", "").fails(1, "cannot start ./missing");
    for (text, cause) in
        [("1212121\n", "no position to set"), ("44\n4444444\n", "line 2"), ("44\n5/5/5/5 r\n", "one board")]
    {
        folder.write("positions", text);
        folder.run("exam --engine --positions positions --failures saved", "").fails(1, cause);
    }
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn a_matchs_blunders_are_grouped_under_the_same_headline_as_its_review() {
    let folder = Folder::new();
    folder
        .run("match --engine name=a --engine name=b --each option.Level=3 depth=2 --games 20 --seed 1 --out games", "")
        .ok();
    let report = folder.run("report games --blunders", "").ok();
    let summary = folder.run("review games --summary", "").ok();
    let headlines =
        |text: &str| Vec::from_iter(text.lines().filter(|it| it.contains(" keeps the result in ")).map(String::from));
    assert_eq!((headlines(&report).len(), headlines(&report)), (2, headlines(&summary)));
    assert!(report.contains("Fix first: ") && report.lines().count() < 60, "{report}");

    let json: Value = serde_json::from_str(&folder.run("report games --blunders --format json", "").ok()).unwrap();
    let mut blunders = 0;
    for list in json["engines"].as_array().unwrap().iter().map(|engine| &engine["accuracy"]) {
        let count = list["blunders"].as_array().unwrap().len() as u64;
        for grouping in ["by_theme", "by_ply", "by_depth"] {
            assert_eq!(
                list[grouping].as_array().unwrap().iter().map(|it| it["failures"].as_u64().unwrap()).sum::<u64>(),
                count
            );
        }
        blunders += count;
    }
    assert_eq!(folder.run("report games --blunders --details", "").ok().matches("\n  game ").count() as u64, blunders);
}

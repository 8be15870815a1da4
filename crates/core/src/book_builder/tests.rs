use super::*;
use crate::analysis::Analyzer;
use crate::book::BooksInUse;
use crate::budget::{Budget, StopToken};
use crate::engine::{Engine, Limits, Value};

#[test]
fn an_interrupted_build_goes_on_from_what_it_stored() {
    let size = "6x4".parse().unwrap();
    let mut analyzer = Analyzer::new(1).unwrap();
    let mut stored = Vec::new();
    let cut_short =
        BookBuilder::new(size).build(3, &mut analyzer.within(&Budget::default().nodes(30_000)), |position, score| {
            stored.push((*position, score))
        });
    assert!(matches!(cut_short, Err(BuildError::Interrupted)) && !stored.is_empty());

    let mut builder = BookBuilder::new(size);
    stored.iter().for_each(|(position, score)| builder.insert(position, *score).unwrap());
    assert!(builder.pack(3).unwrap_err().to_string().contains("have no score"));
    let is_new = |position: &Position, _| assert!(stored.iter().all(|(old, _)| old != position));
    let book = builder.build(3, &mut analyzer.within(&Budget::default()), is_new).unwrap();
    let sample = Book::from_bytes(include_bytes!("../../../../tests/samples/book-v1.book")).unwrap();
    assert_eq!(book.as_bytes(), sample.with_deeper([]).as_bytes());
}

#[test]
fn a_book_is_never_checked_against_itself() {
    let size = "5x4".parse().unwrap();
    let wrong = assemble(size, 2, &|_| Some(Score(3))).unwrap();
    let mut analyzer = Analyzer::new(1).unwrap();
    analyzer.set_book(Some(wrong.clone()));
    assert!(wrong.verify(5, &mut analyzer.within(&Budget::default())).unwrap_err().to_string().contains("is wrong"));
    let right = BookBuilder::new(size).build(2, &mut analyzer.within(&Budget::default()), |_, _| {}).unwrap();
    assert_eq!(right.verify(5, &mut analyzer.within(&Budget::default())).unwrap(), 5);
}

#[test]
fn the_search_reads_a_book_below_its_root_and_forgets_it_with_the_book() {
    let size = "6x5".parse().unwrap();
    let mut analyzer = Analyzer::new(4).unwrap();
    let root = Position::parse(size, "34").unwrap();
    let score = analyzer.score(root);
    let unaided = analyzer.nodes();
    let below: Vec<Position> =
        root.children().flat_map(|(_, child)| child.children()).map(|(_, below)| below).collect();
    let shallow = assemble(size, 0, &|_| Some(Score(0))).unwrap();
    let right = shallow.with_deeper(below.iter().map(|position| (*position, analyzer.score(position))));
    let wrong = shallow.with_deeper(below.iter().map(|position| (*position, Score(1))));

    let mut analyzer = Analyzer::new(4).unwrap();
    analyzer.set_book(Some(wrong.clone()));
    assert_ne!(analyzer.score(root), score);
    assert!(wrong.verify(usize::MAX, &mut analyzer.within(&Budget::default())).is_err());
    assert_ne!(analyzer.score(root), score);
    analyzer.set_book(Some(right));
    let before = analyzer.nodes();
    assert_eq!(analyzer.score(root), score);
    assert!(analyzer.nodes() - before < unaided / 4, "{} against {unaided}", analyzer.nodes() - before);
}

#[test]
fn a_filled_ply_has_all_but_its_quick_wins_however_often_it_is_interrupted() {
    let size = "5x4".parse().unwrap();
    let mut analyzer = Analyzer::new(1).unwrap();
    let shallow = BookBuilder::new(size).build(2, &mut analyzer.within(&Budget::default()), |_, _| {}).unwrap();
    let whole = shallow.fill(7, 5, &mut analyzer.within(&Budget::default()), |_| {}).unwrap();
    let mut stored = 0;
    let mut left_out = 0;
    for position in leaves(size, 7).unwrap() {
        let score = analyzer.score(position);
        let is_quick = score.0 != 0 && score.plies_to_end(position) <= Some(5);
        assert_eq!(whole.score(&position), (!is_quick).then_some(score));
        *if is_quick { &mut left_out } else { &mut stored } += 1;
    }
    assert!(left_out > 0 && whole.deeper_positions().len() == stored);

    let mut book = shallow.clone();
    let mut runs = 1;
    analyzer.clear();
    while book
        .clone()
        .fill(7, 5, &mut analyzer.within(&Budget::default().nodes(20_000)), |staged| book = staged.clone())
        .is_err()
    {
        runs += 1;
    }
    assert!(runs > 1 && book.as_bytes() == whole.as_bytes());
    assert!(
        shallow
            .fill(2, 5, &mut analyzer.within(&Budget::default()), |_| {})
            .unwrap_err()
            .to_string()
            .contains("already")
    );
}

#[test]
fn lines_are_extended_through_a_filled_ply_which_stays() {
    let size = "5x5".parse().unwrap();
    let mut analyzer = Analyzer::new(1).unwrap();
    let mut analysis = analyzer.within(&Budget::default());
    let shallow = BookBuilder::new(size).build(2, &mut analysis, |_, _| {}).unwrap();
    let filled = shallow.fill(4, 0, &mut analysis, |_| {}).unwrap();
    let extended = BookBuilder::new(size).extend(&filled, 2000, &mut analysis, |_, _| {}).unwrap();
    assert!(extended.last_ply() > 5);
    for (position, score) in filled.deeper_positions().map(Result::unwrap) {
        assert_eq!(extended.score(&position), Some(score));
    }
    extended.verify(usize::MAX, &mut analysis).unwrap();
}

#[test]
fn what_follows_from_a_book_one_move_later_is_true_and_often_the_score() {
    for (board, plies) in [("5x4", 4), ("4x5", 7)] {
        let size = board.parse().unwrap();
        let mut analyzer = Analyzer::new(4).unwrap();
        let mut analysis = analyzer.within(&Budget::default());
        let shallow = BookBuilder::new(size).build(1, &mut analysis, |_, _| {}).unwrap();
        let book = shallow.fill(plies, 6, &mut analysis, |_| {}).unwrap();
        let mut engine = Engine::new(1).unwrap();
        let mut exact = 0;
        engine.analyzer().set_book(Some(book.clone()));
        drop(analysis);
        for position in [leaves(size, plies).unwrap(), leaves(size, plies + 1).unwrap()].concat() {
            let known = BooksInUse { own: Some(&book), has_embedded: false }.bounds(&position);
            let score = analyzer.score(position);
            assert!((known.lower()..=known.upper()).contains(&score), "{position}: {known:?}");
            exact += usize::from(position.plies() > plies && known.exact().is_some());

            engine.clear();
            let report = engine.search(position, &Limits::default().nodes(300), &StopToken::default(), |_| {}).unwrap();
            if let Value::Proven(bounds) = report.value() {
                let played = -analyzer.score(position.play(report.best_move()).unwrap());
                assert!(
                    (bounds.lower()..=bounds.upper()).contains(&played) && played.wdl() == score.wdl(),
                    "{position}"
                );
            }
            assert_eq!(engine.analyzer().score(position), score, "{position}");
        }
        assert!(exact > 0, "{board}");
    }
}

use fourline_core::internals::engine_with_only;
use fourline_core::{Analyzer, BoardSize, BookBuilder, Budget, Limits, StopToken, Value};

use super::slots::Slots;
use super::*;

fn size() -> BoardSize {
    "5x5".parse().unwrap()
}

fn positions(slots: &Slots) -> impl Iterator<Item = Position> {
    (0..slots.count()).filter_map(|slot| slots.position(slot))
}

#[test]
fn a_survey_that_was_cut_short_goes_on_and_backs_up_to_the_right_results() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let whole = Survey::solve(size(), 6, file.path(), |_, _| {}).unwrap();
    file.as_file().set_len(whole.slots.count() as u64 / 2 + 3).unwrap();
    let mut survey = Survey::solve(size(), 6, file.path(), |_, _| {}).unwrap();
    assert_eq!(survey.findings.len(), whole.findings.len());

    let mut analyzer = Analyzer::new(4).unwrap();
    for _ in 0..3 {
        for position in positions(&survey.slots) {
            assert_eq!(survey.result_of(&position.mirrored()), analyzer.wdl(position), "{position}");
        }
        survey = survey.one_ply_earlier().unwrap();
    }
}

#[test]
fn a_file_that_is_not_this_survey_is_refused_and_kept() {
    let file = tempfile::NamedTempFile::new().unwrap();
    Survey::solve(size(), 4, file.path(), |_, _| {}).unwrap();
    let sound = std::fs::read(file.path()).unwrap();
    let mut damaged = sound.clone();
    damaged[sound.len() / 2] ^= 1;
    for (bytes, ply, cause) in
        [(&sound[..], 5, "is not a survey"), (b"notes", 4, "is not a survey"), (&damaged, 4, "damaged")]
    {
        std::fs::write(file.path(), bytes).unwrap();
        let error = Survey::solve(size(), ply, file.path(), |_, _| {}).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(std::fs::read(file.path()).unwrap(), bytes);
    }
}

#[test]
fn the_chances_of_a_ply_add_up_until_games_end() {
    let totals: Vec<f32> = chances_by_ply(size(), 8).iter().map(|chances| chances.iter().sum()).collect();
    assert!(totals[..8].iter().all(|total| (total - 1.0).abs() < 1e-3), "{totals:?}");
    assert!((0.9..0.999).contains(&totals[8]), "{totals:?}");
}

#[test]
fn the_results_are_right_fit_their_room_and_spare_guesses() {
    let mut analyzer = Analyzer::new(4).unwrap();
    let plain = BookBuilder::new(size()).build(3, &mut analyzer.within(&Budget::default()), |_, _| {}).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let plan = Plan { ply: 6, file: file.path(), nodes: 1500, bytes: plain.as_bytes().len() + 300 };
    let book = with_costly_results(&plain, &plan, |_, _| {}).unwrap();
    assert!(book.as_bytes().len() <= plan.bytes && book.deeper_results().len() > 100);
    book.verify(usize::MAX, &mut analyzer.within(&Budget::default())).unwrap();

    let [before, after] = [&plain, &book].map(|book| {
        let mut engine = engine_with_only(book, 1).unwrap();
        let is_guess = |position: &Position| {
            engine.clear();
            let report = engine.search(position, &Limits::default().nodes(plan.nodes), &StopToken::default(), |_| {});
            !matches!(report.unwrap().value(), Value::Proven(_))
        };
        positions(&Slots::new(size(), 5)).filter(is_guess).count()
    });
    assert!(after < before * 3 / 4, "{after} guesses against {before}");
}

//! Chooses the results that the embedded book holds, so that the engine need not guess on a short clock.
//!
//! 1. [Survey](survey) one deep ply: solve every position's result, and count the work.
//! 2. Back that up to the plies between it and the book.
//! 3. Weigh each position there by how often it [comes up](reach), the [risk] of a guess, and what a guess may cost.
//! 4. Store what settles the weightiest, until the book is full.

mod reach;
mod risk;
mod slots;
mod survey;
mod survey_file;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};
use fourline_core::internals::{Aim, NETWORK, Problem, children, is_decided, safe_columns, with_results};
use fourline_core::{Book, Position, Wdl};

use reach::chances_by_ply;
use risk::Risk;
use survey::Survey;

/// The most positions of one ply that are considered, which is several times what a book has room for.
const CONSIDERED: usize = 2_000_000;
/// What a guess costs even if it is right, where one that throws the result away costs 1.
const COST_OF_A_GUESS: f32 = 0.05;
/// Any guess may be wrong, however sure the network is of a right move.
const LEAST_DOUBT: f32 = 0.2;

pub struct Plan<'a> {
    /// The ply to survey. The moves of all earlier ones can then be stored.
    pub ply: u32,
    /// Keeps the survey.
    pub file: &'a Path,
    /// What the engine has time for.
    pub nodes: u64,
    /// The most that the book may take.
    pub bytes: usize,
}

/// Something that the engine should know of a position without search. Storing any one of `entries` gives it.
struct Need {
    weight: f32,
    entries: Vec<Entry>,
}

/// The first of a position and its mirror image, with its result.
type Entry = (Position, Wdl);

/// `book` with new results in place of its own. `progress` is told how many slots of how many are surveyed.
pub fn with_costly_results(book: &Book, plan: &Plan, progress: impl FnMut(usize, usize)) -> Result<Book> {
    let present: Vec<Entry> = book.deeper_results().collect::<Result<_, _>>()?;
    let book = with_results(book, []);
    ensure!(book.as_bytes().len() <= plan.bytes, "the book takes {} bytes with no results", book.as_bytes().len());
    let mut deeper = Survey::solve(book.size(), plan.ply, plan.file, progress)?;
    let mut chances = chances_by_ply(book.size(), plan.ply - 1);
    let mut needs = Vec::new();
    for ply in (book.plies() + 1..plan.ply).rev() {
        let survey = deeper.one_ply_earlier()?;
        // Results beyond a position's own moves shorten its search. The present ones stand in for those to come.
        let beyond = present.iter().copied().filter(|(position, _)| position.plies() > ply + 1);
        let risk = Risk::measure(&survey, &with_results(&book, beyond), plan.nodes)?;
        let chances = chances.pop().unwrap_or_default();
        for (weight, slot) in weightiest(&survey, &risk, &chances) {
            let position = survey.slots.position(slot as usize).filter(|position| !is_decided(position));
            needs.extend(position.iter().flat_map(|position| needs_of(position, &survey, &deeper, weight)));
        }
        log::info!("ply {ply}: {} needs so far", needs.len());
        deeper = survey;
    }
    needs.retain(|need| need.entries.iter().all(|(position, _)| book.wdl(position).is_none()));
    Ok(filled(&book, &best_entries(needs), plan.bytes))
}

/// The slots in which guesses are likeliest to come up, each after its weight.
fn weightiest(survey: &Survey, risk: &Risk, chances: &[f32]) -> Vec<(f32, u32)> {
    // Real games are not random, so half of the weight is spread evenly.
    let even_chance = 1.0 / chances.iter().filter(|&&chance| chance > 0.0).count() as f32;
    let reached =
        (0..).zip(chances).filter(|&(slot, &chance)| chance > 0.0 && survey.findings[slot as usize].nodes() > 0.0);
    let mut weighed: Vec<(f32, u32)> = reached
        .map(|(slot, chance)| ((chance + even_chance) * risk.of_guess(survey.findings[slot as usize]), slot))
        .collect();
    if weighed.len() > CONSIDERED {
        weighed.select_nth_unstable_by(CONSIDERED, |a, b| b.0.total_cmp(&a.0));
        weighed.truncate(CONSIDERED);
    }
    weighed
}

/// A move that keeps the result, unless the position is lost; and the result itself, unless that move shows a win.
fn needs_of(position: &Position, survey: &Survey, deeper: &Survey, weight: f32) -> impl Iterator<Item = Need> {
    let result = survey.result_of(position);
    let keeps_result = |child: &Position| -deeper.result_of(child) == result;
    let for_move = (result != Wdl::Loss).then(|| Need {
        weight: weight * (LEAST_DOUBT + chance_of_wrong_move(position, keeps_result)),
        entries: children(position).filter(keeps_result).map(|child| (deeper.slots.first(&child), -result)).collect(),
    });
    let for_result = (result != Wdl::Win)
        .then(|| Need { weight: weight * COST_OF_A_GUESS, entries: vec![(survey.slots.first(position), result)] });
    for_move.into_iter().chain(for_result)
}

/// In the opinion of the network.
fn chance_of_wrong_move(position: &Position, is_right: impl Fn(&Position) -> bool) -> f32 {
    let evaluation = NETWORK.evaluate(&Problem::new(position, Aim::Points).features());
    let query = evaluation.query();
    let odds = |column: usize| (evaluation.rank(&query, column) / 100.0).exp();
    let wrong = safe_columns(position).filter(|&column| !position.play(column).is_ok_and(|child| is_right(&child)));
    wrong.map(odds).sum::<f32>() / safe_columns(position).map(odds).sum::<f32>()
}

/// An entry for each need that earlier ones leave open, weightiest first. Of a need's entries, it takes the one that
/// serves the most weight in all.
fn best_entries(mut needs: Vec<Need>) -> Vec<Entry> {
    let mut served: HashMap<Position, f32> = HashMap::new();
    for need in &needs {
        need.entries.iter().for_each(|(position, _)| *served.entry(*position).or_default() += need.weight);
    }
    needs.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut taken = HashSet::new();
    let mut entries = Vec::new();
    for need in needs {
        if !need.entries.iter().any(|(position, _)| taken.contains(position))
            && let Some(&best) = need.entries.iter().max_by(|a, b| served[&a.0].total_cmp(&served[&b.0]))
        {
            taken.insert(best.0);
            entries.push(best);
        }
    }
    entries
}

/// `book` with as many of the first `entries` as leave it within `bytes`, to a thousandth.
fn filled(book: &Book, entries: &[Entry], bytes: usize) -> Book {
    let with_first = |count: usize| with_results(book, entries[..count].iter().copied());
    // No entry takes less than four bits.
    let most = entries.len().min(2 * (bytes - book.as_bytes().len()));
    let counts: Vec<usize> = (0..=1000).map(|thousandths| most * thousandths / 1000).collect();
    let fitting = counts.partition_point(|&count| with_first(count).as_bytes().len() <= bytes);
    with_first(counts[fitting - 1])
}

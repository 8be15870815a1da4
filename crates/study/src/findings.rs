//! A player's mistakes in groups: by theme, by ply, and by how deep one must look.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use fourline_core::{Analysis, Explanation, Share};

use crate::{LabelledPosition, Mistake, Theme};

const PLIES_PER_GROUP: u32 = 6;
/// The first depth of each group.
const DEPTHS: [u32; 5] = [1, 3, 5, 9, 17];
/// No game is longer.
const DEEPEST: u32 = 128;

/// The number of the group that has this depth.
pub(crate) fn depth_group(depth: u32) -> usize {
    DEPTHS.iter().rposition(|&first| first <= depth).unwrap_or(0)
}

/// A mistake, and why it is one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Example {
    /// The mistake.
    pub mistake: Mistake,
    /// Of the mistake, beside the right move.
    pub explanation: Option<Explanation>,
}

impl Example {
    pub(crate) fn explain(&mut self, analysis: &mut Analysis) {
        let explanation = analysis.explain_move(&self.mistake.game, self.mistake.played).ok();
        // Of several right moves, the board must show the one that the words name.
        self.mistake.right = explanation.as_ref().and_then(|it| it.better()?.choice()).or(self.mistake.right);
        self.explanation = explanation;
    }

    /// What was played and why it fails. `names` are the first and the second player's.
    pub fn words(&self, names: [&str; 2]) -> String {
        let Mistake { ref game, played, right, from, to, .. } = self.mistake;
        let state = game.state();
        let name = names[state.side_to_move().index()];
        let fact = format!("{name} played {}, which turns a {from} into a {to}", state.cell_of(played));
        match self.explanation.as_ref().filter(|explanation| explanation.better().is_some()) {
            Some(explanation) => format!("{name} went wrong. {}", explanation.summary(names).text()),
            None => right.map_or(format!("{fact}."), |right| format!("{fact}; {} was right.", state.cell_of(right))),
        }
    }
}

/// The mistakes that have one theme, or whose plies or depths are in one range.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group<K> {
    /// What they have in common.
    pub key: K,
    /// The positions of an exam in which such a mistake could be made. For the games of a match it is 0.
    pub positions: u64,
    /// How often one was made. By ply, this also counts illegal moves, crashes and timeouts.
    pub failures: u64,
    /// The simplest: the shallowest, and then the one with the fewest discs.
    pub example: Option<Example>,
}

impl<K> Group<K> {
    fn new(key: K) -> Group<K> {
        Group { key, positions: 0, failures: 0, example: None }
    }

    /// The share of its positions in which no such mistake was made.
    pub fn kept(&self) -> Share {
        Share::new(self.positions.saturating_sub(self.failures), self.positions)
    }

    fn add(&mut self, mistake: &Mistake) {
        let complexity = |mistake: &Mistake| (mistake.depth, mistake.game.state().plies());
        self.failures += 1;
        if self.example.as_ref().is_none_or(|example| complexity(mistake) < complexity(&example.mistake)) {
            self.example = Some(Example { mistake: mistake.clone(), explanation: None });
        }
    }
}

impl Group<RangeInclusive<u32>> {
    /// Such as `6-11`, or `17+` for the deepest.
    pub fn label(&self) -> String {
        let (first, last) = (self.key.start(), self.key.end());
        if *last == DEEPEST { format!("{first}+") } else { format!("{first}-{last}") }
    }
}

/// What a player should fix: its mistakes, grouped in three ways.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Findings {
    by_theme: Vec<Group<Theme>>,
    by_ply: Vec<Group<RangeInclusive<u32>>>,
    by_depth: Vec<Group<RangeInclusive<u32>>>,
}

impl Default for Findings {
    fn default() -> Findings {
        let lasts = DEPTHS[1..].iter().map(|next| next - 1).chain([DEEPEST]);
        let firsts = (0..DEEPEST).step_by(PLIES_PER_GROUP as usize);
        Findings {
            by_theme: Theme::ALL.map(Group::new).into(),
            by_ply: firsts.map(|first| Group::new(first..=first + PLIES_PER_GROUP - 1)).collect(),
            by_depth: DEPTHS.into_iter().zip(lasts).map(|(first, last)| Group::new(first..=last)).collect(),
        }
    }
}

impl Findings {
    /// Counts a mistake.
    pub fn add(&mut self, mistake: &Mistake) {
        self.by_theme[mistake.theme as usize].add(mistake);
        self.at_ply(mistake.game.state().plies()).add(mistake);
        self.by_depth[depth_group(mistake.depth)].add(mistake);
    }

    /// Counts a position that was set, in each group in which it could be failed.
    pub(crate) fn add_position(&mut self, position: &LabelledPosition) {
        let (themes, depths): (BTreeSet<_>, BTreeSet<_>) =
            position.mistakes().map(|mistake| (mistake.theme, depth_group(mistake.depth))).unzip();
        themes.into_iter().for_each(|theme| self.by_theme[theme as usize].positions += 1);
        depths.into_iter().for_each(|group| self.by_depth[group].positions += 1);
        self.at_ply(position.state().plies()).positions += 1;
    }

    /// Counts a position in which no legal move came.
    pub(crate) fn add_fault(&mut self, position: &LabelledPosition) {
        self.at_ply(position.state().plies()).failures += 1;
    }

    fn at_ply(&mut self, plies: u32) -> &mut Group<RangeInclusive<u32>> {
        &mut self.by_ply[(plies / PLIES_PER_GROUP) as usize]
    }

    /// Finds the reasons for each group's example. Call it after the last mistake.
    pub fn explain(&mut self, analysis: &mut Analysis) {
        let ranges = self.by_ply.iter_mut().chain(&mut self.by_depth).map(|group| &mut group.example);
        let examples = self.by_theme.iter_mut().map(|group| &mut group.example).chain(ranges);
        examples.flatten().for_each(|example| example.explain(analysis));
    }

    /// A group for each theme, in the order of [`Theme::ALL`].
    pub fn by_theme(&self) -> &[Group<Theme>] {
        &self.by_theme
    }

    /// A group for each six plies that have a position or a mistake.
    pub fn by_ply(&self) -> Vec<&Group<RangeInclusive<u32>>> {
        self.by_ply.iter().filter(|group| group.positions + group.failures > 0).collect()
    }

    /// A group for each range of [depths](Mistake::depth).
    pub fn by_depth(&self) -> Vec<&Group<RangeInclusive<u32>>> {
        self.by_depth.iter().collect()
    }

    /// The theme to fix first. A shallow fault is the easiest to cure and the soonest punished, so it is the first theme
    /// that has a twentieth of the mistakes, or fails in a twentieth of its positions.
    pub fn first_to_fix(&self) -> Option<&Group<Theme>> {
        let all: u64 = self.by_theme.iter().map(|group| group.failures).sum();
        let is_common =
            |group: &Group<Theme>| [all, group.positions].iter().any(|&of| of > 0 && 20 * group.failures >= of);
        self.by_theme.iter().find(|group| is_common(group))
    }
}

//! A report card as a page. It has no script, and loads nothing.

use std::ops::RangeInclusive;

use fourline_core::Engine;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Defeat, ReportCard, svg};
use crate::findings_text::WHY_FIRST;
use crate::{Example, Group};

const NAMES: [&str; 2] = ["Red", "Yellow"];

impl ReportCard {
    /// A whole HTML page, with plots and boards, that needs no other file.
    pub fn page(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    // The mark by which a later run knows that it may replace the file.
                    meta name="generator" content="Fourline exam";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="color-scheme" content="light dark";
                    title { "Report card: " (self.player) }
                }
                body style="margin: 0" { main { (self.card()) } }
            }
        };
        page.into_string()
    }

    /// The same as one element with its own styles, to go into a notebook or another page.
    pub fn html(&self) -> String {
        self.card().into_string()
    }

    fn card(&self) -> Markup {
        html! {
            div.fourline-card {
                style { (PreEscaped(include_str!("card.css"))) }
                h1 { "Report card: " (self.player) }
                div.pair { (self.headline()) (self.level()) }
                @for remark in self.remarks() { p { (remark) } }
                @for (position, fault) in self.first_faults() {
                    p { "The first fault (" (fault.kind.name()) "), after " code { (position.game().packed()) } ":" }
                    pre { (fault.detail) }
                }
                (self.themes())
                div.pair {
                    (ranges("By ply", "The share that it keeps, by the number of discs on the board.", "Plies", &self.findings.by_ply()))
                    (ranges("By depth", "The share that it keeps, by how many plies one must look ahead.", "Depth", &self.findings.by_depth()))
                }
                @if let Some(defeats) = &self.defeats {
                    h2 { "How to beat it" }
                    @if let Some(sentence) = self.no_defeat_sentence() { p { (sentence) } }
                    div.pair { @for found in defeats { (defeat(found)) } }
                }
            }
        }
    }

    fn headline(&self) -> Markup {
        html! {
            div.panel {
                p { b.large { (self.kept.percent()) } " of its moves keep the result" }
                p.quiet { "The 95% interval is " (self.kept.interval_text().unwrap_or_default()) ". " (self.paper_sentence()) }
            }
        }
    }

    fn level(&self) -> Markup {
        html! {
            @if let Some((placing, sentence)) = self.placing.zip(self.level_sentence()) {
                div.panel {
                    p { b.large { "Level " (placing.level()) } }
                    div.scale aria-hidden="true" {
                        @for level in 1..=Engine::MAX_LEVEL { span.reached[level <= placing.level()] {} }
                    }
                    p.quiet { (sentence) }
                }
            }
        }
    }

    fn themes(&self) -> Markup {
        let groups = self.findings.by_theme();
        let most = groups.iter().map(|group| group.failures).max().unwrap_or(0).max(1);
        html! {
            h2 { "What to fix" }
            @match self.findings.first_to_fix() {
                Some(group) => p { "Start with " b { (group.key) } ", " (WHY_FIRST) ". " (group.key.advice()) },
                None => p { "No legal move of its own threw a result away." },
            }
            table {
                tr { th { "Theme" } th { "Failed" } td {} th { "Of" } th { "Kept" } }
                @for group in groups {
                    tr {
                        th scope="row" { (group.key) }
                        td { (group.failures) }
                        td.bar { span style={ "width: " (100 * group.failures / most) "%" } {} }
                        td { (group.positions) }
                        td { (group.kept().percent()) }
                    }
                }
            }
            div.pair {
                @for group in groups {
                    @if let Some(simplest) = &group.example {
                        div.panel { h3 { (group.key) } (example(simplest)) p.quiet { (group.key.advice()) } }
                    }
                }
            }
        }
    }
}

fn ranges(title: &str, meaning: &str, noun: &str, groups: &[&Group<RangeInclusive<u32>>]) -> Markup {
    html! {
        div {
            h2 { (title) }
            p.quiet { (meaning) }
            (svg::columns(meaning, groups))
            @for group in groups {
                @if let Some(simplest) = &group.example {
                    details {
                        summary { (noun) " " (group.label()) ": the simplest of " (group.failures) }
                        (example(simplest))
                    }
                }
            }
        }
    }
}

fn example(example: &Example) -> Markup {
    let mistake = &example.mistake;
    let state = mistake.game.state();
    let played = (state.cell_of(mistake.played), "wrong", "✕".to_owned());
    let right = mistake.right.map(|right| (state.cell_of(right), "right", "✓".to_owned()));
    html! {
        div.example {
            (svg::board(state, &Vec::from_iter(right.into_iter().chain([played]))))
            div { p { (example.words(NAMES)) } p.quiet { "Moves: " code { (mistake.game.packed()) } } }
        }
    }
}

/// The last position of the game, with the ply of each disc on it.
fn defeat(defeat: &Defeat) -> Markup {
    let mistake_index = defeat.mistake.game.moves().len();
    let numbered = defeat.game.played().enumerate().map(|(index, (before, choice))| {
        let class = ["on-red", "on-yellow"][index % 2];
        (before.cell_of(choice), if index == mistake_index { "blamed" } else { class }, (index + 1).to_string())
    });
    html! {
        div.panel.example {
            (svg::board(defeat.game.state(), &Vec::from_iter(numbered)))
            div { p { (defeat.words()) } p.quiet { "It is " (NAMES[defeat.side().index()]) ". The black disc is the mistake." } }
        }
    }
}

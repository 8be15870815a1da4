//! The page's HTML. Every value in it is escaped, but for its own style and script, and the games.

use fourline_formats::one_line;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::games::{Games, MAX_GAMES};
use super::{GENERATOR, Status};
use crate::standings::{Rating, printable};
use crate::{Scoreboard, Standing, Standings, TestState};

/// With more engines, a crosstable cannot be read.
const MAX_IN_CROSSTABLE: usize = 40;

pub(super) fn page(scoreboard: &Scoreboard, games: &Games, status: Status) -> Markup {
    let standings = scoreboard.standings;
    let rows = standings.rows();
    let title = match rows[..] {
        [one, other] => format!("{} against {}", one_line(&one.name), one_line(&other.name)),
        _ => "Tournament".to_owned(),
    };
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content=(GENERATOR);
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body data-live[matches!(status, Status::Running(_))] {
                header { h1 { (title) } p { (heading(standings, games, status)) } }
                main {
                    div.results {
                        @if let Some((test, tested)) = scoreboard.test { (sequential_test(test, tested)) }
                        (ranking(standings))
                        @if (3..=MAX_IN_CROSSTABLE).contains(&rows.len()) { (crosstable(&rows)) }
                    }
                    (replay(&rows, standings.games))
                    (faults(scoreboard, games))
                }
                script #games type="application/json" { "[" (PreEscaped(games.objects.join(",\n"))) "]" }
                script { (PreEscaped(include_str!("replay.js"))) }
            }
        }
    }
}

fn heading(standings: &Standings, games: &Games, status: Status) -> Markup {
    html! {
        @match status {
            Status::Running(left) => {
                span.live { "Live" }
                (standings.games) @if let Some(left) = left { " of " (standings.games + left) } " games"
            }
            Status::Stopped => { "Stopped after " (standings.games) " games" }
            Status::Finished => { (standings.games) " games" }
        }
        @for rules in &games.rules { " · " (rules) }
    }
}

fn sequential_test(test: TestState, tested: &str) -> Markup {
    let TestState { sprt, ratio } = test;
    let [lower, upper] = sprt.bounds();
    let place = 100.0 * ((ratio - lower) / (upper - lower)).clamp(0.0, 1.0);
    let model = if sprt.normalized { "normalized Elo" } else { "Elo" };
    html! {
        section {
            h2 { "Is " bdi { (one_line(tested)) } " stronger?" }
            p.verdict {
                @match test.verdict() {
                    Some("H1") => { "H1 is accepted: its lead is nearer to " (sprt.elo1) " " (model) " than to " (sprt.elo0) "." }
                    Some(_) => { "H0 is accepted: its lead is nearer to " (sprt.elo0) " " (model) " than to " (sprt.elo1) "." }
                    None => "There is no verdict yet.",
                }
            }
            div.gauge { i style={ "left:" (format!("{place:.1}")) "%" } {} }
            div.ends { span { "H0: " (sprt.elo0) } span { "H1: " (sprt.elo1) } }
            p.quiet { (test.summary()) }
        }
    }
}

/// Joint ratings, or for two engines the difference between them.
fn ratings(standings: &Standings) -> Vec<Option<Rating>> {
    let difference = |row: &&Standing| {
        let estimate = row.tally.estimate();
        estimate.elo.is_finite().then_some(Rating { elo: estimate.elo, interval: estimate.interval })
    };
    let rows = standings.rows();
    if rows.len() == 2 { rows.iter().map(difference).collect() } else { standings.ratings() }
}

fn ranking(standings: &Standings) -> Markup {
    let mut rows: Vec<_> = standings.rows().into_iter().zip(ratings(standings)).collect();
    rows.sort_by(|(one, _), (other, _)| other.tally.score().total_cmp(&one.tally.score()));
    let ends = rows
        .iter()
        .flat_map(|(_, rating)| rating)
        .flat_map(|rating| [rating.elo, rating.interval[0], rating.interval[1]]);
    let reach = ends.filter(|elo| elo.is_finite()).fold(50.0, |reach: f64, elo| reach.max(elo.abs()));
    let percent = |elo: f64| format!("{:.1}%", 50.0 + 48.0 * (elo / reach).clamp(-1.0, 1.0));
    let signed = |elo: f64| format!("{:+.0}", elo).replace('-', "−");
    // Those with the same score share a place.
    let place = |row: &Standing| 1 + rows.partition_point(|(other, _)| other.tally.score() > row.tally.score());
    html! {
        section {
            h2 { "Standings" }
            table.standings {
                thead { tr { th { "#" } th.name { "Name" } th { "Score" } th.wide { "Won" } th.wide { "Drawn" } th.wide { "Lost" } th { @if rows.len() == 2 { "Lead" } @else { "Rating" } } th.range { "95% interval" } } }
                tbody {
                    @for (row, rating) in &rows {
                        @let [losses, draws, wins] = row.tally.games;
                        tr {
                            td { (place(row)) }
                            th.name { bdi { (one_line(&row.name)) } }
                            td { b { (format!("{:.0}%", 100.0 * row.tally.score())) } }
                            td.wide { (wins) } td.wide { (draws) } td.wide { (losses) }
                            td { (rating.map_or("–".to_owned(), |rating| signed(rating.elo))) }
                            td.range {
                                @match rating {
                                    Some(Rating { elo, interval: [low, high] }) if low.is_finite() && high.is_finite() => {
                                        div.bar {
                                            b style={ "left:" (percent(*low)) ";right:" (percent(-high)) } {}
                                            i style={ "left:" (percent(*elo)) } {}
                                        }
                                        small { (signed(*low)) " to " (signed(*high)) }
                                    }
                                    _ if losses + draws == 0 => small { "won every game" },
                                    _ if wins + draws == 0 => small { "lost every game" },
                                    _ => small { "the games cannot tell" },
                                }
                            }
                        }
                    }
                }
            }
            p.quiet {
                "A draw is half a win. A lead of 200 in the rating wins about three points in four."
                @if standings.distinct_games < standings.games {
                    " Only " (standings.distinct_games) " of the games are distinct, and repeats add no evidence."
                }
            }
        }
    }
}

fn crosstable(rows: &[&Standing]) -> Markup {
    html! {
        section {
            h2 { "Who beat whom" }
            div.scroll {
                table.cross {
                    thead { tr { td {} @for other in rows { th { span { bdi { (one_line(&other.name)) } } } } } }
                    tbody {
                        @for row in rows {
                            tr {
                                th.name { bdi { (one_line(&row.name)) } }
                                @for other in rows { (meeting(row, other)) }
                            }
                        }
                    }
                }
            }
            p.quiet { "Each cell has the points that its row took from its column. Choose one to see those games." }
        }
    }
}

fn meeting(row: &Standing, other: &Standing) -> Markup {
    let tally = row.against(other);
    let [losses, draws, wins] = tally.games;
    if tally.game_count() == 0 {
        return html! { td.none {} };
    }
    let half = ["", "½"][draws as usize % 2];
    let points =
        if wins + draws / 2 == 0 && !half.is_empty() { half.to_owned() } else { format!("{}{half}", wins + draws / 2) };
    html! {
        td.ahead[tally.score() > 0.5].behind[tally.score() < 0.5] style=(format!("--lead:{:.2}", (2.0 * tally.score() - 1.0).abs())) {
            button data-player=(one_line(&row.name)) data-opponent=(one_line(&other.name))
                title={ (wins) " won, " (draws) " drawn, " (losses) " lost" } { (points) }
        }
    }
}

fn replay(rows: &[&Standing], games: u64) -> Markup {
    let choices = html! { @for row in rows { @let name = one_line(&row.name); option value=(name) { (name) } } };
    html! {
        section #replay {
            h2 { "Games" }
            noscript { p { "Replaying them takes JavaScript." } }
            div #viewer hidden {
                p #players {}
                div #board role="img" {}
                div.controls {
                    button #first aria-label="To the start" { "|◀" }
                    button #back aria-label="One move back" { "◀" }
                    input #ply type="range" min="0" aria-label="Move";
                    button #forward aria-label="One move on" { "▶" }
                    button #last aria-label="To the end" { "▶|" }
                }
                p #ending {}
                p #decision {}
                button #decider { "Show that move" }
                pre #detail {}
            }
            div.filters {
                select #player aria-label="Player" { option value="" { "Anyone" } (choices) }
                "against"
                select #opponent aria-label="Opponent" { option value="" { "anyone" } (choices) }
            }
            ol #list {}
            button #more hidden { "More games" }
            @if games > MAX_GAMES as u64 { p.quiet { "Only the first " (MAX_GAMES) " games are here." } }
        }
    }
}

fn faults(scoreboard: &Scoreboard, games: &Games) -> Markup {
    html! {
        @if !scoreboard.not_started.is_empty() || !games.forfeits.is_empty() {
            section.faults {
                h2 { "What went wrong" }
                @for (name, error) in scoreboard.not_started {
                    h3 { bdi { (one_line(name)) } " could not start" }
                    pre { (printable(error)) }
                }
                @for ((name, reason), forfeits) in &games.forfeits {
                    @let (index, detail) = &forfeits.first;
                    h3 {
                        bdi { (one_line(name)) } " forfeited " (forfeits.count) @if forfeits.count == 1 { " game: " } @else { " games: " } (one_line(reason))
                        @if *index < MAX_GAMES { " " button data-game=(index) { "See the first" } }
                    }
                    pre { (detail) }
                }
            }
        }
    }
}

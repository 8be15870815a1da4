//! What an exam writes: its failures, its page, and its report as JSON.

use std::ops::RangeInclusive;

use fourline_core::view::NAMES;
use fourline_files::Format;
use serde_json::{Value, json};

use crate::{Defeat, Example, Failure, FaultKind, Findings, Group, Mistake, ReportCard, rules_name};

const FAILURES_HEADER: &str = "position,answered,right,theme,depth,score,rules";

/// What [`failures_csv`] gives.
pub const FAILURES: Format =
    Format { name: "a table of an exam's failures", is_start: |start| start.lines().next() == Some(FAILURES_HEADER) };
/// What [`ReportCard::page`] gives.
pub const PAGE: Format = Format {
    name: "a page of an exam's report",
    is_start: |start| start.starts_with("<!DOCTYPE html>") && start.contains(r#"content="Fourline exam""#),
};

/// A table that can be set as a paper, with the simplest failures first. No field of it needs quotes.
pub fn failures_csv(card: &ReportCard) -> String {
    let mut failures: Vec<&Failure> = card.failures.iter().collect();
    failures.sort_by_key(|it| (it.cause.as_ref().ok().map(|it| (it.theme, it.depth)), it.position.state().plies()));
    let mut table = format!("{FAILURES_HEADER}\n");
    for failure @ Failure { position, cause, .. } in failures {
        let number = |choice: Option<usize>| choice.map_or(String::new(), |choice| (choice + 1).to_string());
        table += &[
            position.game().packed(),
            number(cause.as_ref().ok().map(|mistake| mistake.played)),
            number(position.best_moves().next()),
            failure.theme_name().to_owned(),
            cause.as_ref().map_or(String::new(), |mistake| mistake.depth.to_string()),
            position.score().to_string(),
            rules_name(card.rules),
        ]
        .join(",");
        table.push('\n');
    }
    table
}

/// The whole report.
pub fn report_card_json(card: &ReportCard) -> Value {
    let first_faults = card.first_faults().map(|(position, fault)| {
        json!({"kind": fault.kind.name(), "position": position.game().packed(), "detail": fault.detail})
    });
    let defeat = |defeat: &Defeat| {
        let result = defeat.game.state().outcome().map(|outcome| outcome.word());
        json!({"game": defeat.game.packed(), "player": defeat.side().number(), "result": result, "mistake": mistake_json(&defeat.mistake)})
    };
    let mut object = json!({
        "player": card.player,
        "paper": card.paper,
        "rules": card.rules,
        "positions": card.kept.total(),
        "harmless": card.harmless,
        "left_out": card.left_out,
        "kept": card.kept.fraction(),
        "kept_interval": card.kept.interval(),
        "best": card.best.fraction(),
        "failures": card.failures.len(),
        "illegal": card.fault_count(FaultKind::Illegal),
        "crashes": card.fault_count(FaultKind::Crash),
        "timeouts": card.fault_count(FaultKind::Timeout),
        "first_faults": Vec::from_iter(first_faults),
        "level": card.placing.map(|placing| placing.level()),
        "level_estimate": card.placing.map(|placing| placing.estimate),
        "games": card.placing.map(|placing| placing.games),
        "forfeits": card.placing.map(|placing| placing.forfeits),
        "defeats": card.defeats.as_ref().map(|defeats| Vec::from_iter(defeats.iter().map(defeat))),
        "moves_asked": card.moves_asked,
        "players_seconds": card.players_time.as_secs_f64(),
        "own_seconds": card.own_time.as_secs_f64(),
    });
    add_findings(&mut object, &card.findings);
    object
}

/// Gives `object` the fields `by_theme`, `by_ply` and `by_depth`.
pub fn add_findings(object: &mut Value, findings: &Findings) {
    let by_range = |name, groups: Vec<&Group<RangeInclusive<u32>>>| -> Value {
        groups.into_iter().map(|group| group_json(group, name, json!([group.key.start(), group.key.end()]))).collect()
    };
    object["by_theme"] = findings.by_theme().iter().map(|it| group_json(it, "theme", json!(it.key.name()))).collect();
    object["by_ply"] = by_range("plies", findings.by_ply());
    object["by_depth"] = by_range("depths", findings.by_depth());
}

fn group_json<K>(group: &Group<K>, key_name: &str, key: Value) -> Value {
    let example = |example: &Example| {
        let mut object = mistake_json(&example.mistake);
        object["text"] = json!(example.words(NAMES));
        object
    };
    let mut object = json!({key_name: key, "failures": group.failures, "example": group.example.as_ref().map(example)});
    if group.positions > 0 {
        object["positions"] = json!(group.positions);
        object["kept"] = json!(group.kept().fraction());
    }
    object
}

fn mistake_json(Mistake { game, played, right, from, to, theme, depth, .. }: &Mistake) -> Value {
    json!({
        "position": game.packed(), "played": played + 1, "right": right.map(|right| right + 1), "from": from, "to": to,
        "theme": theme.name(), "depth": depth,
    })
}

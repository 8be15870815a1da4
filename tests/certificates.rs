//! `fourline prove` and `fourline verify`, and certificates from the jobs of a split.

#![cfg(feature = "cli")]

mod common;

use common::{Folder, Running, nodes, run};
use fourline::{Analyzer, Budget, Certificate, CertificateError, CertificateWriter, Position, Question};

const SAMPLE: &[u8] = include_bytes!("samples/certificate-v1.proof");

fn length(folder: &Folder, name: &str) -> u64 {
    folder.path(name).metadata().map_or(0, |file| file.len())
}

fn names(folder: &Folder) -> Vec<String> {
    let mut names: Vec<_> =
        folder.path("").read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn the_first_players_win_on_7x6_is_proved_in_under_4_mb() {
    let folder = Folder::new();
    for (flags, noun) in [("--weak", "result"), ("", "score")] {
        assert_eq!(folder.run(&format!("prove startpos {flags} --out proof"), "").ok(), "startpos 1\n");
        let line = format!("verified: in the 7x6 position 7/7/7/7/7/7 r the player to move wins: {noun} 1\n");
        assert_eq!(folder.run("verify proof", "").ok(), line);
        assert!(length(&folder, "proof") < 4_000_000);
        assert_eq!(names(&folder), ["proof"]);
    }
}

#[test]
fn prove_prints_what_solve_does_and_verify_ends_with_it() {
    let folder = Folder::new();
    for (flags, position) in [
        ("", "4453"),
        ("--weak --threads 1 --hash 1", "4453"),
        ("", "1212121"),
        ("", "112233"),
        ("--board 5x5 --connect 3", "1"),
        ("--board 12x9 --weak", "ggff"),
        ("", "5/5/2y2/2r2~r~c5"),
        ("", "5/5/2y2/2r2 r moves 3"),
    ] {
        let proved = folder.run(&format!("prove {position} {flags} --out proof --force"), "").ok();
        assert_eq!(proved, run(&format!("solve {flags}"), position.replace('~', " ")).ok());
        assert_eq!(folder.run("verify proof", "").ok().split(' ').next_back(), proved.split(' ').next_back());
    }
    folder.run("prove startpos --game tictactoe --out other", "").fails(1, "only Connect Four");
    folder.run("prove 1111111 --out other", "").fails(1, "full");
    folder.run("prove 4453 --out other --checkpoint other", "").fails(1, "it is also written by this run");
    folder.run("prove 4453 --out missing/other", "").fails(1, "missing/other");
    assert_eq!(names(&folder), ["proof"]);
}

#[test]
fn the_sample_opens_and_any_damage_to_it_is_refused() {
    let folder = Folder::new();
    let verify = |bytes: &[u8], flags: &str| {
        folder.write("proof", bytes);
        folder.run(&format!("verify proof {flags}"), "")
    };
    assert_eq!(
        verify(SAMPLE, "").ok(),
        "verified: in the 5x6 position 5/5/5/5/5/5 r the player to move draws: score 0\n"
    );
    verify(SAMPLE, "--board 5x6 --connect 4").ok();
    assert_eq!(verify(SAMPLE, "--board 7x6").fails(1, "for other rules: 5x6"), "");
    verify(SAMPLE, "--connect 5").fails(1, "for other rules: 5x6");

    verify(b"", "").fails(1, "not a Fourline certificate");
    verify(include_bytes!("samples/checkpoint-v1.ckpt"), "").fails(1, "not a Fourline certificate");
    verify(&[SAMPLE, b"\n"].concat(), "").fails(1, "has more after its end");
    for length in [12, 33, 34, 47, 48, SAMPLE.len() - 1] {
        verify(&SAMPLE[..length], "").fails(1, "cut short");
    }
    for index in (0..40).chain(SAMPLE.len() - 20..SAMPLE.len()) {
        let mut changed = SAMPLE.to_vec();
        changed[index] ^= 1;
        let cause = match index {
            0..12 => "not a Fourline certificate",
            12..14 => "this program reads version 1",
            _ => "it is damaged",
        };
        assert_eq!(verify(&changed, "").fails(1, cause), "");
    }
    folder.run("verify missing", "").fails(1, "cannot verify missing");
    folder.run("verify .", "").fails(1, "cannot verify .");
}

#[test]
fn a_large_file_is_refused_without_being_read_and_is_never_replaced() {
    let folder = Folder::new();
    let bytes = if cfg!(unix) { 1 << 36 } else { 65 << 20 };
    for name in ["proof", "other.part"] {
        folder.write(name, SAMPLE);
        std::fs::File::options().write(true).open(folder.path(name)).unwrap().set_len(bytes).unwrap();
    }
    folder.run("verify proof", "").fails(1, "has more after its end");
    folder.run("prove 4453 --out proof", "").fails(1, "will not change proof");
    folder.run("prove 4453 --out other", "").fails(1, "will not change other.part");
    assert_eq!(names(&folder), ["other.part", "proof"]);
    assert_eq!([length(&folder, "proof"), length(&folder, "other.part")], [bytes; 2]);
}

#[test]
fn a_proof_is_replaced_only_by_a_stronger_one_or_by_force() {
    let folder = Folder::new();
    let claim = || folder.run("verify proof", "").ok();
    for (flags, ending) in [("--weak", "result -1\n"), ("", "score -2\n"), ("--weak", "score -2\n")] {
        folder.run(&format!("prove 4453 {flags} --out proof"), "").ok();
        assert!(claim().ends_with(ending), "{flags}");
    }
    folder.run("prove 4455 --out proof", "").fails(1, "--force");
    assert!(claim().ends_with("score -2\n") && names(&folder) == ["proof"]);
    folder.run("prove 4455 --out proof --force", "").ok();
    assert!(claim().ends_with("score 18\n"));
}

#[test]
fn a_killed_proof_keeps_its_solve_and_goes_on() {
    let flags = "--board 9x4 --weak --threads 1 --stats --checkpoint saved";
    let prove = format!("prove startpos {flags} --out proof");
    let folder = Folder::after_a_kill(&prove, |folder| length(folder, "proof.part") > 1000);
    let solved = folder.run(&format!("solve {flags}"), "startpos\n");
    assert_eq!((nodes(&solved.err), solved.ok().as_str()), (0, "startpos -1\n"));
    let resumed = folder.run(&prove, "");
    assert!(nodes(&resumed.err) < 2_000_000, "{}", resumed.err);
    assert_eq!(resumed.ok(), "startpos -1\n");
    assert!(folder.run("verify proof", "").ok().ends_with("loses: result -1\n"));
    assert_eq!(names(&folder), ["proof", "saved"]);
}

#[test]
fn a_proof_has_one_writer_at_a_time() {
    let folder = Folder::new();
    let endless = "prove startpos --board 9x7 --threads 1 --hash 1 --out proof";
    let _first = Running::start(&folder, endless, || folder.path("proof.part").exists());
    folder.run("prove 4453 --out proof", "").fails(1, "another program is writing proof");
}

#[test]
fn a_draft_is_used_up_to_wherever_it_is_torn() {
    let folder = Folder::new();
    let prove = "prove startpos --board 7x5 --threads 1 --stats --checkpoint saved --out proof";
    folder.run(prove, "").ok();
    let whole = std::fs::read(folder.path("proof")).unwrap();
    let with_junk = [&whole[..whole.len() / 2], &[0xA5; 1000]].concat();
    let drafts = [&whole[..5], &whole[..20], SAMPLE, &with_junk, &whole[..whole.len() - 100], &whole];
    let work = drafts.map(|draft| {
        folder.write("proof.part", draft);
        let stats = folder.run(&format!("{prove} --force"), "").err;
        assert!(folder.run("verify proof", "").ok().ends_with("draws: score 0\n"));
        assert!(length(&folder, "proof") < whole.len() as u64 * 3 / 2);
        nodes(&stats)
    });
    assert!(work[3] < work[0] && work[4] < work[0] / 4 && work[5] < 10, "{work:?}");
}

#[test]
fn a_budget_stops_a_proof_and_the_next_call_goes_on() {
    let folder = Folder::new();
    let position = Position::new("7x5".parse().unwrap());
    let mut analyzer = Analyzer::new(16).unwrap();
    let mut stops_with_steps = 0;
    for round in 1.. {
        let writer = CertificateWriter::open(folder.path("proof"), &position).unwrap();
        match writer.prove(&mut analyzer.within(&Budget::default().nodes(20_000 * round)), Question::WDL) {
            Err(CertificateError::Stopped) => stops_with_steps += usize::from(length(&folder, "proof.part") > 0),
            finished => {
                assert_eq!(finished.unwrap().exact().unwrap().value(), 0);
                break;
            }
        }
    }
    assert!(stops_with_steps > 0);
    assert_eq!(Certificate::verify(folder.path("proof")).unwrap().position(), position);
}

#[test]
fn a_false_checkpoint_gives_a_wrong_score_and_no_certificate() {
    let folder = Folder::new();
    folder.run("book build --board 4x4 --plies 1 --out book", "").ok();
    folder.run("solve --board 4x4 --book book --checkpoint saved", "startpos").ok();
    let mut bytes = std::fs::read(folder.path("saved")).unwrap();
    for score in [1, -1] {
        bytes[45..47].fill(score as u8);
        let checksum = crc32fast::hash(&[&bytes[29..], &bytes[..25]].concat());
        bytes[25..29].copy_from_slice(&checksum.to_le_bytes());
        folder.write("saved", &bytes);
        assert_eq!(folder.run("solve --board 4x4 --from saved", "startpos").ok(), format!("startpos {score}\n"));
        for flags in ["--from saved", "--checkpoint saved --weak"] {
            let proved = folder.run(&format!("prove startpos --board 4x4 {flags} --out proof"), "");
            assert_eq!(proved.fails(1, "a checkpoint that it came from must be wrong"), "");
            assert!(!names(&folder).iter().any(|name| name.starts_with("proof")), "{:?}", names(&folder));
        }
    }
}

/// Runs the rounds of a split, in which `job` gives the command for each job and its number.
fn run_jobs(folder: &Folder, arguments: &str, job: impl Fn(&str, usize) -> String) {
    std::fs::create_dir(folder.path("done")).unwrap();
    let mut count = 0;
    while let jobs = folder.run(&format!("split {arguments}"), "").ok()
        && !jobs.is_empty()
    {
        for moves in jobs.lines() {
            folder.run(&job(moves, count), moves).ok();
            count += 1;
        }
    }
}

#[test]
fn the_certificates_of_jobs_make_one_with_hardly_a_step_more() {
    for (flags, position, plies, answer) in [
        ("--board 6x4 --weak", "startpos", 3, "result -1"),
        ("--board 6x5 --weak", "startpos", 2, "result 0"),
        ("--board 6x6 --weak", "startpos", 1, "result -1"),
        ("--board 7x6", "445344", 2, "score -2"),
        ("--board 7x6", "43467354721", 3, "score 9"),
    ] {
        let folder = Folder::new();
        let arguments = format!("{flags} --plies {plies} {position} done");
        run_jobs(&folder, &arguments, |job, _| format!("prove {job} {flags} --out done/{job}"));
        let merged = folder.run(&format!("merge {arguments} --out whole"), "");
        assert!(merged.err.contains("certificates, which have been checked"), "{}", merged.err);
        assert_eq!(merged.err, folder.run(&format!("merge {arguments}"), "").err);
        let parts: u64 = merged.err.lines().skip(1).map(|line| length(&folder, line.trim())).sum();
        assert!(length(&folder, "whole") < parts + 1000, "{arguments}: {} for {parts}", length(&folder, "whole"));
        assert_eq!(merged.ok().split(' ').next_back().unwrap().trim(), answer.split(' ').next_back().unwrap());
        assert!(folder.run("verify whole", "").ok().trim().ends_with(answer));
    }
}

#[test]
fn merge_tells_trust_from_proof_and_proves_what_was_trusted() {
    let folder = Folder::new();
    let arguments = "--board 6x5 --weak --plies 1 startpos done";
    run_jobs(&folder, arguments, |job, number| match number % 2 {
        0 => format!("prove {job} --board 6x5 --weak --out done/{job}"),
        _ => format!("solve --board 6x5 --weak --from done --checkpoint done/{job}"),
    });
    let merged = folder.run(&format!("merge {arguments}"), "");
    assert!(merged.err.contains("have been checked") && merged.err.contains("taken on trust"), "{}", merged.err);
    assert_eq!(folder.run(&format!("merge {arguments} --out whole"), "").ok(), merged.out);
    assert!(folder.run("verify whole", "").ok().ends_with("result 0\n"));

    let part = merged.err.lines().nth(1).unwrap().trim();
    let mut bytes = std::fs::read(folder.path(part)).unwrap();
    bytes[40] ^= 1;
    folder.write(part, bytes);
    let draft = &std::fs::read(folder.path("whole")).unwrap()[..2000];
    folder.write("other.part", draft);
    for flags in ["", "--out other"] {
        assert_eq!(
            folder
                .run(&format!("merge {arguments} {flags}"), "")
                .fails(1, &format!("cannot use {part}: it is damaged")),
            ""
        );
    }
    assert_eq!(std::fs::read(folder.path("other.part")).unwrap(), draft);
    folder.write(part, SAMPLE);
    folder.run(&format!("split {arguments}"), "").fails(1, "for other rules");
}

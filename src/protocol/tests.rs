use std::sync::mpsc;
use std::time::Duration;

use fourline_files::LineReader;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::command::Command;
use super::*;

/// Only a hang reaches the time limit.
fn finish<T: Send + 'static>(work: impl FnOnce(Session) -> T + Send + 'static) -> T {
    let (done, ended) = mpsc::channel();
    std::thread::spawn(move || done.send(work(Session::new(Engine::new(1).unwrap(), Rules::STANDARD))));
    ended.recv_timeout(Duration::from_secs(60)).expect("the session hung or panicked")
}

fn replies(session: &mut Session, input: &[u8]) -> String {
    let mut output = Vec::new();
    session.run(input, &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

fn transcript(input: Vec<u8>) -> String {
    finish(move |mut session| replies(&mut session, &input))
}

fn line() -> impl Strategy<Value = Vec<u8>> {
    let number = "(-?[0-9]{1,2}|[0-9]{25}|nan|1e400|)";
    let patterns = [
        "ugi|uci|cfp|isready|newgame|stop|eval|forbidden|d|help|debug (on|off)|query (p1turn|gameover|result|x)".to_owned(),
        format!("(undo|perft) {number}|solve|analyze"),
        format!("go( (depth|nodes|movetime|p1time|btime|winc|movestogo) {number}| infinite| searchmoves [0-9a-h] [1-9]){{0,4}}"),
        "(position startpos moves|move|position fen startpos moves) ([1-7]{0,30}|[0-9a-pP@, ]{0,9})".to_owned(),
        "position fen ([1-7ryXOPp]{1,4}/){2,7}[1-7ry]{1,3}( [rywb-])?|position [012]{43}".to_owned(),
        format!("setoption name (Hash|Threads|Level|Seed|MultiPV|MoveOverhead|BookFile|Nope) value {number}"),
        "setoption name (Board value [0-9]{1,2}x[0-9]|Strategy value (best|classic|random)|UCI_Variant value (cfour|tictactoe)|OwnBook value false|Notation value drop)".to_owned(),
    ];
    let command = proptest::string::string_regex(&patterns.join("|")).unwrap().prop_map(String::into_bytes);
    let noise = || proptest::collection::vec(any::<u8>(), 0..20);
    let command = command.boxed();
    prop_oneof![10 => command.clone(), 1 => noise(), 1 => (command, noise()).prop_map(|(command, noise)| [command, noise].concat())]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_input_gets_one_bestmove_for_each_go(lines in proptest::collection::vec(line(), 0..30)) {
        // The last `stop` ends the searches that would take years.
        let input = [lines.join(&b'\n'), b"\nstop\nisready\n".to_vec()].concat();
        let parse = |(text, _): (String, _)| Command::parse(&text, None, Dialect::Plain);
        let searches = LineReader::new(&input[..]).map(Result::unwrap).filter_map(parse).filter(|command| matches!(command, Command::Go(_))).count();
        let output = transcript(input);
        prop_assert_eq!(output.lines().filter(|line| line.starts_with("bestmove ")).count(), searches);
        prop_assert!(output.contains("readyok\n"));
    }
}

#[test]
fn the_reference_lists_every_option_as_the_engine_does() {
    let reference = include_str!("../../protocol.md");
    for option in &options::OPTIONS {
        assert!(reference.contains(&format!("`{}`", option.name)), "{}", option.name);
    }
    assert!(reference.contains(&transcript(b"ugi\n".to_vec()).lines().skip(2).collect::<Vec<_>>().join("\n")));
}

#[test]
fn a_session_keeps_its_position_and_dialect_between_runs() {
    let output = finish(|mut session| {
        replies(&mut session, b"uci\nmoves 121212\nquit\n");
        replies(&mut session, b"go\n")
    });
    assert!(output.ends_with("bestmove P@a4\n"), "{output}");
}

#[test]
fn a_failing_reader_or_writer_ends_the_session_with_its_error() {
    struct Broken;

    impl io::Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }

    let input = io::Read::chain(&b"setoption name Board value 9x7\ngo infinite\n"[..], Broken);
    let read = finish(|mut session| session.run(io::BufReader::new(input), io::sink()));
    assert_eq!(read.unwrap_err().kind(), io::ErrorKind::ConnectionReset);
    // More commands than the queue holds.
    let written = finish(|mut session| session.run(&b"help\n".repeat(200_000)[..], &mut [0; 10][..]));
    assert_eq!(written.unwrap_err().kind(), io::ErrorKind::WriteZero);
}

//! One line of input as a command. Moves stay text, since their meaning depends on the position when their turn comes.

use fourline_core::text::quoted;

use super::Dialect;
use super::go::Go;

pub(super) const HELP: &str = "\
position startpos|fen FEN [moves ...]   set up a position
move MOVE...                            play moves; undo [N] takes them back
go [depth N] [nodes N] [movetime MS]    choose a move; also clock words, searchmoves, mate, ponder and infinite
stop, wait, quit                        end the search; let it finish; leave
solve, analyze                          the exact score of the position; of each move
values [MS]                             each move's value, as it is proved
why [MOVE]                              explain the position, or a move in it
review                                  grade each move of the game
eval, forbidden                         the classic player's view
d, perft N                              show the board; count move sequences
query p1turn|gameover|result            ask about the game
setoption name NAME value VALUE         change an option; ugi lists them
newgame, isready, debug on|off, help
ugi, uci, cfp                           choose a dialect";

#[derive(Debug)]
pub(super) enum Command {
    Handshake(Dialect),
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    /// An `Err` is a position that could not even be read; like any refused one, it leaves the engine with none.
    Position(Result<String, String>),
    Moves(String),
    Undo(usize),
    Go(Box<Go>),
    PonderHit,
    Stop,
    Wait,
    Quit,
    Query(Query),
    Solve,
    Analyze,
    /// Of a move, if one is given.
    Why(Option<String>),
    Review,
    /// With a limit in milliseconds, if one is given.
    Values(Option<u64>),
    Eval,
    Forbidden,
    Perft(u32),
    Display,
    Help,
    Debug(bool),
    Bad(String),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Query {
    FirstPlayersTurn,
    GameOver,
    Result,
}

impl Command {
    /// `None` for a blank line or a comment. `fault` says why the line was not read whole, if it was not.
    pub fn parse(line: &str, fault: Option<String>, dialect: Dialect) -> Option<Command> {
        let mut words = line.trim_start_matches('\u{feff}').split_whitespace();
        let name = words.next().unwrap_or_default().to_ascii_lowercase();
        let arguments: Vec<&str> = words.collect();
        Some(match (name.as_str(), fault) {
            ("position", Some(fault)) => Command::Position(Err(fault)),
            ("go", Some(fault)) => Command::Go(Go::faulty(fault).into()),
            (_, Some(fault)) => Command::Bad(fault),
            (_, None) if name.is_empty() || name.starts_with('#') => return None,
            (_, None) => Command::from_words(&name, &arguments, dialect).unwrap_or_else(Command::Bad),
        })
    }

    fn from_words(name: &str, arguments: &[&str], dialect: Dialect) -> Result<Command, String> {
        let only = match arguments {
            [word] => word.to_ascii_lowercase(),
            _ => String::new(),
        };
        let needs = |what: &str| format!("{name} needs {what}");
        Ok(match name {
            "position" if arguments.is_empty() => Command::Position(Err(needs("startpos or fen"))),
            "position" => Command::Position(Ok(arguments.join(" "))),
            "move" | "moves" if arguments.is_empty() => return Err(needs("a move")),
            "move" | "moves" => Command::Moves(arguments.join(" ")),
            "undo" if arguments.is_empty() => Command::Undo(1),
            "undo" => Command::Undo(only.parse().map_err(|_| needs("a number of moves, or nothing"))?),
            "go" => Command::Go(Go::parse(arguments, dialect).into()),
            "why" if arguments.len() > 1 => return Err(needs("one move, or nothing")),
            "why" => Command::Why(arguments.first().map(|&word| word.to_owned())),
            "values" if arguments.is_empty() => Command::Values(None),
            "values" => Command::Values(Some(only.parse().map_err(|_| needs("milliseconds, or nothing"))?)),
            "review" if arguments.is_empty() => Command::Review,
            "review" => return Err(format!("review takes no arguments, but got {}", quoted(arguments[0]))),
            "perft" => Command::Perft(only.parse().map_err(|_| needs("a depth"))?),
            "setoption" => set_option(arguments).ok_or_else(|| needs("name NAME value VALUE"))?,
            "query" => Command::Query(match only.as_str() {
                "p1turn" => Query::FirstPlayersTurn,
                "gameover" => Query::GameOver,
                "result" => Query::Result,
                _ => return Err(needs("p1turn, gameover or result")),
            }),
            "debug" if only == "on" || only == "off" => Command::Debug(only == "on"),
            "debug" => return Err(needs("on or off")),
            _ => match (Command::without_arguments(name), arguments.first()) {
                (Some(command), None) => command,
                (Some(command), Some(_)) if dialect.skips_unknown_words() => command,
                (Some(_), Some(word)) => return Err(format!("{name} takes no arguments, but got {}", quoted(word))),
                (None, _)
                    if dialect.skips_unknown_words()
                        && let Some(at) = arguments.iter().position(|word| is_command(word)) =>
                {
                    return Command::from_words(&arguments[at].to_ascii_lowercase(), &arguments[at + 1..], dialect);
                }
                (None, _) => return Err(format!("unknown command {}; help lists the commands", quoted(name))),
            },
        })
    }

    fn without_arguments(name: &str) -> Option<Command> {
        Some(match name {
            "isready" => Command::IsReady,
            "newgame" | "uginewgame" | "ucinewgame" | "cfpnewgame" => Command::NewGame,
            "ponderhit" => Command::PonderHit,
            "stop" => Command::Stop,
            "wait" => Command::Wait,
            "quit" => Command::Quit,
            "solve" => Command::Solve,
            "analyze" | "analyse" => Command::Analyze,
            "eval" => Command::Eval,
            "forbidden" => Command::Forbidden,
            "d" => Command::Display,
            "help" => Command::Help,
            _ => Command::Handshake(Dialect::named(name)?),
        })
    }
}

/// Whether a word begins one of the commands that UCI and CFP have.
fn is_command(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    ["position", "go", "setoption", "debug"].contains(&word.as_str())
        || (word.len() > 2 && Command::without_arguments(&word).is_some())
}

fn set_option(arguments: &[&str]) -> Option<Command> {
    let rest = arguments.split_first().filter(|(first, _)| first.eq_ignore_ascii_case("name"))?.1;
    let mut parts = rest.splitn(2, |word| word.eq_ignore_ascii_case("value")).map(|words| words.join(" "));
    Some(Command::SetOption {
        name: parts.next().filter(|name| !name.is_empty())?,
        value: parts.next().unwrap_or_default(),
    })
}

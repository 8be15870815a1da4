//! A UGI engine with the fault that its argument names. Those that play properly relay to `$FOURLINE`.
//!
//! Each process holds a lock on a file of its own in `alive/`, so that a test can tell whether it has ended.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio, exit};

fn main() -> io::Result<()> {
    std::fs::create_dir_all("alive")?;
    let (alive, _) = tempfile::Builder::new().tempfile_in("alive")?.keep()?;
    File::lock(&alive)?;
    let fault = std::env::args().nth(1).unwrap_or_default();
    let mut fourline = Command::new(std::env::var_os("FOURLINE").unwrap_or_default());
    match fault.as_str() {
        "mute" => hang(),
        "chatty" => {
            io::stdout().write_all(b"Welcome!\n\xff\xfe\n")?;
            io::stderr().write_all(&vec![0; 1_000_000])?;
            let mut engine = fourline.stdout(Stdio::piped()).spawn()?;
            for line in BufReader::new(engine.stdout.take().unwrap()).lines().map_while(Result::ok) {
                println!("{line}{}", if line.starts_with("bestmove") { " ponder e" } else { "" });
            }
            engine.wait().map(drop)
        }
        "immortal" => {
            let mut child = start_child()?;
            fourline.status()?;
            child.wait().map(drop)
        }
        "uci-only" => {
            let mut engine = fourline.stdin(Stdio::piped()).spawn()?;
            for line in io::stdin().lines().map_while(Result::ok).take_while(|line| line != "ugi" && line != "cfp") {
                writeln!(engine.stdin.as_ref().unwrap(), "{line}")?;
            }
            engine.wait().map(drop)
        }
        "moody" => {
            let mut moves = 0;
            for line in io::stdin().lines() {
                let line = line?;
                if line.starts_with("position") {
                    moves = line.split(' ').skip(3).count();
                }
                // Its fault depends on the number of moves in the position.
                answer(line.split(' ').next().unwrap_or(""), ["claims-draw", "z9", "panics", "hangs"][moves % 4])?;
            }
            Ok(())
        }
        "echoes" => io::stdin().lines().try_for_each(|line| {
            let line = line?;
            eprintln!("{line}");
            answer(line.split(' ').next().unwrap_or(""), "z9")
        }),
        _ => io::stdin().lines().try_for_each(|line| answer(line?.split(' ').next().unwrap_or(""), &fault)),
    }
}

fn answer(command: &str, fault: &str) -> io::Result<()> {
    match (command, fault) {
        ("ugi", "lists") => {
            println!("id  name\tMock\x1b[2J\noption  name  Max Depth type spin default 1 min 1 max 9");
            println!("option name UGI_Variant type combo default chess var chess\nugiok");
        }
        ("ugi", _) => println!("id name Mock\nugiok"),
        ("isready", _) => println!("readyok"),
        ("query", _) => println!("response draw"),
        ("go", "exits") => exit(0),
        ("go", "panics") => {
            eprintln!("Traceback\nValueError: \x1b[31mno move");
            exit(3);
        }
        ("go", "orphans") => {
            start_child()?;
            exit(0);
        }
        ("go", "hangs") => _ = start_child()?.wait()?,
        ("go", "z9") => println!("bestmove z9"),
        ("go", "floods") => loop {
            writeln!(io::stdout(), "info string thinking")?;
        },
        ("go", "claims-draw") => println!("response draw\nresult 1/2-1/2\nbestmove a"),
        // Only the first `go` of all goes unanswered, and it leaves a file to say that it has come.
        ("go", "waits") if File::create_new("waiting").is_err() => println!("bestmove a"),
        ("go", "stutters") => {
            println!("bestmove a");
            std::thread::sleep(std::time::Duration::from_millis(50));
            println!("bestmove b");
        }
        ("setoption", "deaf") => hang(),
        _ => {}
    }
    Ok(())
}

fn start_child() -> io::Result<Child> {
    Command::new(std::env::current_exe()?).arg("mute").stdin(Stdio::null()).spawn()
}

fn hang() -> ! {
    std::thread::sleep(std::time::Duration::from_secs(1000));
    exit(1)
}

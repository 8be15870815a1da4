//! Boards and paragraphs for people to read.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use fourline_core::text::Numbering;

use crate::{Cell, Explanation, Game, Mark, MarkKind, Passage, Picture, Player, Rules};

const WIDTH: usize = 79;

#[derive(Clone, Copy)]
pub(super) struct Screen {
    pub is_terminal: bool,
    is_ascii: bool,
}

fn locale_is_utf8() -> bool {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    locale.is_none_or(|locale| locale.to_ascii_lowercase().replace('-', "").contains("utf8"))
}

impl Screen {
    pub fn new(is_ascii: bool) -> Screen {
        Screen { is_terminal: io::stdout().is_terminal(), is_ascii: is_ascii || !locale_is_utf8() }
    }

    /// The same screen, with X and O for discs.
    pub fn in_ascii(self) -> Screen {
        Screen { is_ascii: true, ..self }
    }

    /// Colours are left out for a pipe, and under `NO_COLOR`.
    pub fn say(self, text: impl Display) -> io::Result<()> {
        writeln!(anstream::stdout(), "{text}")
    }

    pub fn wrap(self, text: &str) -> String {
        textwrap::fill(text, WIDTH)
    }

    /// The first and the second player's. The shapes differ, so that colour is never needed.
    pub fn symbols(self, rules: Rules) -> [&'static str; 2] {
        if self.is_ascii || rules == Rules::TIC_TAC_TOE { ["X", "O"] } else { ["●", "◇"] }
    }

    fn disc(self, rules: Rules, owner: Player) -> String {
        let style = Style::new().bold().fg_color(Some([AnsiColor::Red, AnsiColor::Yellow][owner.index()].into()));
        format!("{style}{}{style:#}", self.symbols(rules)[owner.index()])
    }

    fn empty_cell(self) -> &'static str {
        if self.is_ascii { "." } else { "·" }
    }

    /// The last move is in round brackets, and a winning line in square ones.
    pub fn board(self, game: &Game) -> String {
        let state = game.state();
        let last = game.played().next_back().map(|(before, choice)| before.cell_of(choice));
        let winning = state.winning_cells();
        let draw = |column, row| {
            let Some(owner) = state.disc(column, row) else { return format!(" {} ", self.empty_cell()) };
            let (open, close) = match winning.contains(&Cell { column, row }) {
                true => ('[', ']'),
                false if last == Some(Cell { column, row }) => ('(', ')'),
                false => (' ', ' '),
            };
            format!("{open}{}{close}", self.disc(state.rules(), owner))
        };
        format!("\n{}", state.diagram(Numbering::FromOne, draw))
    }

    /// The same with the letters and the rows by which the coach names cells. The last move is in square brackets.
    pub fn labelled_board(self, game: &Game) -> String {
        let last = game.played().next_back().map(|(before, choice)| Mark {
            cell: before.cell_of(choice),
            player: before.side_to_move(),
            kind: MarkKind::Line,
        });
        let picture = Picture { state: *game.state(), marks: Vec::from_iter(last) };
        format!("\n{}\n", self.diagram(&Passage { sentences: Vec::new(), pictures: vec![picture] }))
    }

    /// The marked boards, and the words.
    pub fn passage(self, passage: &Passage) -> String {
        format!("{}\n\n{}", self.diagram(passage), self.wrap(&passage.text()))
    }

    fn diagram(self, passage: &Passage) -> String {
        let rules = passage.pictures.first().map_or(Rules::STANDARD, |picture| picture.state.rules());
        let [first, second] = [Player::First, Player::Second].map(|owner| self.disc(rules, owner));
        passage.diagram([&first, &second], self.empty_cell())
    }

    pub fn explanation(self, explanation: &Explanation) -> String {
        self.passage(&explanation.summary(self.symbols(explanation.state().rules())))
    }
}

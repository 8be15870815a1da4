//! A `fourline_position` is a [`Game`].

use std::ffi::c_char;

use fourline::{Game, MoveError, Outcome, Player, Rules};

use crate::arguments::{Out, Text, array, boxed, c_string, given, hand_over};
use crate::status::{Status, guarded};

#[repr(C)]
struct Facts {
    width: i32,
    height: i32,
    connect: i32,
    move_count: i32,
    plies: i32,
    player: i32,
    is_over: i32,
    winner: i32,
}

#[unsafe(no_mangle)]
extern "C" fn fourline_position_new(text: Text, board: Text, position: Out<*mut Game>) -> Status {
    hand_over("position", position, || {
        let rules = board.read("board")?.map_or(Ok(Rules::STANDARD), str::parse);
        let rules = rules.map_err(|cause| Status::BadPosition.because(cause))?;
        let game = Game::parse(rules, given("text", text.read("text")?)?);
        game.map(boxed).map_err(|cause| Status::BadPosition.because(cause))
    })
}

#[unsafe(no_mangle)]
extern "C" fn fourline_position_copy(position: Option<&Game>, copy: Out<*mut Game>) -> Status {
    hand_over("copy", copy, || Ok(boxed(given("position", position)?.clone())))
}

#[unsafe(no_mangle)]
extern "C" fn fourline_position_free(_position: Option<Box<Game>>) {}

#[unsafe(no_mangle)]
extern "C" fn fourline_position_play(position: Option<&mut Game>, choice: i32) -> Status {
    guarded(|| {
        given("position", position)?.play(usize::try_from(choice).unwrap_or(usize::MAX)).map_err(|cause| {
            let status = if cause == MoveError::GameOver { Status::GameOver } else { Status::IllegalMove };
            status.because(format_args!("cannot play {choice}: {cause}"))
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn fourline_position_undo(position: Option<&mut Game>) -> Status {
    guarded(|| {
        let undone = given("position", position)?.undo();
        undone.map(drop).ok_or_else(|| Status::IllegalMove.because("there is no move to take back"))
    })
}

#[unsafe(no_mangle)]
extern "C" fn fourline_position_facts(position: Option<&Game>, facts: Out<Facts>) -> Status {
    guarded(|| {
        let state = given("position", position)?.state();
        let rules = state.rules();
        given("facts", facts)?.write(Facts {
            width: rules.shape().0 as i32,
            height: rules.shape().1 as i32,
            connect: rules.connect() as i32,
            move_count: rules.move_count() as i32,
            plies: state.plies() as i32,
            player: state.side_to_move().number().into(),
            is_over: state.outcome().is_some().into(),
            winner: state.outcome().and_then(Outcome::winner).map_or(0, Player::number).into(),
        });
        Ok(())
    })
}

/// # Safety
///
/// `cells` is null, or has room for `capacity` items.
#[unsafe(no_mangle)]
unsafe extern "C" fn fourline_position_cells(position: Option<&Game>, cells: *mut u8, capacity: usize) -> Status {
    guarded(|| {
        let owners = given("position", position)?.state().to_cells();
        // SAFETY: the caller promises it.
        let cells = unsafe { array("cells", cells, capacity, owners.len()) }?;
        for (cell, owner) in cells.iter_mut().zip(owners) {
            cell.write(owner.map_or(0, Player::number));
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn fourline_position_text(position: Option<&Game>, text: Out<*mut c_char>) -> Status {
    hand_over("text", text, || Ok(c_string(&given("position", position)?.to_string()).into_raw()))
}

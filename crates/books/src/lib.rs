//! Fourline's books for boards other than 7x6, as bytes. Each holds a strategy for lines of four. Programs depend on the
//! crate `fourline`.
//!
//! They have a crate of their own, since the registry limits a crate's size.

macro_rules! books {
    ($(($width:literal, $height:literal)),* $(,)?) => {
        /// The width and the height of each board that has a book.
        pub const BOARDS: &[(usize, usize)] = &[$(($width, $height)),*];

        /// Their books, in the same order.
        pub static BOOKS: [&[u8]; BOARDS.len()] = [$(include_bytes!(concat!($width, "x", $height, ".book"))),*];
    };
}

books! {
    (5, 7), (5, 8), (5, 9), (5, 10),
    (6, 5), (6, 7), (6, 8), (6, 9), (6, 10),
    (7, 4), (7, 5), (7, 7), (7, 8),
    (8, 4), (8, 5), (8, 6), (8, 7), (8, 8),
    (9, 4), (9, 5), (9, 6), (9, 7),
    (10, 4),
}

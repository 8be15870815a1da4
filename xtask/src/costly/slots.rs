//! A place for each position of one ply, so that a plain array can hold a fact about each.

use fourline_core::internals::{discs_of, position_of_discs};
use fourline_core::{BoardSize, Position};

/// The slots of one ply. They go by *shape*, which is the heights of the columns, and then by *colouring*, which has a
/// bit for each disc, up each column from the left, that is set for the mover's. Mirror images share a shape.
pub struct Slots {
    pub size: BoardSize,
    pub ply: u32,
    /// The filled cells of each shape.
    shapes: Vec<u64>,
    /// By the heights as the digits of a number.
    place_of_shape: Vec<u32>,
    colourings: Vec<u32>,
    place_of_colouring: Vec<u32>,
}

impl Slots {
    /// The board must fit in 64 bits.
    pub fn new(size: BoardSize, ply: u32) -> Slots {
        let colourings: Vec<u32> = (0..1 << ply).filter(|bits: &u32| bits.count_ones() == ply / 2).collect();
        let mut place_of_colouring = vec![0; 1 << ply];
        for (place, &colouring) in (0..).zip(&colourings) {
            place_of_colouring[colouring as usize] = place;
        }

        let stride = size.height() + 1;
        let mut shapes = Vec::new();
        let mut place_of_shape = vec![u32::MAX; stride.pow(size.width() as u32)];
        for (number, place) in place_of_shape.iter_mut().enumerate() {
            let heights = (0..size.width()).map(|column| number / stride.pow(column as u32) % stride);
            if heights.clone().sum::<usize>() == ply as usize && heights.clone().le(heights.clone().rev()) {
                *place = shapes.len() as u32;
                shapes.push(heights.enumerate().map(|(column, height)| ((1 << height) - 1) << (column * stride)).sum());
            }
        }
        Slots { size, ply, shapes, place_of_shape, colourings, place_of_colouring }
    }

    pub fn shapes(&self) -> usize {
        self.shapes.len()
    }

    pub fn per_shape(&self) -> usize {
        self.colourings.len()
    }

    pub fn count(&self) -> usize {
        self.shapes() * self.per_shape()
    }

    /// The position in a slot, unless the mover would have a line.
    pub fn position(&self, slot: usize) -> Option<Position> {
        let filled = self.shapes[slot / self.per_shape()];
        let mut colouring = u64::from(self.colourings[slot % self.per_shape()]);
        let mut mover = 0;
        for (shift, height) in self.columns(filled) {
            mover |= (colouring & ((1 << height) - 1)) << shift;
            colouring >>= height;
        }
        position_of_discs(self.size, mover, filled)
    }

    /// The slot of a position of this ply, or of its mirror image.
    pub fn of(&self, position: &Position) -> usize {
        self.unmirrored(position).or_else(|| self.unmirrored(&position.mirrored())).expect("the ply is this one")
    }

    /// Whichever of a position and its mirror image has the earlier slot.
    pub fn first(&self, position: &Position) -> Position {
        let pair = [*position, position.mirrored()];
        pair.into_iter().min_by_key(|position| self.unmirrored(position).unwrap_or(usize::MAX)).unwrap_or(*position)
    }

    fn unmirrored(&self, position: &Position) -> Option<usize> {
        let (mover, filled) = discs_of(position);
        let mut number = 0;
        let mut colouring = 0;
        for (shift, height) in self.columns(filled).rev() {
            number = number * (self.size.height() + 1) + height as usize;
            colouring = colouring << height | (mover >> shift) & ((1 << height) - 1);
        }
        let shape = Some(self.place_of_shape[number]).filter(|&place| place != u32::MAX)?;
        Some(shape as usize * self.per_shape() + self.place_of_colouring[colouring as usize] as usize)
    }

    /// Each column's first bit, and its height.
    fn columns(&self, filled: u64) -> impl DoubleEndedIterator<Item = (usize, u32)> {
        let stride = self.size.height() + 1;
        (0..self.size.width()).map(move |column| (column * stride, (filled >> (column * stride)).trailing_ones()))
    }
}

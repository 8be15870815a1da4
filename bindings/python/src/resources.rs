//! What an analyzer or an engine is made with, and pickled as.

use std::path::PathBuf;
use std::sync::Arc;

use fourline::{Analyzer, Book};
use pyo3::prelude::*;

use crate::{Whole, refused};

#[derive(Clone, FromPyObject, IntoPyObject)]
pub enum BookChoice {
    Embedded(bool),
    File(PathBuf),
}

#[derive(Clone)]
pub struct Resources {
    pub threads: Option<usize>,
    pub megabytes: usize,
    pub book: BookChoice,
    /// The book's file as it was read, for engines that are made later.
    own_book: Option<Arc<Book>>,
}

impl Resources {
    pub fn new(threads: Option<Whole>, hash: Whole, book: BookChoice) -> PyResult<Resources> {
        let threads = threads.map(|threads| threads.within("threads", 1, 1 << 16)).transpose()?;
        let megabytes = hash.within("hash", 1, 1 << 20)?;
        let own_book = match &book {
            BookChoice::Embedded(_) => None,
            BookChoice::File(path) => Some(Arc::new(
                Book::open(path).map_err(|cause| refused(format_args!("cannot use {}: {cause}", path.display())))?,
            )),
        };
        Ok(Resources { threads, megabytes, book, own_book })
    }

    pub fn give_to(&self, analyzer: &mut Analyzer) {
        analyzer.set_uses_books(!matches!(self.book, BookChoice::Embedded(false)));
        analyzer.set_book(self.own_book.as_deref().cloned());
        analyzer.set_threads(self.threads.unwrap_or(usize::MAX));
    }
}

//! A table that grows: a file being written, or an open pipe.

use super::column::Kind;
use super::frame::Table;
use super::options::ReadOptions;
use super::read::{
    Container, complete_lines, gunzip_arrived, make_room, name_of, open_file, read_source,
    read_table, unreadable,
};
use super::storage::Budget;
use crate::error::{Error, Result};
use crate::signals::Hold;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};
use std::thread;
use std::time::SystemTime;

/// So many bytes at each end of a file are compared, to tell growth from rewriting.
const COMPARED_BYTES: usize = 4096;
/// A pipe is read in blocks of this many bytes.
const BLOCK: usize = 64 << 10;
/// The most blocks that wait, and that one poll takes, so that a fast writer cannot hold it up.
const MOST_BLOCKS: usize = 256;
/// Fewer labelled rows than this, with no header, are settings such as `Gain,10`.
const FEWEST_LABELLED_ROWS: usize = 5;

pub struct Followed {
    /// Every row so far.
    pub table: Table,
    /// The rows do not continue the last table: the file was truncated or replaced.
    pub restarted: bool,
}

pub struct Follower {
    name: String,
    options: ReadOptions,
    feed: Feed,
    bytes: Vec<u8>,
    /// How many of the bytes have been read as a table.
    bytes_read: usize,
    /// The column names of the last table delivered.
    names: Option<Vec<String>>,
    /// The file has been rewritten since then.
    is_rewritten: bool,
}

enum Feed {
    /// Opened by name at each change, which follows a rotation to the new file.
    File {
        path: PathBuf,
        seen: Option<FileState>,
    },
    Pipe(Receiver<Result<Vec<u8>>>),
    Closed,
}

#[derive(Clone, Copy, PartialEq)]
struct FileState {
    size: u64,
    modified: Option<SystemTime>,
}

/// What has become of the bytes that were taken in earlier.
#[derive(PartialEq)]
enum Earlier {
    Kept,
    Replaced,
}

impl Follower {
    pub fn new(path: &Path, options: &ReadOptions) -> Result<Self> {
        let feed = if path == Path::new("-") {
            Feed::pipe(Box::new(|| Ok(Box::new(io::stdin()))))?
        } else if path.is_file() {
            open_file(path)?;
            Feed::File {
                path: path.into(),
                seen: None,
            }
        } else if path.exists() && !path.is_dir() {
            // Opening a FIFO waits for its writer, so the thread does that too.
            let path = path.to_owned();
            Feed::pipe(Box::new(|| Ok(Box::new(File::open(path)?))))?
        } else {
            let example = io::Cursor::new(read_source(path, options)?);
            Feed::pipe(Box::new(|| Ok(Box::new(example))))?
        };
        Ok(Self {
            name: name_of(path),
            options: options.clone(),
            feed,
            bytes: Vec::new(),
            bytes_read: 0,
            names: None,
            is_rewritten: false,
        })
    }

    /// The whole table, if complete lines have arrived since the last call. Never waits.
    pub fn poll(&mut self) -> Result<Option<Followed>> {
        if self.ended() {
            return Ok(None);
        }
        self.take_in().map_err(|error| error.within(&self.name))?;
        let table = if self.ended() {
            self.read_all()?
        } else {
            self.read_complete_lines()?
        };
        Ok(table.map(|table| self.deliver(table)))
    }

    /// Whether the pipe has closed and all of it has been delivered. A file never ends.
    pub fn ended(&self) -> bool {
        matches!(self.feed, Feed::Closed)
    }

    fn take_in(&mut self) -> Result<()> {
        if self.feed.take_in(&mut self.bytes, &self.options)? == Earlier::Replaced {
            self.bytes_read = 0;
            self.is_rewritten = true;
        }
        Ok(())
    }

    /// A pipe that ends without ever having given a table is an error.
    fn read_all(&self) -> Result<Option<Table>> {
        // Only now is a gzip that is cut short a fault.
        if self.bytes.len() == self.bytes_read && self.names.is_some() && !self.is_packed() {
            return Ok(None);
        }
        Table::from_bytes(&self.name, &self.bytes, &self.options).map(Some)
    }

    fn read_complete_lines(&mut self) -> Result<Option<Table>> {
        let length = complete_lines(&self.bytes, &self.options);
        if length == self.bytes_read {
            return Ok(None);
        }
        self.bytes_read = length;
        let table = if self.is_packed() {
            let lines = gunzip_arrived(&self.bytes, &self.options);
            let lines = lines.map_err(|error| error.within(&self.name))?;
            read_table(&self.name, &lines, &self.options)?
        } else {
            read_table(&self.name, &self.bytes[..length], &self.options)?
        };
        Ok(table.filter(is_past_preamble))
    }

    fn is_packed(&self) -> bool {
        Container::of(&self.bytes) == Container::Gzip
    }

    fn deliver(&mut self, table: Table) -> Followed {
        let names: Vec<String> = table.column_names().map(String::from).collect();
        let restarted = match &self.names {
            Some(earlier) => self.is_rewritten || *earlier != names,
            None => false,
        };
        self.names = Some(names);
        self.is_rewritten = false;
        Followed { table, restarted }
    }
}

/// Words alone, or a few settings, are a preamble whose rows are still to come.
fn is_past_preamble(table: &Table) -> bool {
    let columns = table.columns();
    let is_settings = !table.origin().has_header()
        && columns[0].kind() == Kind::Text
        && table.rows() < FEWEST_LABELLED_ROWS;
    !is_settings
        && columns
            .iter()
            .any(|column| column.present().next().is_some())
}

type OpenStream = Box<dyn FnOnce() -> io::Result<Box<dyn Read>> + Send>;

impl Feed {
    /// Reads a stream on a thread of its own, which ends with the stream or with the feed.
    fn pipe(open: OpenStream) -> Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(MOST_BLOCKS);
        let _inherited = Hold::begin();
        let reader = thread::Builder::new().spawn(move || {
            if let Err(error) = forward(open, &sender) {
                sender.send(Err(unreadable(&error))).ok();
            }
        });
        reader.map_err(|error| Error::no_thread(&error))?;
        Ok(Self::Pipe(receiver))
    }

    /// Brings `bytes` up to date.
    fn take_in(&mut self, bytes: &mut Vec<u8>, options: &ReadOptions) -> Result<Earlier> {
        match self {
            Self::File { path, seen } => return take_in_file(path, seen, bytes, options),
            Self::Pipe(receiver) => {
                if !take_in_blocks(receiver, bytes, Budget::new(options.max_memory))? {
                    *self = Self::Closed;
                }
            }
            Self::Closed => {}
        }
        Ok(Earlier::Kept)
    }
}

fn forward(open: OpenStream, sender: &SyncSender<Result<Vec<u8>>>) -> io::Result<()> {
    let mut stream = open()?;
    let mut block = vec![0; BLOCK];
    loop {
        let length = match stream.read(&mut block) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            length => length?,
        };
        if length == 0 || sender.send(Ok(block[..length].to_vec())).is_err() {
            return Ok(());
        }
    }
}

/// Returns whether the pipe is still open.
fn take_in_blocks(
    receiver: &Receiver<Result<Vec<u8>>>,
    bytes: &mut Vec<u8>,
    budget: Budget,
) -> Result<bool> {
    for _ in 0..MOST_BLOCKS {
        match receiver.try_recv() {
            Ok(block) => {
                let block = block?;
                make_room(bytes, block.len(), budget)?;
                bytes.extend(block);
            }
            Err(TryRecvError::Empty) => break,
            Err(TryRecvError::Disconnected) => return Ok(false),
        }
    }
    Ok(true)
}

/// During a rotation there is no file for a moment, which changes nothing.
fn take_in_file(
    path: &Path,
    seen: &mut Option<FileState>,
    bytes: &mut Vec<u8>,
    options: &ReadOptions,
) -> Result<Earlier> {
    let Ok(metadata) = fs::metadata(path) else {
        return Ok(Earlier::Kept);
    };
    let state = FileState {
        size: metadata.len(),
        modified: metadata.modified().ok(),
    };
    if *seen == Some(state) {
        return Ok(Earlier::Kept);
    }
    let growth = (state.size as usize).saturating_sub(bytes.len());
    make_room(bytes, growth, Budget::new(options.max_memory))?;
    match catch_up(path, bytes) {
        Ok(earlier) => {
            *seen = Some(state);
            Ok(earlier)
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Earlier::Kept),
        Err(error) => Err(unreadable(&error)),
    }
}

/// Makes `bytes` the contents of the file, reading only what is new if it has merely grown.
fn catch_up(path: &Path, bytes: &mut Vec<u8>) -> io::Result<Earlier> {
    let mut file = File::open(path)?;
    let length = bytes.len().min(COMPARED_BYTES);
    let mut earlier = Earlier::Kept;
    for start in [0, bytes.len() - length] {
        let mut found = Vec::new();
        file.seek(SeekFrom::Start(start as u64))?;
        file.by_ref().take(length as u64).read_to_end(&mut found)?;
        if found != bytes[start..start + length] {
            earlier = Earlier::Replaced;
        }
    }
    if earlier == Earlier::Replaced {
        bytes.clear();
        file.rewind()?;
    }
    file.read_to_end(bytes)?;
    Ok(earlier)
}

//! A table that grows: a file being written, or an open pipe.

use super::{Column, Kind, ReadOptions, Table, load, memory, read_source, source};
use crate::Result;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::{fs, thread, time::SystemTime};

/// How much of each end of a file is compared to tell growth from rewriting.
const COMPARED: usize = 4096;

pub(crate) struct Followed {
    /// Every row so far.
    pub table: Table,
    /// The rows do not continue the last table: the file was truncated or replaced.
    pub restarted: bool,
}

pub(crate) struct Follower {
    name: String,
    options: ReadOptions,
    feed: Feed,
    bytes: Vec<u8>,
    /// How many of the bytes have been read as a table.
    read: usize,
    /// The column names of the last table delivered.
    names: Option<Vec<String>>,
    restarted: bool,
}

enum Feed {
    /// Opened by name at each change, which follows a rotation to the new file.
    File {
        path: PathBuf,
        seen: Option<(u64, Option<SystemTime>)>,
    },
    Pipe(Receiver<Result<Vec<u8>>>),
    Closed,
}

impl Follower {
    pub(crate) fn new(path: &Path, options: &ReadOptions) -> Result<Self> {
        let name = source::name_of(path);
        let mut bytes = Vec::new();
        let feed = if path == Path::new("-") {
            gather(|| Ok(io::stdin()))
        } else if path.is_file() {
            source::open(path)?;
            Feed::File {
                path: path.into(),
                seen: None,
            }
        } else if path.exists() && !path.is_dir() {
            // Opening a FIFO waits for its writer, so the thread does that too.
            let path = path.to_owned();
            gather(move || fs::File::open(path))
        } else {
            bytes = read_source(path, options)?;
            gather(|| Ok(io::empty()))
        };
        Ok(Self {
            name,
            options: options.clone(),
            feed,
            bytes,
            read: 0,
            names: None,
            restarted: false,
        })
    }

    /// The whole table, if complete lines have arrived since the last call. Never waits.
    pub(crate) fn poll(&mut self) -> Result<Option<Followed>> {
        let was_open = !self.ended();
        self.take_in().map_err(|error| error.within(&self.name))?;
        let just_ended = was_open && self.ended();
        let complete = if self.ended() {
            self.bytes.len()
        } else {
            complete_lines(&self.bytes)
        };
        if complete == self.read && !(just_ended && self.names.is_none()) {
            return Ok(None);
        }
        self.read = complete;
        let table = if self.ended() {
            Some(Table::from_bytes(&self.name, &self.bytes, &self.options)?)
        } else {
            load::table(&self.name, &self.bytes[..complete], &self.options)?
                .filter(is_past_preamble)
        };
        Ok(table.map(|table| {
            let names: Vec<_> = table
                .columns()
                .iter()
                .map(|column| column.name().to_owned())
                .collect();
            let rewritten = std::mem::take(&mut self.restarted);
            let restarted = self
                .names
                .replace(names.clone())
                .is_some_and(|earlier| rewritten || earlier != names);
            Followed { table, restarted }
        }))
    }

    /// Whether the pipe has closed and all of it has been delivered. A file never ends.
    pub(crate) fn ended(&self) -> bool {
        matches!(self.feed, Feed::Closed)
    }

    fn take_in(&mut self) -> Result<()> {
        match &mut self.feed {
            Feed::Closed => {}
            Feed::Pipe(receiver) => {
                // A bounded number of blocks, so that a fast writer cannot hold up the caller.
                for _ in 0..256 {
                    match receiver.try_recv() {
                        Ok(block) => self.bytes.extend(block?),
                        Err(TryRecvError::Empty) => break,
                        Err(TryRecvError::Disconnected) => {
                            self.feed = Feed::Closed;
                            break;
                        }
                    }
                }
            }
            Feed::File { path, seen } => {
                // During a rotation there is no file for a moment.
                let Ok(metadata) = fs::metadata(&path) else {
                    return Ok(());
                };
                let state = Some((metadata.len(), metadata.modified().ok()));
                if *seen != state {
                    memory::check(metadata.len(), &self.options)?;
                    match catch_up(path, &mut self.bytes) {
                        Ok(true) => {}
                        Ok(false) => (self.read, self.restarted) = (0, true),
                        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
                        Err(error) => return Err(source::unreadable(&error)),
                    }
                    *seen = state;
                }
            }
        }
        memory::check(self.bytes.len() as u64, &self.options)
    }
}

/// Words alone, or a few settings such as `Gain,10`, are a preamble whose rows are still to come.
fn is_past_preamble(table: &Table) -> bool {
    let is_settings =
        !table.origin.has_header() && table.columns[0].kind() == Kind::Text && table.rows() < 5;
    !is_settings
        && table
            .columns
            .iter()
            .flat_map(Column::values)
            .any(|value| !value.is_nan())
}

/// Makes `bytes` the contents of the file, and returns whether it merely grew.
fn catch_up(path: &Path, bytes: &mut Vec<u8>) -> io::Result<bool> {
    let mut file = fs::File::open(path)?;
    let length = bytes.len().min(COMPARED);
    let mut grew = true;
    for start in [0, bytes.len() - length] {
        let mut found = Vec::new();
        file.seek(SeekFrom::Start(start as u64))?;
        file.by_ref().take(length as u64).read_to_end(&mut found)?;
        grew &= found == bytes[start..start + length];
    }
    if !grew {
        bytes.clear();
        file.rewind()?;
    }
    file.read_to_end(bytes)?;
    Ok(grew)
}

/// The length up to the last line end.
fn complete_lines(bytes: &[u8]) -> usize {
    if bytes.starts_with(b"\x1f\x8b") || super::sheet::is_workbook(bytes) {
        return bytes.len();
    }
    let is_utf16le = bytes.starts_with(b"\xff\xfe") || bytes.get(1) == Some(&0);
    if is_utf16le {
        return bytes
            .chunks_exact(2)
            .rposition(|unit| matches!(unit, b"\n\0" | b"\r\0"))
            .map_or(0, |at| 2 * at + 2);
    }
    memchr::memrchr2(b'\n', b'\r', bytes).map_or(0, |at| at + 1)
}

/// Reads a stream on a thread of its own, which ends with the stream or with the follower.
fn gather<R: Read>(open: impl FnOnce() -> io::Result<R> + Send + 'static) -> Feed {
    let (sender, receiver) = mpsc::sync_channel(256);
    thread::spawn(move || {
        let forward = || -> io::Result<()> {
            let (mut stream, mut block) = (open()?, vec![0; 1 << 16]);
            loop {
                match stream.read(&mut block) {
                    Ok(length)
                        if length == 0 || sender.send(Ok(block[..length].to_vec())).is_err() =>
                    {
                        return Ok(());
                    }
                    Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
                    _ => {}
                }
            }
        };
        if let Err(error) = forward() {
            sender.send(Err(source::unreadable(&error))).ok();
        }
    });
    Feed::Pipe(receiver)
}

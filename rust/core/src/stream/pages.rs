//! Levels in a temporary file, to be read back a page at a time.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, mpsc};
use std::time::Duration;

use crate::count::Levels;
use crate::input::Key;
use crate::machine::Watcher;
use crate::{Error, Result};

pub struct Pages {
    file: Mutex<File>,
    levels_read: AtomicUsize,
    stopped: AtomicBool,
}

pub struct Page {
    pub first_key: Key,
    pub len: usize,
    bytes: Range<u64>,
    /// With distinct scores nearly every weight is 0 or 1, and a byte holds it.
    weight_size: usize,
    has_squares: bool,
}

impl Pages {
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::options().read(true).append(true).create_new(true).open(path);
        let (levels_read, stopped) = Default::default();
        Ok(Self { file: Mutex::new(file.map_err(explain)?), levels_read, stopped })
    }

    /// Some levels, at least one, as a page.
    pub fn write(&self, levels: &Levels, range: Range<usize>) -> Result<Page> {
        let pairs = || [&levels.weights].into_iter().chain(&levels.squares);
        let columns = || pairs().flatten().map(|column| &column[range.clone()]);
        let are_small = columns().flatten().all(|&weight| f64::from(weight as u8) == weight);
        let mut bytes = bytemuck::cast_slice(&levels.keys[range.clone()]).to_vec();
        for column in columns() {
            if are_small {
                bytes.extend(column.iter().map(|&weight| weight as u8));
            } else {
                bytes.extend_from_slice(bytemuck::cast_slice(column));
            }
        }
        let mut file = self.file();
        let start = file.seek(SeekFrom::End(0)).map_err(explain)?;
        file.write_all(&bytes).map_err(explain)?;
        Ok(Page {
            first_key: levels.keys[range.start],
            len: range.len(),
            bytes: start..start + bytes.len() as u64,
            weight_size: if are_small { 1 } else { size_of::<f64>() },
            has_squares: levels.squares.is_some(),
        })
    }

    pub fn read(&self, page: &Page) -> Result<Levels> {
        if self.stopped.load(Relaxed) {
            return Err(Error::Interrupted);
        }
        let mut bytes = vec![0; (page.bytes.end - page.bytes.start) as usize];
        let mut file = self.file();
        file.seek(SeekFrom::Start(page.bytes.start)).map_err(explain)?;
        file.read_exact(&mut bytes).map_err(explain)?;
        drop(file);
        self.levels_read.fetch_add(page.len, Relaxed);

        let (keys, weights) = bytes.split_at(page.len * size_of::<Key>());
        let column = |index: usize| {
            let size = page.len * page.weight_size;
            let bytes = &weights[index * size..][..size];
            match page.weight_size {
                1 => bytes.iter().map(|&weight| f64::from(weight)).collect(),
                _ => bytemuck::pod_collect_to_vec(bytes),
            }
        };
        Ok(Levels {
            keys: bytemuck::pod_collect_to_vec(keys),
            weights: [0, 1].map(column),
            squares: page.has_squares.then(|| [2, 3].map(column)),
        })
    }

    /// Runs work that reads these pages. The watcher is told of the levels read, and can stop it.
    pub fn watched<T: Send>(
        &self,
        watcher: Watcher,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        self.levels_read.store(0, Relaxed);
        let (sender, answer) = mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(move || sender.send(work()).is_ok());
            loop {
                match answer.recv_timeout(Duration::from_millis(100)) {
                    Ok(answer) => return answer,
                    Err(mpsc::RecvTimeoutError::Disconnected) => return Err(Error::Interrupted),
                    Err(mpsc::RecvTimeoutError::Timeout) => {
                        watcher(self.levels_read.swap(0, Relaxed) as f64)
                            .inspect_err(|_| self.stopped.store(true, Relaxed))?;
                    }
                }
            }
        })
    }

    fn file(&self) -> MutexGuard<'_, File> {
        self.file.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}

fn explain(error: io::Error) -> Error {
    Error::Input(format!(
        "A temporary file failed: {error}. Free some disk space, or set TMPDIR to a folder that has more."
    ))
}

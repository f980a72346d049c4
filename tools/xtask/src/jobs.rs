//! Runs many test processes, several at a time.

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Mutex, mpsc};
use std::thread;

use anyhow::{Context, Result};

pub struct Finished {
    pub status: ExitStatus,
    /// Both of its streams.
    pub output: String,
}

impl Finished {
    pub fn timed_out(&self) -> bool {
        self.status.signal() == Some(libc::SIGALRM)
    }
}

/// Runs `command` to its end, or for `seconds`.
pub fn run(mut command: Command, seconds: u32) -> Result<Finished> {
    let (mut reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    // SAFETY: the closure makes one system call, which is safe after a fork. The alarm outlasts `exec`.
    unsafe {
        command.pre_exec(move || {
            libc::alarm(seconds);
            Ok(())
        })
    };
    let mut child = command.spawn().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    // It holds the pipe open.
    drop(command);
    let mut output = Vec::new();
    reader.read_to_end(&mut output)?;
    Ok(Finished { status: child.wait()?, output: String::from_utf8_lossy(&output).into() })
}

/// Shares `items` among `threads` threads, each with the worker that `start` makes for it. Reports each result as it comes.
pub fn share<'a, T: Sync, R: Send, Worker: FnMut(&'a T) -> Result<R>>(
    items: &'a [T],
    threads: NonZeroUsize,
    start: impl Fn() -> Result<Worker> + Sync,
    report: impl FnMut(R),
) -> Result<()> {
    let waiting = Mutex::new(items.iter());
    let next = || waiting.lock().expect("nothing panics under this lock").next();
    let (sender, finished) = mpsc::channel();
    thread::scope(|scope| {
        let job = |sender: mpsc::Sender<R>| {
            let mut work = start()?;
            while let Some(item) = next() {
                sender.send(work(item)?).expect("results are read until every job ends");
            }
            Ok(())
        };
        let senders = std::iter::repeat_n(sender, threads.get().min(items.len()));
        let threads: Vec<_> = senders.map(|sender| scope.spawn(move || job(sender))).collect();
        finished.into_iter().for_each(report);
        threads.into_iter().try_for_each(|thread| thread.join().expect("a job panicked"))
    })
}

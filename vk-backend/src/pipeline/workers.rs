//! The threads that compile while the program goes on. They start when there is first work for them.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use super::Workshop;
use crate::host;

/// Programs link their shaders in one burst, which a few threads keep up with. One core is left to the program.
const MAX_THREADS: usize = 4;

type Job = Box<dyn FnOnce(&Workshop) + Send>;

#[derive(Clone, Copy)]
pub(crate) enum Urgency {
    /// A draw may have to wait for it.
    Soon,
    /// It only makes later frames quicker.
    Eventually,
}

#[derive(Default)]
struct Board {
    /// By [`Urgency`].
    jobs: [VecDeque<Job>; 2],
    threads: Vec<JoinHandle<()>>,
    busy: usize,
    is_resting: bool,
    is_stopped: bool,
}

struct Shared {
    workshop: Arc<Workshop>,
    board: Mutex<Board>,
    changed: Condvar,
}

pub(crate) struct Workers(Arc<Shared>);

impl Workers {
    pub fn new(workshop: &Arc<Workshop>) -> Self {
        Self(Arc::new(Shared { workshop: workshop.clone(), board: Mutex::default(), changed: Condvar::new() }))
    }

    /// Has `job` done on another thread. It may never be, so nothing must wait for it to begin.
    pub fn order(&self, urgency: Urgency, job: impl FnOnce(&Workshop) + Send + 'static) {
        let mut board = self.0.board();
        if board.is_stopped {
            return;
        }
        board.jobs[urgency as usize].push_back(Box::new(job));
        board.is_resting = false;
        let wanted = board.busy + board.jobs[Urgency::Soon as usize].len();
        if board.threads.len() < wanted.clamp(1, max_threads()) {
            let shared = self.0.clone();
            board.threads.extend(host::spawn("arbvk-compiler", move || shared.work()));
        }
        self.0.changed.notify_all();
    }

    /// How many jobs are being done or are about to be.
    pub fn backlog(&self) -> usize {
        let board = self.0.board();
        board.busy + board.jobs.iter().filter(|_| !board.is_resting).map(VecDeque::len).sum::<usize>()
    }

    /// Waits until the threads have left the driver. They stay out until the next order.
    pub fn rest(&self) {
        let mut board = self.0.board();
        board.is_resting = true;
        drop(self.0.changed.wait_while(board, |board| board.busy > 0));
    }

    /// Drops the jobs that have not begun, and ends the threads.
    pub fn stop(&self) {
        let mut board = self.0.board();
        let Board { threads, jobs, .. } =
            std::mem::replace(&mut *board, Board { is_stopped: true, ..Board::default() });
        drop((board, jobs));
        self.0.changed.notify_all();
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.stop();
    }
}

fn max_threads() -> usize {
    (host::cores() - 1).clamp(1, MAX_THREADS)
}

impl Shared {
    fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut board = self.board();
        while !board.is_stopped {
            let is_working = !board.is_resting;
            let Some(job) = board.jobs.iter_mut().filter(|_| is_working).find_map(VecDeque::pop_front) else {
                board = self.changed.wait(board).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            board.busy += 1;
            drop(board);
            // A panic must not leave `rest` waiting.
            let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| job(&self.workshop)));
            board = self.board();
            board.busy = board.busy.saturating_sub(1);
            self.changed.notify_all();
        }
    }
}

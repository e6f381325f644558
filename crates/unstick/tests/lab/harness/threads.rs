//! Work that a test does side by side.

use std::{sync::mpsc, thread, time::Duration};

pub fn at_once<T: Sync, R: Send>(items: &[T], work: impl Fn(usize, &T) -> R + Sync) -> Vec<R> {
    thread::scope(|scope| {
        let work = &work;
        let started = items.iter().enumerate().map(|(n, item)| scope.spawn(move || work(n, item)));
        started.collect::<Vec<_>>().into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

/// Repeats `busy` on another thread for as long as `work` takes.
pub fn meanwhile<R>(busy: impl Fn() + Sync, work: impl FnOnce() -> R) -> R {
    let (done, is_done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let busy = &busy;
        scope.spawn(move || {
            while is_done.recv_timeout(Duration::from_millis(500))
                == Err(mpsc::RecvTimeoutError::Timeout)
            {
                busy();
            }
        });
        let _done = done;
        work()
    })
}

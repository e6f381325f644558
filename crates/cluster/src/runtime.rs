//! Starting tasks, and ending them.

use std::io;

use tokio::task::JoinError;

/// Runs `work` to its end, for callers that have no runtime.
pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    let runtime = (tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all())
        .build()
        .expect("the system can start two threads");
    let result = runtime.block_on(work);
    // A name lookup that hangs must not hold up the answer that says so.
    runtime.shutdown_background();
    result
}

/// A task's panic is the program's: if it was repairing, the journal says where it was.
pub fn joined<T>(result: Result<T, JoinError>) -> T {
    result.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

/// Listens from now on, and ends at SIGTERM or SIGINT.
#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    })
}

#[cfg(not(unix))]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

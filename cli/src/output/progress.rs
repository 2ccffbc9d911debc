//! A spinner for work that takes long. It shows only on a terminal, on standard error.

use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use super::printable;

/// Work that ends sooner shows nothing.
const QUIET_PERIOD: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

/// Gives each piece of work that runs at the same time a line of its own.
static LINES: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Says what is being waited for, from a second after its start until it is dropped.
#[must_use = "the spinner ends when this is dropped"]
pub struct Progress {
    bar: ProgressBar,
    /// The thread that waits out the quiet period, and what tells it to stop waiting.
    timer: Option<(JoinHandle<()>, Sender<()>)>,
}

impl Progress {
    /// `activity` is such as `Rendering clusters/prod`.
    pub fn start(activity: &str) -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
        let bar = ProgressBar::hidden().with_style(style.expect("the template is valid"));
        let timer = (!LINES.is_hidden()).then(|| {
            let ((stop, stopped), bar) = (mpsc::channel(), bar.clone());
            let show_later = move || {
                if stopped.recv_timeout(QUIET_PERIOD) == Err(RecvTimeoutError::Timeout) {
                    LINES.add(bar).enable_steady_tick(TICK);
                }
            };
            (thread::spawn(show_later), stop)
        });
        let progress = Self { bar, timer };
        progress.update(activity);
        progress
    }

    /// Replaces the text.
    pub fn update(&self, activity: &str) {
        self.bar.set_message(printable(activity).into_owned());
    }

    /// Takes every spinner off the screen while `print` runs.
    pub fn suspend<T>(print: impl FnOnce() -> T) -> T {
        LINES.suspend(print)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((timer, stop)) = self.timer.take() {
            drop(stop);
            let _ = timer.join();
        }
        self.bar.finish_and_clear();
    }
}

//! Holds back Ctrl-C and its like while temporary files exist, so that none is left behind.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::{consts, flag, low_level};

static SIGNALS: LazyLock<Signals> = LazyLock::new(Signals::catch);

#[derive(Default)]
struct Signals {
    are_fatal: Arc<AtomicBool>,
    /// The number of the one that is held back, or 0.
    pending: Arc<AtomicUsize>,
}

/// While this lives, an interrupt is only noted. The process ends of it when this is dropped, so
/// it must outlive the temporary files. There is one at a time.
pub(crate) struct Deferral(());

impl Deferral {
    pub fn begin() -> Self {
        SIGNALS.are_fatal.store(false, SeqCst);
        Self(())
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        SIGNALS.are_fatal.store(true, SeqCst);
        if let Ok(signal @ 1..) = i32::try_from(SIGNALS.pending.load(SeqCst)) {
            let _ = low_level::emulate_default_handler(signal);
        }
    }
}

/// Whether long work should give up, so that the interrupt can take effect.
pub(crate) fn is_pending() -> bool {
    SIGNALS.pending.load(SeqCst) != 0
}

impl Signals {
    /// A signal that cannot be caught ends the process at once, as it does without this.
    fn catch() -> Self {
        let signals = Self::default();
        signals.are_fatal.store(true, SeqCst);
        let mut interrupts = consts::TERM_SIGNALS.to_vec();
        #[cfg(unix)]
        {
            interrupts.push(consts::SIGHUP);
            // Once caught, this turns a write past the limit on a file's size into an error.
            let _ = flag::register(consts::SIGXFSZ, Arc::default());
        }
        for signal in interrupts {
            let _ = flag::register_conditional_default(signal, signals.are_fatal.clone());
            let number = signal.unsigned_abs() as usize;
            let _ = flag::register_usize(signal, signals.pending.clone(), number);
        }
        signals
    }
}

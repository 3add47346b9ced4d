//! Huge pages, only for runs that gain from them.
//!
//! The allocator asks Linux for 2 MB pages. They speed up large tables, but each must be cleared
//! whole, which doubles the memory of a small run and slows its start.

#[cfg(target_os = "linux")]
use nix::sys::prctl::{get_thp_disable, set_thp_disable};

/// Keeps the process to small pages, until it is dropped.
pub struct SmallPages(());

impl SmallPages {
    /// `None` if there is no such setting, or if it was inherited and so is the user's.
    pub fn start() -> Option<SmallPages> {
        #[cfg(target_os = "linux")]
        if get_thp_disable() == Ok(false) && set_thp_disable(true).is_ok() {
            return Some(SmallPages(()));
        }
        None
    }
}

impl Drop for SmallPages {
    fn drop(&mut self) {
        #[cfg(target_os = "linux")]
        set_thp_disable(false).ok();
    }
}

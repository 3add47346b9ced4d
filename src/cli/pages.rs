//! Huge pages, only for runs that gain from them.
//!
//! The allocator asks Linux for 2 MB pages. They speed up large tables, but each must be cleared
//! whole, which doubles the memory of a small run and slows its start.

use std::thread;
use std::time::Duration;

use nix::sys::prctl::set_thp_disable;

/// Uses small pages until the process has run for a moment.
pub fn start_small() {
    let grow = || {
        thread::sleep(Duration::from_millis(30));
        set_thp_disable(false).ok();
    };
    // A setting that was inherited is the user's, and stays.
    if nix::sys::prctl::get_thp_disable() == Ok(false) && thread::Builder::new().spawn(grow).is_ok()
    {
        set_thp_disable(true).ok();
    }
}

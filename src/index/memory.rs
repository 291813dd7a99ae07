//! What indexing asks of the allocator.

use std::ffi::c_long;
use std::sync::Once;

use libmimalloc_sys::{mi_option_purge_delay, mi_option_set_default};

/// Indexing takes and frees large blocks all the time. By default the allocator keeps each for
/// seconds, which adds much to the peak. This holds from now on, for all of our own allocations.
pub(super) fn give_back_soon() {
    const DELAY_MS: c_long = 10;
    static SET: Once = Once::new();
    // SAFETY: it only sets a number.
    SET.call_once(|| unsafe { mi_option_set_default(mi_option_purge_delay, DELAY_MS) });
}

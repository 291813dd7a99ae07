//! The memory that tree-sitter parses in.
//!
//! A tree is made of many small blocks that all die together. Taking them in order from one region,
//! and giving the region back whole, spares the walk that frees a tree and keeps its nodes close
//! for the walk that reads it.

use std::alloc::{Layout, handle_alloc_error};
use std::cell::Cell;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr;
use std::sync::Once;

use libmimalloc_sys::{mi_free, mi_malloc_aligned, mi_realloc_aligned};

/// Enough for a file of about 400 KB. Past it, blocks come from the allocator and are freed one by
/// one.
const REGION_SIZE: usize = 24 << 20;
/// Each block is preceded by its size, and aligned as `malloc` would align it.
const HEADER: usize = 16;

struct Region {
    start: Cell<*mut u8>,
    used: Cell<usize>,
    /// How many leases the thread holds. With none, the region is not used.
    leases: Cell<usize>,
    has_overflowed: Cell<bool>,
    /// The bytes that have been asked for on this thread, freed or not.
    allocated: Cell<u64>,
}

/// Frees a thread's region when the thread ends. It is apart so that [`REGION`] needs no check on
/// each use.
struct Owner;

thread_local! {
    static REGION: Region = const {
        Region {
            start: Cell::new(ptr::null_mut()),
            used: Cell::new(0),
            leases: Cell::new(0),
            has_overflowed: Cell::new(false),
            allocated: Cell::new(0),
        }
    };
    static OWNER: Owner = const { Owner };
}

impl Drop for Owner {
    fn drop(&mut self) {
        // SAFETY: the region came from this allocator, and leases do not outlive their thread.
        REGION.with(|region| unsafe { mi_free(region.start.replace(ptr::null_mut()).cast()) });
    }
}

/// While a thread holds a lease, what tree-sitter allocates there lies in the region. It must be
/// dropped or forgotten before the last lease is.
pub struct Lease(PhantomData<*const ()>);

/// Gives tree-sitter this allocator. It must come before any other call of tree-sitter, and does,
/// since no grammar or parser can be had without it.
pub fn install() {
    static INSTALL: Once = Once::new();
    // SAFETY: the functions are of one family, align as `malloc` does and never give null. Other
    // threads wait here until they are in place.
    INSTALL.call_once(|| unsafe {
        tree_sitter::set_allocator(Some(tree_sitter::Allocator {
            malloc,
            calloc,
            realloc,
            free,
        }));
    });
}

impl Lease {
    pub fn new() -> Lease {
        install();
        REGION.with(|region| {
            if region.start.get().is_null() {
                OWNER.with(|_| {});
                // SAFETY: a plain allocation. If it fails, every block overflows.
                region
                    .start
                    .set(unsafe { mi_malloc_aligned(REGION_SIZE, HEADER) }.cast());
            }
            region.leases.update(|count| count + 1);
        });
        Lease(PhantomData)
    }

    /// A count of bytes that only grows.
    pub fn allocated(&self) -> u64 {
        REGION.with(|region| region.allocated.get())
    }

    /// Whether all that was allocated lies in the region, so that forgetting it loses nothing.
    pub fn holds_all(&self) -> bool {
        REGION.with(|region| !region.has_overflowed.get())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        REGION.with(|region| {
            if region.leases.replace(region.leases.get() - 1) == 1 {
                region.used.set(0);
                region.has_overflowed.set(false);
            }
        });
    }
}

impl Region {
    /// Where a block lies in the region, if it does.
    fn offset_of(&self, block: *mut c_void) -> Option<usize> {
        let offset = block.addr().wrapping_sub(self.start.get().addr());
        (!self.start.get().is_null() && offset < REGION_SIZE).then_some(offset)
    }

    /// Puts a block after the first `used` bytes, and makes it the last.
    fn place(&self, used: usize, size: usize) -> Option<*mut c_void> {
        let is_open = self.leases.get() > 0 && !self.start.get().is_null() && size < REGION_SIZE;
        let end = is_open
            .then(|| used + HEADER + size.next_multiple_of(HEADER))
            .filter(|&end| end < REGION_SIZE)?;
        self.used.set(end);
        // SAFETY: the header and the block end within the region, and `used` is a multiple of the
        // header's size.
        unsafe {
            let header = self.start.get().add(used);
            header.cast::<usize>().write(end - used - HEADER);
            Some(header.add(HEADER).cast())
        }
    }
}

/// Tree-sitter never checks for null, so running out of memory ends the process, as it does in Rust.
fn checked(block: *mut c_void, size: usize) -> *mut c_void {
    if block.is_null() {
        handle_alloc_error(Layout::from_size_align(size, HEADER).unwrap_or(Layout::new::<u8>()));
    }
    block
}

unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    REGION.with(|region| {
        region.allocated.update(|count| count + size as u64);
        region.place(region.used.get(), size).unwrap_or_else(|| {
            region.has_overflowed.set(true);
            // SAFETY: a plain allocation.
            checked(unsafe { mi_malloc_aligned(size, HEADER) }, size)
        })
    })
}

unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    let size = count.saturating_mul(size);
    // SAFETY: the block has that size.
    unsafe {
        let block = malloc(size);
        block.write_bytes(0, size);
        block
    }
}

unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: tree-sitter gives back only blocks from these functions, and one in the region has
    // its header.
    REGION.with(|region| unsafe {
        let Some(offset) = region.offset_of(block) else {
            return if block.is_null() {
                malloc(size)
            } else {
                region.allocated.update(|count| count + size as u64);
                checked(mi_realloc_aligned(block, size, HEADER), size)
            };
        };
        let old_size = block.byte_sub(HEADER).cast::<usize>().read();
        let is_last = offset + old_size == region.used.get();
        is_last
            .then(|| region.place(offset - HEADER, size))
            .flatten()
            .unwrap_or_else(|| {
                let moved = malloc(size);
                moved
                    .cast::<u8>()
                    .copy_from_nonoverlapping(block.cast(), old_size.min(size));
                moved
            })
    })
}

unsafe extern "C" fn free(block: *mut c_void) {
    if REGION.with(|region| region.offset_of(block).is_none()) {
        // SAFETY: a block outside the region is the allocator's, or null.
        unsafe { mi_free(block) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_keeps_its_bytes_as_it_grows_in_place_moves_and_overflows() {
        let lease = Lease::new();
        // SAFETY: each block is used within its size, and freed once.
        unsafe {
            let mut block = calloc(3, 1).cast::<u8>();
            block.write(7);
            for (size, is_in_place) in [(64, true), (128, false), (REGION_SIZE, false)] {
                let grown = realloc(block.cast(), size).cast::<u8>();
                assert_eq!(
                    (grown == block, grown.read(), grown.add(2).read()),
                    (is_in_place, 7, 0)
                );
                assert_eq!(lease.holds_all(), size < REGION_SIZE);
                assert_eq!(grown.addr() % 16, 0);
                free(malloc(1));
                block = grown;
            }
            free(block.cast());
        }
        drop(lease);
        assert!(Lease::new().holds_all());
    }
}

//! Keeps the library mapped for the life of the process.
//!
//! A JVM unloads a library with its class loader, but host threads that called in still hold thread-local
//! destructors that point into our code.

/// `build.rs` has the linker mark the library. Its file stays open, so that a later class loader can load this very
/// copy again after it has been deleted, and no other need be mapped.
#[cfg(target_os = "linux")]
pub(crate) fn pin_library() {
    let mut library = std::mem::MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` fills `library` when it succeeds, and the name lives as long as our own code does.
    unsafe {
        if libc::dladdr(pin_library as *const _, library.as_mut_ptr()) != 0 {
            libc::open(library.assume_init().dli_fname, libc::O_RDONLY | libc::O_CLOEXEC);
        }
    }
}

#[cfg(not(any(windows, target_os = "macos", target_os = "linux")))]
pub(crate) fn pin_library() {}

#[cfg(target_os = "macos")]
pub(crate) fn pin_library() {
    let mut library = std::mem::MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` fills `library` when it succeeds, and the name lives as long as our own code does.
    unsafe {
        if libc::dladdr(pin_library as *const _, library.as_mut_ptr()) != 0 {
            libc::dlopen(
                library.assume_init().dli_fname,
                libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE,
            );
        }
    }
}

#[cfg(windows)]
pub(crate) fn pin_library() {
    use windows_sys::Win32::System::LibraryLoader::{
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW,
    };
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    // SAFETY: with these flags the name is read as an address inside the module, and is not followed.
    unsafe { GetModuleHandleExW(flags, pin_library as *const u16, &mut std::ptr::null_mut()) };
}

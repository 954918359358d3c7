//! Link settings of the native library.

fn main() {
    // Host threads that called in keep destructors that point into our code, so it must never be unmapped.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
}
